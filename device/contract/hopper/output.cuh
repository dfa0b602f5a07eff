// How a tile's sums reach c. They are finished into a sheet in shared memory, whose lines run in
// c's direction, and copied out from there in vectors.
//
// Where c runs along n, a warp needs only its own rows, so the warps do not wait for each other.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_OUTPUT_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_OUTPUT_CUH

#include "device/contract/hopper/ring.cuh"

namespace sinter::hopper {

// A tile's rows are so many along a's nearest axis, by so many along c's. The first is often 1.
struct RowPieces {
    unsigned of_a;
    divisor of_c;
};

template <contract_type TYPE, class C, int ROWS, int COLUMNS, bool ALONG_N> struct Writer {
    using Math = Arithmetic<Sum<TYPE>>;
    static constexpr int STACK = ROWS / 2 / WGMMA_ROWS, PACK = 16 / sizeof(C);
    static constexpr int LENGTH = ALONG_N ? COLUMNS : ROWS,
                         PITCH = sheet_pitch(sizeof(C), ROWS, COLUMNS, ALONG_N);

    const contract_plan &plan;
    const Whereabouts<ROWS, COLUMNS> &in_c;
    C *sheet;
    unsigned warp;

    static __device__ __forceinline__ void meet() {
        ALONG_N ? __syncwarp() : meet_at(SHEET_BARRIER, WORKERS);
    }

    // The lines that a warp copies are its rows, or every eighth column.
    static constexpr int OWN_LINES = ALONG_N ? STACK * WARP_ROWS : COLUMNS / WORKER_WARPS;
    static __device__ __forceinline__ unsigned line_offset(unsigned own) {
        return ALONG_N ? own / WARP_ROWS * WGMMA_ROWS + own % WARP_ROWS : own * WORKER_WARPS;
    }

    // A lane has one place in each line of a batch. COUNT elements from there, `step` apart, are
    // neighbours in c. All are fetched before any is stored, as little else hides the latency.
    template <int COUNT, bool IS_SPREAD, bool GOES_OUT, int APART>
    __device__ __forceinline__ void copy_from(unsigned first_line, unsigned position,
                                              unsigned step) const {
        constexpr int ROUNDS = OWN_LINES / APART, BATCH = ROUNDS % 8 == 0   ? 8
                                                          : ROUNDS % 4 == 0 ? 4
                                                                            : ROUNDS;
        using Whole = Vector<C, COUNT>;
        const uint64_t start = (ALONG_N ? in_c.columns : in_c.rows)[position];
#pragma unroll(COUNT > 1 && GOES_OUT ? ROUNDS / BATCH : 1)
        for (int first = 0; first < ROUNDS; first += BATCH) {
            Whole vectors[BATCH] = {};
            uint64_t addresses[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                const unsigned line = first_line + line_offset((first + i) * APART);
                addresses[i] = start + (ALONG_N ? in_c.rows : in_c.columns)[line];
                if (GOES_OUT)
                    vectors[i] = load_vector<C, COUNT>(
                        reinterpret_cast<char *>(sheet + line * PITCH + position), step * sizeof(C),
                        !IS_SPREAD, false);
                else if (is_present(addresses[i]))
                    vectors[i] = *reinterpret_cast<Whole *>(addresses[i]);
            }
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                C *own = sheet + (first_line + line_offset((first + i) * APART)) * PITCH + position;
                if (GOES_OUT && is_present(addresses[i]))
                    store_vector(reinterpret_cast<char *>(addresses[i]), vectors[i]);
#pragma unroll
                for (int e = 0; e < COUNT; ++e)
                    if (!GOES_OUT && is_present(addresses[i]))
                        own[e * step] = vectors[i].at[e];
            }
        }
    }

    // As many as divide a line's vectors evenly. The other lanes take the next lines.
    static constexpr __host__ __device__ int lanes_across(int count) {
        const int vectors = LENGTH / count;
        return vectors % WARP ? vectors & -vectors : WARP;
    }

