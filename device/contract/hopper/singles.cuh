// The products of F32 and C64, by the parts of split.cuh. halves.cuh has the interface.
//
// a's parts stay in registers, and b's go back to shared memory. A complex product is a real one of
// twice the depth, with a column for the real part of each result and one for the imaginary part.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_SINGLES_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_SINGLES_CUH

#include "device/contract/hopper/split.cuh"
#include "device/contract/hopper/wgmma.cuh"

namespace sinter::hopper {

template <class T, int COLUMNS> struct SingleProducts {
    static constexpr bool IS_COMPLEX = Arithmetic<T>::is_complex;
    static constexpr int STACK = 1, REALS = sizeof(T) / sizeof(float),
                         DEPTH = LINE_BYTES / sizeof(T);
    // A slab is so many wgmmas deep, and so many blocks of 8 real steps.
    static constexpr int HALVES = 2, QUARTERS = 4;
    static constexpr int SHORT_SUM_SLABS = 16;

    // b's parts, for this slab and the next, in blocks of 8 real columns by 8 real steps.
    struct Scratch {
        alignas(128) uint32_t parts[2][PARTS][COLUMNS * REALS / 8][QUARTERS][WARP];
    };
    using Fragments = uint32_t[PARTS][HALVES][4]; // a's parts
    T sums[COLUMNS / 8][4] = {};

    // A lane's two steps make one word of an operand if they are real, and else one word each.
    static __device__ __forceinline__ Pair<float> reals_of(Pair<T> pair, int word,
                                                           bool conjugates) {
        if constexpr (IS_COMPLEX)
            return {pair.at[word].re, conjugated_if(conjugates, pair.at[word]).im};
        else
            return pair;
    }

    // Calls `take` with each word's number, each part's number, and that part of that word.
    template <class Take>
    static __device__ __forceinline__ void split(Splitter &splitter, Pair<T> pair, bool conjugates,
                                                 Take take) {
#pragma unroll
        for (int word = 0; word < REALS; ++word) {
            const Pair<float> reals = reals_of(pair, word, conjugates);
            uint32_t parts[PARTS];
            splitter.split(reals.at[0], reals.at[1], parts);
#pragma unroll
            for (int p = 0; p < PARTS; ++p)
                take(word, p, parts[p]);
        }
    }

    // Splits the warp's rows of a, and its share of b's blocks of 8 by 8 elements. Returns whether
    // this thread met an extreme number.
    template <bool DOES_A, bool DOES_B, class Slot>
    static __device__ __forceinline__ bool prepare(const contract_plan &plan, const Slot &slot,
                                                   const Slot &b_slot, unsigned warp,
                                                   Scratch &scratch, int turn, Fragments &a) {
        constexpr int DOWN = DEPTH / 8, ACROSS = WORKER_WARPS / DOWN;
        constexpr int A_PAIRS = 2 * DOWN, B_PAIRS = COLUMNS / 8 / ACROSS;
        Pair<T> of_a[A_PAIRS], of_b[B_PAIRS];
        with_directions(plan, [&](auto a_along_k, auto b_along_k) {
#pragma unroll
            for (int i = 0; i < B_PAIRS; ++i)
                of_b[i] = b_slot.b.template pair<b_along_k.value>(
                    warp / DOWN * 8 + lane_row(), warp % DOWN * 8 + lane_pair(), i * ACROSS * 8, 0);
#pragma unroll
            for (int i = 0; i < A_PAIRS; ++i)
                of_a[i] = slot.a.template pair<a_along_k.value>(
                    first_row_of<STACK>(warp) + lane_row(), lane_pair(), i % 2 * 8, i / 2 * 8);
        });
        Splitter splitter;
        uint32_t *own =
            &scratch.parts[turn][0][warp / DOWN * REALS][warp % DOWN * REALS][threadIdx.x % WARP];
#pragma unroll
        for (int i = 0; i < B_PAIRS * DOES_B; ++i)
            split(splitter, of_b[i], plan.conjugates[TENSOR_B],
                  [&](int word, int p, uint32_t part) {
                      uint32_t *place =
                          own + ((p * COLUMNS / 8 + i * ACROSS) * REALS * QUARTERS + word) * WARP;
                      place[0] = IS_COMPLEX ? part ^ 0x80000000 : part; // re, -im
                      if constexpr (IS_COMPLEX)
                          place[QUARTERS * WARP] = __byte_perm(part, 0, 0x1032); // im, re
                  });
#pragma unroll
        for (int i = 0; i < A_PAIRS * DOES_A; ++i)
            split(splitter, of_a[i], plan.conjugates[TENSOR_A],
                  [&](int word, int p, uint32_t part) {
                      const int quarter = i / 2 * REALS + word;
                      a[p][quarter / 2][quarter % 2 * 2 + i % 2] = part;
                  });
        if (DOES_B)
            show_to_wgmma();
        return splitter.saw_extremes();
    }

    // Nothing else happens while wgmma reads a's registers, since ptxas may not keep them for it.
    __device__ __forceinline__ void multiply_parts(const Fragments &a, const Scratch &scratch,
                                                   int turn, int half) {
        constexpr int BLOCK_BYTES = WARP * sizeof(uint32_t);
        const uint64_t b = matrix_descriptor(shared_address(scratch.parts[turn]), BLOCK_BYTES,
                                             QUARTERS * BLOCK_BYTES, NO_SHUFFLE);
        uint32_t fresh[COLUMNS * REALS / 2];
        leave_unset(fresh);
        begin_products();
        each_product_of_parts([&](int of_a, int of_b, bool is_first) {
            start_product(fresh, a[of_a][half],
                          advanced(b, of_b * sizeof scratch.parts[0][0] + 2 * half * BLOCK_BYTES),
                          !is_first);
        });
        commit_products();
        await_products<0>();
        pin(fresh);
#pragma unroll
        for (int i = 0; i < COLUMNS / 2; ++i) {
            T &sum = sums[i / 4][i % 4];
            const uint32_t *own = fresh + i / 4 * 4 * REALS + i % 4;
            if constexpr (IS_COMPLEX)
                sum = {sum.re + __uint_as_float(own[0]), sum.im + __uint_as_float(own[4])};
            else
                sum += __uint_as_float(own[0]);
        }
    }

    // The lane's words of 16 rows or columns of a slab, which begin at own_x + x.
    template <class Slab>
    static __device__ __forceinline__ void widen(const contract_plan &plan, int input,
                                                 const Slab &slab, unsigned own_x, unsigned x,
                                                 Pair<double> (&words)[QUARTERS][2]) {
        Pair<T> pairs[DEPTH / 8][2];
        with_direction(plan, input, [&](auto along_k) {
#pragma unroll
            for (int i = 0; i < DEPTH / 4; ++i)
                pairs[i / 2][i % 2] =
                    slab.template pair<along_k.value>(own_x, lane_pair(), x + i % 2 * 8, i / 2 * 8);
        });
#pragma unroll
        for (int i = 0; i < 2 * QUARTERS; ++i) {
            const Pair<float> reals =
                reals_of(pairs[i / 2 / REALS][i % 2], i / 2 % REALS, plan.conjugates[input]);
            words[i / 2][i % 2] = {reals.at[0], reals.at[1]};
        }
    }

    // For a slab that cannot be split.
    template <class Slot>
    __device__ __forceinline__ void multiply_in_doubles(const contract_plan &plan, const Slot &slot,
                                                        unsigned warp) {
        Pair<double> a[QUARTERS][2], b[QUARTERS][2];
        widen(plan, TENSOR_A, slot.a, first_row_of<STACK>(warp) + lane_row(), 0, a);
#pragma unroll
        for (int j = 0; j < COLUMNS / 8; ++j) {
            if (j % 2 == 0)
                widen(plan, TENSOR_B, slot.b, lane_row(), 8 * j, b);
            double re[4] = {}, im[4] = {};
#pragma unroll
            for (int q = 0; q < QUARTERS; ++q) {
                const auto [first, second] = b[q][j % 2].at;
                add_doubles(re[0], re[1], re[2], re[3], a[q][0], a[q][1],
                            {first, IS_COMPLEX ? -second : second});
                if constexpr (IS_COMPLEX)
                    add_doubles(im[0], im[1], im[2], im[3], a[q][0], a[q][1], {second, first});
            }
#pragma unroll
            for (int i = 0; i < 4; ++i)
                sums[j][i] = Arithmetic<T>::add(sums[j][i], Arithmetic<T>::make(re[i], im[i]));
        }
    }

    // A long sum is cut into short ones, which err less. Their total waits in the warp's part of
    // the sheet, which is free until the tile is written.
    template <bool IS_END>
    __device__ __forceinline__ void settle(T *sheet, unsigned warp, bool has_total) {
        T *total = sheet + warp * WARP_ROWS * sheet_pitch(sizeof(T), 0, COLUMNS, true) +
                   threadIdx.x % WARP;
#pragma unroll
        for (int i = 0; i < COLUMNS / 2; ++i) {
            T &sum = sums[i / 4][i % 4];
            if (has_total)
                sum = Arithmetic<T>::add(total[i * WARP], sum);
            if (!IS_END) {
                total[i * WARP] = sum;
                sum = {};
            }
        }
    }

    // So that one warpgroup splits while the other multiplies, the first splits before they meet
    // and the second after. The second must then split its share of b one slab ahead.
    template <class Ring>
    __device__ __forceinline__ void multiply(const contract_plan &plan, const Ring &ring,
                                             Scratch &scratch, Cursor &cursor, unsigned warp,
                                             int steps) {
        const bool is_late = warp >= GROUP_WARPS;
        int turn = (cursor.slot + cursor.parity * ring.size) % 2; // alternates across tasks too
        Fragments unused;
        bool saw_extremes =
            is_late && prepare<false, true>(plan, ring.slots[cursor.slot], ring.await(cursor), warp,
                                            scratch, turn, unused);
#pragma unroll 1
        for (int slabs = 1;; ++slabs, steps -= DEPTH, turn ^= 1) {
            const bool is_last = steps <= DEPTH;
            const auto &slot = ring.slots[cursor.slot];
            Cursor next = cursor;
            next.advance(ring.size);
            Fragments a;
            if (!is_late)
                saw_extremes =
                    prepare<true, true>(plan, slot, ring.await(cursor), warp, scratch, turn, a);
            bool has_extremes = any_at<PARTS_BARRIER, WORKERS>(saw_extremes);
            if (is_late) {
                saw_extremes = is_last
                                   ? prepare<true, false>(plan, slot, slot, warp, scratch, turn, a)
                                   : prepare<true, true>(plan, slot, ring.await(next), warp,
                                                         scratch, turn ^ 1, a);
                has_extremes |= any_at<LATE_GROUP_BARRIER, GROUP_THREADS>(saw_extremes);
            }
            if (has_extremes) {
                multiply_in_doubles(plan, slot, warp);
                if (!is_last)
                    ring.release(cursor.slot);
            } else {
                if (!is_last)
                    ring.release(cursor.slot);
                multiply_parts(a, scratch, turn, 0);
                if (steps > DEPTH / 2)
                    multiply_parts(a, scratch, turn, 1);
            }
            if (is_last && slabs > SHORT_SUM_SLABS)
                settle<true>(ring.template sheet<T>(), warp, true);
            if (is_last)
                return;
            if (slabs % SHORT_SUM_SLABS == 0)
                settle<false>(ring.template sheet<T>(), warp, slabs > SHORT_SUM_SLABS);
            cursor = next;
        }
    }

    __device__ __forceinline__ T sum(int, int j, int i) const {
        return sums[j][i];
    }
};

} // namespace sinter::hopper

#endif
