// The product of at most 16 rows, which is bound by reading b. A block takes up to 32 columns, and
// its warps share K. Each warp copies a step of b and of a into a slab of its own, and multiplies
// it. The warps' sums meet in shared memory.
#include "device/quantized/products.cuh"

#include <cuda_pipeline_primitives.h>

namespace sinter {
namespace {

constexpr int ROWS = SKINNY_MOST_ROWS, FRAGMENT_COLUMNS = 8, FRAGMENTS = 4;
constexpr int COLUMNS = FRAGMENTS * FRAGMENT_COLUMNS;
constexpr int STEP = 128, CHUNKS = STEP / CHUNK;
constexpr int MOST_WARPS = 16, FINISHERS = ROWS * COLUMNS / QUAD;

// A slab has b's COLUMNS lines, and then as many as a has.
struct alignas(STEP) Line {
    char bytes[STEP];
};

// Shuffled, so that the same chunk of eight lines meets all banks.
__device__ __forceinline__ uint32_t chunk_address(const Line *lines, unsigned line, int chunk) {
    return __cvta_generic_to_shared(lines + line) + (chunk ^ line % CHUNKS) * CHUNK;
}

// Zeros follow the `bytes`. cp.async could do this, but initcheck would take it to read them too.
__device__ __forceinline__ void copy_end_of_line(uint32_t to, const char *from, int bytes) {
    char *chunk = static_cast<char *>(__cvta_shared_to_generic(to));
    *reinterpret_cast<uint4 *>(chunk) = {};
#pragma unroll 4
    for (int i = 0; i < bytes; ++i)
        chunk[i] = from[i];
}

// One lane's part in copying up to MOST lines, step after step. A warp copies four at a time.
template <int MOST> struct Copier {
    static constexpr int AT_ONCE = WARP / CHUNKS;
    const int line = threadIdx.x % WARP / CHUNKS, chunk = threadIdx.x % CHUNKS;
    const char *from;
    int64_t stride;
    uint32_t to;
    int lines_left;

    __device__ __forceinline__ Copier(const byte_matrix &matrix, int batch, int first, int count,
                                      const Line *lines)
        : from(line_of(matrix, batch, (int64_t)first + line) + chunk * CHUNK),
          stride(AT_ONCE * matrix.line_stride), to(chunk_address(lines, line, chunk)),
          lines_left(count - line) {}

    __device__ __forceinline__ uint32_t address_below(int lines) const {
        return (to ^ lines % CHUNKS * CHUNK) + lines * STEP;
    }

    // The step at k, which is before `depth`.
    __device__ __forceinline__ void start(uint32_t k, int depth) const {
        const char *source = from + k;
        if (depth - (int)k >= STEP) {
#pragma unroll
            for (int i = 0; i < MOST; i += AT_ONCE, source += stride)
                if (i < lines_left)
                    fetch_chunk(address_below(i), source, CHUNK);
            return;
        }
        const int bytes = min(max(depth - (int)k - chunk * CHUNK, 0), CHUNK);
#pragma unroll 1
        for (int i = 0; i < lines_left; i += AT_ONCE, source += stride)
            if (bytes == CHUNK)
                fetch_chunk(address_below(i), source, CHUNK);
            else
                copy_end_of_line(address_below(i), source, bytes);
    }
};

// `a` and `b` are where the lane's first chunks are. Lines that were not copied go only into sums
// that nobody wants.
__device__ __forceinline__ void add_step(const qgemm_plan &plan, uint32_t a, uint32_t b,
                                         uint32_t (&sums)[FRAGMENTS][4]) {
    with_signs(plan, [&](auto a_is_signed, auto b_is_signed) {
#pragma unroll
        for (int k = 0; k < STEP; k += 2 * CHUNK) {
            const Quad x = load_fragments(a ^ k);
#pragma unroll
            for (int f = 0; f < FRAGMENTS; f += 2) {
                const Quad y = load_fragments((b ^ k) + f * FRAGMENT_COLUMNS * STEP);
#pragma unroll
                for (int i = 0; i < 2; ++i)
                    multiply_fragments<a_is_signed.value, b_is_signed.value>(
                        sums[f + i], x, y.at[2 * i], y.at[2 * i + 1]);
            }
        }
    });
}

// Two blocks fit an SM, so that one can start to read b while the previous product ends.
__global__ void __launch_bounds__(MOST_WARPS *WARP, 2)
    skinny_kernel(int columns, divisor column_tiles, const __grid_constant__ qgemm_plan plan) {
    using Terms = TileTerms<ROWS, COLUMNS>;
    using Part = uint32_t[ROWS][COLUMNS + 8]; // takes the place of its warp's slab
    static_assert(sizeof(Part) <= COLUMNS * sizeof(Line));
    __shared__ Terms terms;
    extern __shared__ Line lines[];
    const stage_plan &stage = plan.stage;
    const int warp = threadIdx.x / WARP, warps = blockDim.x / WARP, lane = threadIdx.x % WARP;
    const int rows = (int)stage.rows, depth = (int)plan.depth;
    const int batch = quotient(blockIdx.x, column_tiles);
    const Corner corner = {batch, 0, int(blockIdx.x - batch * column_tiles.value) * columns};
    const auto slab_of = [&](int w) { return lines + w * (COLUMNS + rows); };
    const auto part_of = [&](int w) -> Part & { return *reinterpret_cast<Part *>(slab_of(w)); };
    const Copier<COLUMNS> b(plan.b, batch, corner.column,
                            min(columns, (int)stage.columns - corner.column), slab_of(warp));
    const Copier<ROWS> a(plan.a, batch, 0, rows, slab_of(warp) + COLUMNS);
    uint32_t k = warp * STEP;
    const auto begin = [&] {
        if (!plan.b_is_settled)
            await_previous_kernel();
        if (k < depth)
            b.start(k, depth);
        if (plan.b_is_settled)
            await_previous_kernel();
        if (k < depth)
            a.start(k, depth);
    };
    OwnTerms own;
    if (threadIdx.x < FINISHERS)
        own = Terms::load<FINISHERS>(stage, corner, threadIdx.x, begin);
    else
        begin();

    uint32_t sums[FRAGMENTS][4] = {};
#pragma unroll 1
    while (k < depth) {
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncwarp();
        add_step(plan,
                 chunk_address(slab_of(warp) + COLUMNS, min(lane % ROWS, rows - 1), lane / ROWS),
                 chunk_address(slab_of(warp), lane / 16 * 8 + lane % 8, lane / 8 % 2), sums);
        __syncwarp();
        if (k += warps * STEP; k < depth) {
            b.start(k, depth);
            a.start(k, depth);
        }
    }
#pragma unroll
    for (int f = 0; f < FRAGMENTS; ++f)
#pragma unroll
        for (int half = 0; half < 2; ++half)
            reinterpret_cast<uint2 &>(
                part_of(warp)[lane / 4 + half * ROWS / 2][f * FRAGMENT_COLUMNS + lane % 4 * 2]) = {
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
        const Quad part = reinterpret_cast<const Quad &>(part_of(w)[row][column]);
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
    divisor column_tiles = divisor_of(divide_up(stage.columns, columns));
    const int64_t blocks = stage.batches * column_tiles.value;
    const int warps =
        max((int)least_of(divide_up(plan->depth, STEP), MOST_WARPS), FINISHERS / WARP);
    int shared_bytes = warps * (COLUMNS + (int)stage.rows) * (int)sizeof(Line);
    // Large blocks that have nothing to read early end sooner if they do not share an SM.
    if (!plan->b_is_settled && warps == MOST_WARPS && blocks <= queue->processors)
        shared_bytes = max(shared_bytes, queue->shared_bytes_limit / 2);
    void *arguments[] = {&columns, &column_tiles, (void *)plan};
    return gpu_launch(queue, launchable<skinny_kernel, MUCH_SHARED_MEMORY>, (unsigned)blocks,
                      warps * WARP, shared_bytes, arguments);
}
