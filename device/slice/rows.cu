// The copy of contiguous rows at any alignment. A thread writes aligned chunks of the destination.
// For each it loads the two aligned chunks of the source that hold its bytes, of which the cache
// supplies one, and realigns them in registers.
#include "device/slice/units.cuh"

namespace sinter {
namespace {

// Bytes `shift` to `shift + 15` of the pair.
template <int UNIT> __device__ __forceinline__ uint4 realigned(uint4 low, uint4 high, int shift) {
    uint32_t w[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
    for (int i = 0; i < 6; ++i)
        w[i] = shift & 8 ? w[i + 2] : w[i];
#pragma unroll
    for (int i = 0; i < 5; ++i)
        w[i] = shift & 4 ? w[i + 1] : w[i];
    const int bits = UNIT < 4 ? shift % 4 * 8 : 0;
    return {__funnelshift_r(w[0], w[1], bits), __funnelshift_r(w[1], w[2], bits),
            __funnelshift_r(w[2], w[3], bits), __funnelshift_r(w[3], w[4], bits)};
}

// The corner of a block's tile, and the steps between its rows.
struct Tile {
    const char *from;
    char *to;
    int from_step, to_step;
};

// One chunk of the destination, as offsets in the tile. Its bytes `begin` to `end` are in the row.
struct Piece {
    int from, to, begin, end;
};

__device__ __forceinline__ Piece piece_of(const copy_plan &plan, const Tile &tile, uint32_t item) {
    const int row = min(quotient(item, plan.run_chunks), plan.items.count), to = row * tile.to_step;
    const int first = (item - row * plan.run_chunks.value) * COPY_CHUNK - past_chunk(tile.to + to);
    return {row * tile.from_step + first, to + first, -first,
            row < plan.items.count ? plan.run_bytes - first : 0};
}

__device__ __forceinline__ bool is_near_an_end(const copy_plan &plan, const char *first,
                                               const char *last) {
    return first < plan.low + COPY_CHUNK || last + 2 * COPY_CHUNK > plan.high;
}

// With AT_AN_END, whole chunks might leave the source.
template <int UNIT, bool AT_AN_END>
__device__ __forceinline__ void copy_tile(const copy_plan &plan, const Tile &tile) {
    Piece pieces[COPY_DEPTH];
    uint4 low[COPY_DEPTH] = {}, high[COPY_DEPTH] = {};
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d) {
        const Piece piece = pieces[d] = piece_of(plan, tile, d * COPY_THREADS + threadIdx.x);
        const char *from = tile.from + piece.from;
        const int shift = past_chunk(from);
        const uint4 *source = reinterpret_cast<const uint4 *>(from - shift);
        const bool loads = piece.end > 0 && !(AT_AN_END && is_near_an_end(plan, from, from));
        if (loads && shift + piece.begin < COPY_CHUNK)
            low[d] = source[0];
        if (loads && shift + min(piece.end, COPY_CHUNK) > COPY_CHUNK)
            high[d] = source[1];
    }
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d) {
        const Piece piece = pieces[d];
        const char *from = tile.from + piece.from;
        if (AT_AN_END && is_near_an_end(plan, from, from))
#pragma unroll 1
            for (int i = max(piece.begin, 0); i < min(piece.end, COPY_CHUNK); ++i)
                tile.to[piece.to + i] = from[i];
        else if (piece.end > 0)
            store_part<UNIT>(tile.to + piece.to, realigned<UNIT>(low[d], high[d], past_chunk(from)),
                             piece.begin, piece.end);
    }
}

template <int UNIT>
__global__ void __launch_bounds__(COPY_THREADS, 4)
    rows_kernel(const __grid_constant__ copy_plan plan) {
    await_previous_kernel();
    const copy_offsets corner = copy_locate(&plan, plan.tiles, blockIdx.x);
    const copy_axis &rows = plan.axes[plan.items.first]; // all zero if there is one row
    const Tile tile = {plan.from + corner.from, plan.to + corner.to, (int)rows.from, (int)rows.to};
    const int reach = (plan.items.count - 1) * tile.from_step;
    if (is_near_an_end(plan, tile.from + min(reach, 0) - COPY_CHUNK,
                       tile.from + max(reach, 0) + plan.run_bytes))
        copy_tile<UNIT, true>(plan, tile);
    else
        copy_tile<UNIT, false>(plan, tile);
}

const gpu_kernel *const kernels[] = {launchable<rows_kernel<1>>, launchable<rows_kernel<2>>,
                                     launchable<rows_kernel<4>>};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_rows(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    return launch_copy(queue, kernels[min(unit_index(plan), 2)], plan);
}
