// Sums of rows of bytes. Where a row is contiguous, up to a block of threads share it, 16 bytes
// each. Otherwise neighbouring rows usually are: a thread takes four, and a block's warps share the
// columns.
#include "device/common/warp.cuh"
#include "device/quantized/quads.cuh"

namespace sinter {
namespace {

constexpr int ALONG_THREAD_BITS = 8, ACROSS_THREADS = 1024;
constexpr int ACROSS_LANES = 8; // a sector of rows

__device__ __forceinline__ uint32_t plus_bytes(uint32_t sum, uint32_t word, uint32_t weights,
                                               bool is_signed) {
    return is_signed ? __dp4a((int)word, (int)weights, (int)sum) : __dp4a(word, weights, sum);
}

__device__ __forceinline__ void store_total(const sums_plan &plan, const row_offsets &at,
                                            uint32_t total) {
    store_bits(4, plan.of[SUMS_TOTALS].data + at.of[SUMS_TOTALS], total);
}

__device__ __forceinline__ uint32_t part_of_row(const sums_plan &plan, const uint8_t *row, int lane,
                                                int lanes) {
    const bool is_signed = plan.of[SUMS_BYTES].dtype == SINTER_I8;
    const int64_t head = min(plan.columns, (int64_t)(-(uintptr_t)row % sizeof(Quad)));
    const int64_t quads = (plan.columns - head) / sizeof(Quad);
    uint32_t sum = 0;
#pragma unroll 4
    for (int64_t q = lane; q < quads; q += lanes) {
        const Quad bytes = reinterpret_cast<const Quad *>(row + head)[q];
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            sum = plus_bytes(sum, bytes.at[i], 0x01010101, is_signed);
    }
    const int64_t body = quads * sizeof(Quad);
    for (int64_t k = lane; k < plan.columns - body; k += lanes)
        sum = plus_bytes(sum, row[k < head ? k : k + body], 1, is_signed);
    return sum;
}

__global__ void along_kernel(int lane_bits, const __grid_constant__ sums_plan plan) {
    __shared__ uint32_t parts[(1 << ALONG_THREAD_BITS) / WARP];
    await_previous_kernel();
    const int lanes = 1 << lane_bits, lane = threadIdx.x % lanes, rows = blockDim.x >> lane_bits;
    for (int64_t first = (int64_t)blockIdx.x * rows; first < plan.rows;
         first += (int64_t)gridDim.x * rows) {
        const int64_t row = first + (threadIdx.x >> lane_bits);
        const row_offsets at = row_locate(&plan.layout, min(row, plan.rows - 1));
        const uint32_t total = across_lanes(
            part_of_row(plan, (const uint8_t *)plan.of[SUMS_BYTES].data + at.of[SUMS_BYTES], lane,
                        lanes),
            lanes, parts, [](uint32_t a, uint32_t b) { return a + b; });
        if (lane == 0 && row < plan.rows)
            store_total(plan, at, total);
    }
}

// Rows come in runs along the layout's first axis, and a quad stays within its run.
__global__ void __launch_bounds__(ACROSS_THREADS)
    across_kernel(int64_t run_tiles, int64_t tasks, const __grid_constant__ sums_plan plan) {
    __shared__ uint32_t totals[ACROSS_LANES * QUAD];
    await_previous_kernel();
    const operand &bytes = plan.of[SUMS_BYTES];
    const auto &run = plan.layout.axes[0];
    const int lane = threadIdx.x % ACROSS_LANES;
    for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
        const int64_t start = task / run_tiles * run.extent;
        const int64_t first = task % run_tiles * ACROSS_LANES * QUAD, own = first + lane * QUAD;
        const char *from = bytes.data + row_locate(&plan.layout, start).of[SUMS_BYTES] +
                           own * run.strides[SUMS_BYTES];
        const unsigned mask = quad_mask(own, run.extent);
        if (threadIdx.x < ACROSS_LANES * QUAD)
            totals[threadIdx.x] = 0;
        Quad sums = {};
#pragma unroll 4
        for (int64_t k = threadIdx.x / ACROSS_LANES; k < plan.columns;
             k += blockDim.x / ACROSS_LANES) {
            const Quad quad = load_quad<1>(from + k * bytes.step, run.strides[SUMS_BYTES], mask);
#pragma unroll
            for (int i = 0; i < QUAD; ++i)
                sums.at[i] += integer_of(bytes.dtype, quad.at[i]);
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            atomicAdd(&totals[lane * QUAD + i], sums.at[i]);
        __syncthreads();
        if (threadIdx.x < ACROSS_LANES * QUAD && first + threadIdx.x < run.extent)
            store_total(plan, row_locate(&plan.layout, start + first + threadIdx.x),
                        totals[threadIdx.x]);
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_sum_rows(const gpu_queue *queue, const sums_plan *plan) {
    using namespace sinter;
    if (plan->of[SUMS_BYTES].step == 1 || plan->columns < 2) {
        int lane_bits = bits_to_count(plan->columns / (4 * sizeof(Quad)), ALONG_THREAD_BITS);
        void *arguments[] = {&lane_bits, (void *)plan};
        return gpu_launch(queue, launchable<along_kernel>,
                          blocks_for(divide_up(plan->rows, 1 << (ALONG_THREAD_BITS - lane_bits))),
                          1 << ALONG_THREAD_BITS, 0, arguments);
    }
    const int64_t run = plan->layout.axes[0].extent;
    int64_t run_tiles = divide_up(run, ACROSS_LANES * QUAD), tasks = plan->rows / run * run_tiles;
    const int64_t warps = least_of(divide_up(plan->columns, WARP), ACROSS_THREADS / WARP);
    void *arguments[] = {&run_tiles, &tasks, (void *)plan};
    return gpu_launch(queue, launchable<across_kernel>, blocks_for(tasks), (unsigned)warps * WARP,
                      0, arguments);
}
