// The product of at most 16 rows, which is bound by reading b. A block takes up to 32 columns, and
// its warps share K. They load fragments straight from memory, 16 bytes at a time: any order of K
// does, if a and b agree on it. The warps' sums meet in shared memory.
#include "device/quantized/products.cuh"

namespace sinter {
namespace {

constexpr int ROWS = SKINNY_MOST_ROWS, FRAGMENT_COLUMNS = 8, FRAGMENTS = 4;
constexpr int COLUMNS = FRAGMENTS * FRAGMENT_COLUMNS;
constexpr int STEP = 128, LOAD_SPAN = 64; // a warp reads whole cache lines, in two loads each
constexpr int MOST_WARPS = 16, FINISHERS = ROWS * COLUMNS / QUAD;

// 16 bytes of a line that may be missing, with zeros past its end.
template <bool IS_LAST>
__device__ __forceinline__ Quad load_bytes(const char *line, int64_t first, int64_t depth) {
    Quad bytes = {};
    if (line && (!IS_LAST || first + sizeof bytes <= depth)) {
        bytes = *reinterpret_cast<const Quad *>(line + first);
    } else if (IS_LAST && line) {
#pragma unroll 1
        for (int64_t k = depth - 1; k >= first; --k) {
            for (int i = QUAD - 1; i > 0; --i)
                bytes.at[i] = __funnelshift_l(bytes.at[i - 1], bytes.at[i], 8);
            bytes.at[0] = bytes.at[0] << 8 | (uint8_t)line[k];
        }
    }
    return bytes;
}

template <bool IS_LAST>
__device__ __forceinline__ void add_step(const qgemm_plan &plan, const char *const (&a)[2],
                                         const char *const (&b)[FRAGMENTS], int64_t k,
                                         uint32_t (&sums)[FRAGMENTS][4]) {
    constexpr int LOADS = STEP / LOAD_SPAN;
    Quad x[LOADS][2], y[LOADS][FRAGMENTS];
#pragma unroll
    for (int load = 0; load < LOADS; ++load) {
        const int64_t first = k + load * LOAD_SPAN + threadIdx.x % 4 * sizeof(Quad);
#pragma unroll
        for (int f = 0; f < FRAGMENTS; ++f)
            y[load][f] = load_bytes<IS_LAST>(b[f], first, plan.depth);
#pragma unroll
        for (int half = 0; half < 2; ++half)
            x[load][half] = load_bytes<IS_LAST>(a[half], first, plan.depth);
    }
    with_signs(plan, [&](auto a_is_signed, auto b_is_signed) {
#pragma unroll
        for (int load = 0; load < LOADS; ++load)
#pragma unroll
            for (int i = 0; i < QUAD; i += 2)
#pragma unroll
                for (int f = 0; f < FRAGMENTS; ++f)
                    multiply_fragments<a_is_signed.value, b_is_signed.value>(
                        sums[f],
                        {x[load][0].at[i], x[load][1].at[i], x[load][0].at[i + 1],
                         x[load][1].at[i + 1]},
                        y[load][f].at[i], y[load][f].at[i + 1]);
    });
}

__global__ void __launch_bounds__(MOST_WARPS *WARP)
    skinny_kernel(int columns, unsigned column_tiles, const __grid_constant__ qgemm_plan plan) {
    using Terms = TileTerms<ROWS, COLUMNS>;
    __shared__ Terms terms;
    __shared__ __align__(16) uint32_t parts[MOST_WARPS][ROWS][COLUMNS + 8];
    const stage_plan &stage = plan.stage;
    const int warp = threadIdx.x / WARP, warps = blockDim.x / WARP, line = threadIdx.x % WARP / 4;
    const Corner corner = {int(blockIdx.x / column_tiles), 0,
                           int(blockIdx.x % column_tiles) * columns};
    const char *a[2], *b[FRAGMENTS];
#pragma unroll
    for (int half = 0, row = line; half < 2; ++half, row += ROWS / 2)
        a[half] = row < stage.rows ? line_of(plan.a, corner.batch, row) : nullptr;
#pragma unroll
    for (int f = 0, column = line; f < FRAGMENTS; ++f, column += FRAGMENT_COLUMNS)
        b[f] = column < columns && column < stage.columns - corner.column
                   ? line_of(plan.b, corner.batch, corner.column + column)
                   : nullptr;
    OwnTerms own;
    if (threadIdx.x < FINISHERS)
        own = Terms::load<FINISHERS>(stage, corner, threadIdx.x, await_previous_kernel);
    else
        await_previous_kernel();

    uint32_t sums[FRAGMENTS][4] = {};
    int64_t k = warp * STEP;
#pragma unroll 1
    for (; k + STEP <= plan.depth; k += warps * STEP)
        add_step<false>(plan, a, b, k, sums);
    if (k < plan.depth)
        add_step<true>(plan, a, b, k, sums);
#pragma unroll
    for (int f = 0; f < FRAGMENTS; ++f)
#pragma unroll
        for (int half = 0; half < 2; ++half)
            reinterpret_cast<uint2 &>(
                parts[warp][line + half * ROWS / 2][f * FRAGMENT_COLUMNS + threadIdx.x % 4 * 2]) = {
                sums[f][2 * half], sums[f][2 * half + 1]};
    if (threadIdx.x < FINISHERS)
        terms.share<FINISHERS>(stage, own, threadIdx.x);
    __syncthreads();

    const int row = threadIdx.x / (COLUMNS / QUAD), column = threadIdx.x % (COLUMNS / QUAD) * QUAD;
    if (row >= stage.rows || column >= columns)
        return;
    Quad total[1] = {};
#pragma unroll 4
    for (int w = 0; w < warps; ++w) {
        const Quad part = reinterpret_cast<const Quad &>(parts[w][row][column]);
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            total[0].at[i] += part.at[i];
    }
    terms.finish(stage, total, corner, row, 0, column);
}

} // namespace
} // namespace sinter

cudaError_t gpu_qgemm_skinny(const gpu_queue *queue, const qgemm_plan *plan) {
    using namespace sinter;
    const stage_plan &stage = plan->stage;
    int columns = COLUMNS;
    while (columns > FRAGMENT_COLUMNS &&
           stage.batches * divide_up(stage.columns, columns / 2) <= queue->processors)
        columns /= 2;
    unsigned column_tiles = (unsigned)divide_up(stage.columns, columns);
    const int64_t blocks = stage.batches * column_tiles;
    // Small blocks share an SM, so that one loads while another finishes.
    const int64_t warps = least_of(divide_up(plan->depth, STEP),
                                   blocks > queue->processors ? MOST_WARPS / 4 : MOST_WARPS);
    void *arguments[] = {&columns, &column_tiles, (void *)plan};
    return gpu_launch(queue, launchable<skinny_kernel>, (unsigned)blocks,
                      max((unsigned)warps * WARP, FINISHERS), 0, arguments);
}
