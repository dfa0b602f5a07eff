// Hopper's short way from a product's sums to F16 or BF16, which is how most layers end. The sums
// are finished where the tensor cores left them, so that only half as many bytes need trading, and
// stmatrix trades those.
#ifndef SINTER_DEVICE_QUANTIZED_HALVES_CUH
#define SINTER_DEVICE_QUANTIZED_HALVES_CUH

#include "device/quantized/hopper.cuh"

namespace sinter {

constexpr int CHUNK_COLUMNS = C_CHUNK_BYTES / 2, BLOCK_CHUNKS = BLOCK_COLUMNS / CHUNK_COLUMNS;

// An I32 bias could take a sum out of 32 bits, which only the usual epilogue mends.
inline bool ends_in_halves(const stage_plan &plan) {
    return plan.rule.stage == SINTER_STAGE_DEQUANTIZE && plan.of[STAGE_C].width == 2 &&
           plan.c_takes_chunks && !plan.of[STAGE_BIAS].data;
}

// The block that begins at (top, left) of the tile. A quad is a lane's part of a fragment here: two
// columns of one row, and the same two of the row that is 8 below.
template <class Terms> struct HalfBlock {
    const stage_plan &plan;
    const Terms &terms;
    const int top, left;
    const int lane = threadIdx.x % WARP;
    Quad quads[BLOCK_CHUNKS];

    __device__ __forceinline__ row_terms row_at(int piece) const {
        const int row = top + piece * PIECE_ROWS + lane / 4;
        return {nullptr, terms.a_offsets[row], terms.sums[row], terms.a_scales[row]};
    }

    __device__ __forceinline__ void dequantize(const uint32_t *sums) {
        const row_terms rows[] = {row_at(0), row_at(1)};
#pragma unroll
        for (int chunk = 0; chunk < BLOCK_CHUNKS; ++chunk) {
            const int column = left + chunk * CHUNK_COLUMNS + lane % 4 * 2;
            uint2 pairs[COLUMN_TERMS];
#pragma unroll
            for (int term = 0; term < COLUMN_TERMS; ++term)
                pairs[term] = reinterpret_cast<const uint2 &>(terms.columns[term][column]);
#pragma unroll
            for (int e = 0; e < QUAD; ++e) {
                const auto of = [&](int term) { return e % 2 ? pairs[term].y : pairs[term].x; };
                const int32_t x = sums[chunk * QUAD + e] + of(TERM_CONSTANT) +
                                  row_contribution(rows[e / 2], of(TERM_SUM), of(TERM_B_OFFSET));
                quads[chunk].at[e] = word_of_float(
                    dequantized((float)x, of(TERM_FACTOR), of(TERM_SECOND), rows[e / 2].a_scale));
            }
            pin(quads[chunk].at); // or the compiler puts this off, and holds all the terms
        }
    }

    __device__ __forceinline__ void store(Patch &patch, Corner corner) const {
        using Chunks = uint4[BLOCK_ROWS][BLOCK_CHUNKS + 1]; // the padding is for the banks
        static_assert(sizeof(Chunks) == sizeof patch);
        Chunks &chunks = reinterpret_cast<Chunks &>(patch);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < BLOCK_CHUNKS; i += 2)
            store_matrices(&chunks[lane % BLOCK_ROWS][i + lane / BLOCK_ROWS], quads[i].at[0],
                           quads[i].at[2], quads[i + 1].at[0], quads[i + 1].at[2]);
        __syncwarp();
        const int chunk = lane % BLOCK_CHUNKS;
        const uint32_t column = (uint32_t)corner.column + left + chunk * CHUNK_COLUMNS;
#pragma unroll
        for (int part = 0; part < BLOCK_ROWS; part += WARP / BLOCK_CHUNKS) {
            const int row = part + lane / BLOCK_CHUNKS;
            char *const c = terms.c[top + row];
            const uint4 results = chunks[row][chunk];
            if (c && column < (uint32_t)plan.columns)
                __stwb(reinterpret_cast<uint4 *>(c + 2 * (int64_t)column), results);
        }
    }
};

// As finish_blocks.
template <int WIDTH, int PITCH, class Terms, int COUNT>
__device__ __forceinline__ void finish_halves(const stage_plan &plan, const Terms &terms,
                                              Patch &patch, const uint32_t (&sums)[COUNT],
                                              Corner corner, int top) {
    constexpr int ACROSS = WIDTH / BLOCK_COLUMNS;
#pragma unroll
    for (int i = 0; i < COUNT / BLOCK_SUMS; ++i) {
        HalfBlock<Terms> block{plan, terms, top + i / ACROSS * PITCH, i % ACROSS * BLOCK_COLUMNS};
        block.dequantize(sums + i * BLOCK_SUMS);
        clamp_reals(plan.rule, block.quads);
        round_to_halves(plan.rule, block.quads);
        block.store(patch, corner);
    }
}

} // namespace sinter

#endif