    // ACROSS lanes lie side by side in a line, and take `width` of its elements at a time. If the
    // line IS_SPREAD, it may be made of pieces, and c's neighbours then lie a piece apart in it.
    template <int COUNT, bool IS_SPREAD, bool GOES_OUT, int ACROSS = lanes_across(COUNT)>
    __device__ __forceinline__ void copy(const RowPieces &pieces,
                                         unsigned width = ACROSS * COUNT) const {
        const unsigned lane = threadIdx.x % WARP, first = lane % ACROSS * COUNT;
        const unsigned line =
            (ALONG_N ? first_row_of<STACK>(warp) : warp) + line_offset(lane / ACROSS);
#pragma unroll 1
        for (unsigned index = first; first < width && index < plan.streamed.used[ALONG_N];
             index += width) {
            const unsigned along_a = IS_SPREAD ? quotient(index, pieces.of_c) : 0;
            copy_from<COUNT, IS_SPREAD, GOES_OUT, WARP / ACROSS>(
                line,
                IS_SPREAD ? (index - along_a * pieces.of_c.value) * pieces.of_a + along_a : index,
                IS_SPREAD ? pieces.of_a : 1);
        }
    }

    // From the sheet to c, or from c to the sheet. Short runs are taken one at a time, so that the
    // runs of several rows fill whole cache lines.
    template <bool GOES_OUT> __device__ __forceinline__ void copy(const RowPieces &pieces) const {
        if (!plan.is_vector[TENSOR_C])
            copy<1, !ALONG_N, GOES_OUT>(pieces);
        else if (ALONG_N && GOES_OUT && sizeof(C) == 2 && plan.streamed.short_run)
            copy<PACK, false, GOES_OUT, ALONG_N ? STREAMED_SHORT_RUN / 8 : lanes_across(PACK)>(
                pieces, plan.streamed.short_run);
        else if (!ALONG_N && (pieces.of_a > 1 || !GOES_OUT))
            copy<PACK, !ALONG_N, GOES_OUT>(pieces);
        else
            copy<PACK, false, GOES_OUT>(pieces);
    }

    // Four matrices of 8 by 8, which are a warp's 16 rows by 16 columns.
    __device__ __forceinline__ void store_halves(unsigned top, unsigned left,
                                                 const Pair<C> (&pairs)[4]) const {
        const unsigned lane = threadIdx.x % WARP, row = top + (lane & 8),
                       column = left + lane / 16 * 8;
        const C *line = sheet + (ALONG_N ? (row + lane % 8) * PITCH + column
                                         : (column + lane % 8) * PITCH + row);
        uint32_t words[4];
        memcpy(words, pairs, sizeof words);
        store_matrices<!ALONG_N>(line, words[0], words[1], words[2], words[3]);
    }

    __device__ __forceinline__ C &element(unsigned row, unsigned column) const {
        return sheet[ALONG_N ? row * PITCH + column : column * PITCH + row];
    }

    __device__ __forceinline__ void store_pair(unsigned row, unsigned column, Pair<C> pair) const {
        if constexpr (ALONG_N) {
            reinterpret_cast<Pair<C> &>(element(row, column)) = pair;
        } else {
            element(row, column) = pair.at[0];
            element(row, column + 1) = pair.at[1];
        }
    }

    // `finish` takes a sum, and the element that c had there if it has been copied in.
    template <class Products, class Finish>
    __device__ __forceinline__ void fill_sheet(const Products &products, Finish finish) const {
#pragma unroll
        for (int square = 0; square < STACK * COLUMNS / 16; ++square) {
            const int block = square % STACK, left = square / STACK * 16;
            const unsigned top = first_row_of<STACK>(warp) + block * WGMMA_ROWS;
            Pair<C> pairs[4];
#pragma unroll
            for (int q = 0; q < 4; ++q) {
                const unsigned row = top + q % 2 * 8 + lane_row(),
                               column = left + q / 2 * 8 + lane_pair();
#pragma unroll
                for (int i = 0; i < 2; ++i)
                    pairs[q].at[i] = C(finish(products.sum(block, left / 8 + q / 2, q % 2 * 2 + i),
                                              element(row, column + i)));
                if constexpr (sizeof(C) > 2)
                    store_pair(row, column, pairs[q]);
            }
            if constexpr (sizeof(C) == 2)
                store_halves(top, left, pairs);
        }
    }

    template <class Products>
    __device__ __forceinline__ void write(const RowPieces &pieces, const Output<TYPE> &output,
                                          const Products &products) const {
        using S = Sum<TYPE>;
        meet(); // the last tile has left the sheet
        if (output.reads) {
            copy<false>(pieces);
            meet();
            fill_sheet(products, [&](S sum, const C &old) {
                return Math::mad(output.beta, S(old), Math::mul(output.alpha, sum));
            });
        } else {
            fill_sheet(products, [&](S sum, const C &) { return Math::mul(output.alpha, sum); });
        }
        meet();
        copy<true>(pieces);
    }
};

} // namespace sinter::hopper

#endif
