// Hopper's short way from a product's sums to I8 or U8, by a floating scale. As in halves.cuh, the
// sums are finished where the tensor cores left them, and stmatrix trades only the results.
#ifndef SINTER_DEVICE_QUANTIZED_BYTES_CUH
#define SINTER_DEVICE_QUANTIZED_BYTES_CUH

#include "device/quantized/hopper.cuh"

namespace sinter {

// Even so, a tile in which a column may overflow ends the usual way.
inline bool ends_in_bytes(const stage_plan &plan) {
    return plan.rule.stage == SINTER_STAGE_FLOAT && plan.of[STAGE_C].width == 1 &&
           plan.c_takes_chunks && !plan.varies_by_row;
}

// The blocks that lie side by side in WIDTH columns from (top, left) of the tile. A chunk of c
// spans two fragments, and a lane has two columns of each, in one row of each piece.
template <int WIDTH, class Terms> struct ByteStrip {
    static constexpr int PIECES = BLOCK_ROWS / PIECE_ROWS, CHUNKS = WIDTH / C_CHUNK_BYTES;
    static constexpr int ROWS_AT_ONCE = WARP / CHUNKS, STORES = BLOCK_ROWS / ROWS_AT_ONCE;
    const stage_plan &plan;
    const Terms &terms;
    const int top, left;
    const int lane = threadIdx.x % WARP;
    uint32_t words[PIECES][CHUNKS];

    // The lane's two results in one fragment and piece, in the low half of a word.
    __device__ __forceinline__ uint32_t pair_in(int fragment, int piece,
                                                const uint32_t *sums) const {
        const int column = left + fragment * C_CHUNK_BYTES / 2 + lane % 4 * 2;
        const uint2 constant =
            reinterpret_cast<const uint2 &>(terms.columns[TERM_CONSTANT][column]);
        const uint2 factor = reinterpret_cast<const uint2 &>(terms.columns[TERM_FACTOR][column]);
        const uint32_t a_scale = terms.a_scales[top + piece * PIECE_ROWS + lane / 4];
        const uint32_t *own = sums + fragment * QUAD + piece * 2;
        return __byte_perm(
            stage_result(SINTER_STAGE_FLOAT, &plan.rule, own[0] + constant.x, factor.x, 0, a_scale),
            stage_result(SINTER_STAGE_FLOAT, &plan.rule, own[1] + constant.y, factor.y, 0, a_scale),
            0x40);
    }

    __device__ __forceinline__ void requantize(const uint32_t *sums) {
#pragma unroll
        for (int chunk = 0; chunk < CHUNKS; ++chunk)
#pragma unroll
            for (int piece = 0; piece < PIECES; ++piece)
                words[piece][chunk] = __byte_perm(pair_in(2 * chunk, piece, sums),
                                                  pair_in(2 * chunk + 1, piece, sums), 0x5410);
    }

    // Rows that would share their banks have their chunks in another order.
    static __device__ __forceinline__ uint4 &chunk_in(Patch &patch, int row, int chunk) {
        static_assert(BLOCK_ROWS * WIDTH <= sizeof patch);
        return reinterpret_cast<uint4 *>(
            &patch)[row * CHUNKS + (chunk ^ row * CHUNKS / 8 % CHUNKS)];
    }

    // No other warp hides this one's waits, so it loads all that it stores before it stores any.
    __device__ __forceinline__ void store(Patch &patch, Corner corner) const {
        __syncwarp();
#pragma unroll
        for (int piece = 0; piece < PIECES; ++piece)
#pragma unroll
            for (int i = 0; i < CHUNKS; i += 4)
                store_matrices(&chunk_in(patch, piece * PIECE_ROWS + lane % 8, i + lane / 8),
                               words[piece][i], words[piece][i + 1], words[piece][i + 2],
                               words[piece][i + 3]);
        __syncwarp();
        char *c[STORES];
        uint4 results[STORES];
#pragma unroll
        for (int i = 0, row = lane / CHUNKS; i < STORES; ++i, row += ROWS_AT_ONCE) {
            c[i] = terms.c[top + row];
            // The words' low halves are the first fragment's.
            const auto [x, y, z, w] = chunk_in(patch, row, lane % CHUNKS);
            results[i] = {__byte_perm(x, y, 0x5410), __byte_perm(z, w, 0x5410),
                          __byte_perm(x, y, 0x7632), __byte_perm(z, w, 0x7632)};
        }
        const uint32_t column = (uint32_t)corner.column + left + lane % CHUNKS * C_CHUNK_BYTES;
#pragma unroll
        for (int i = 0; i < STORES; ++i)
            store_if(c[i] && column < (uint32_t)plan.columns, (uintptr_t)c[i] + column, results[i]);
    }
};

// As finish_blocks. A strip is as wide as a cache line, if the tile is.
template <int WIDTH, int PITCH, class Terms, int COUNT>
__device__ __forceinline__ void finish_bytes(const stage_plan &plan, const Terms &terms,
                                             Patch &patch, const uint32_t (&sums)[COUNT],
                                             Corner corner, int top) {
    constexpr int STRIP = WIDTH < 128 ? WIDTH : 128, ACROSS = WIDTH / STRIP, STRIP_SUMS = STRIP / 2;
#pragma unroll
    for (int i = 0; i < COUNT / STRIP_SUMS; ++i) {
        ByteStrip<STRIP, Terms> strip{plan, terms, top + i / ACROSS * PITCH, i % ACROSS * STRIP};
        strip.requantize(sums + i * STRIP_SUMS);
        strip.store(patch, corner);
    }
}

} // namespace sinter

#endif
