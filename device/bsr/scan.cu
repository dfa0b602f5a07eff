// A scan in two launches. Each block totals its part, and then scans it from the totals before.
#include "device/bsr/launchers.h"
#include "device/common/launchable.cuh"
#include "reductions/gpu/primitives.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace sinter {
namespace {

constexpr int THREADS = 256, EACH = 4, TILE = THREADS * EACH;

__device__ scan_totals joined(scan_totals a, scan_totals b) {
    return {a.sum + b.sum, max(a.largest, b.largest)};
}

// Thread 0 gets the result.
__device__ scan_totals join_block(scan_totals own) {
    using Reduce = cub::BlockReduce<scan_totals, THREADS>;
    __shared__ Reduce::TempStorage room;
    return Reduce(room).Reduce(own, [](scan_totals a, scan_totals b) { return joined(a, b); });
}

__global__ void total_parts(const __grid_constant__ scan_plan plan, int64_t part) {
    await_previous_kernel();
    const int64_t end = min((blockIdx.x + 1) * part, (int64_t)plan.items);
    scan_totals own = {0, 0};
    for (int64_t at = blockIdx.x * part + threadIdx.x; at < end; at += THREADS)
        own = joined(own, {plan.counts[at], plan.counts[at]});
    own = join_block(own);
    if (threadIdx.x == 0)
        plan.totals[1 + blockIdx.x] = own;
}

__global__ void scan_parts(const __grid_constant__ scan_plan plan, int64_t part) {
    await_previous_kernel();
    using Scan = cub::BlockScan<uint32_t, THREADS>;
    __shared__ Scan::TempStorage room;
    __shared__ uint32_t start;
    scan_totals before = {0, 0};
    for (unsigned block = threadIdx.x; block < blockIdx.x; block += THREADS)
        before = joined(before, plan.totals[1 + block]);
    before = join_block(before);
    if (threadIdx.x == 0) {
        start = (uint32_t)before.sum;
        if (blockIdx.x + 1 == gridDim.x) {
            plan.totals[0] = joined(before, plan.totals[1 + blockIdx.x]);
            plan.counts[plan.items] = (int32_t)plan.totals[0].sum;
        }
    }
    __syncthreads();
    const int64_t end = min((blockIdx.x + 1) * part, (int64_t)plan.items);
    uint32_t sum = start;
    for (int64_t tile = blockIdx.x * part; tile < end; tile += TILE) {
        const int64_t first = tile + threadIdx.x * EACH;
        uint32_t counts[EACH], tile_sum;
        for (int i = 0; i < EACH; ++i)
            counts[i] = first + i < end ? plan.counts[first + i] : 0;
        Scan(room).ExclusiveSum(counts, counts, tile_sum);
        for (int i = 0; i < EACH; ++i)
            if (first + i < end)
                plan.counts[first + i] = (int32_t)(sum + counts[i]);
        sum += tile_sum;
        __syncthreads();
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_scan_counts(const gpu_queue *queue, const scan_plan *plan) {
    using namespace sinter;
    int64_t part = (plan->items / (TILE * SCAN_PARTS) + 1) * TILE;
    const unsigned blocks = (unsigned)(plan->items / part + 1);
    void *arguments[] = {(void *)plan, &part};
    const cudaError_t error =
        gpu_launch(queue, launchable<total_parts>, blocks, THREADS, 0, arguments);
    return error ? error : gpu_launch(queue, launchable<scan_parts>, blocks, THREADS, 0, arguments);
}
