// Step 3 of reductions/row_order.h, for long rows. A block takes one total of one row.
#include "device/common/launchable.cuh"
#include "device/reduce/rows.h"
#include "reductions/counts.h"
#include "reductions/gpu/row_totals.cuh"

namespace sinter {
namespace {

struct Merge {
    sinter_combine kind;
    int first, count, of_a_row; // the step's totals, and all that a row has
};

template <class Real>
__global__ void __launch_bounds__(ROW_MERGE_LANES)
    merge_kernel(const __grid_constant__ row_args args, Merge merge) {
    constexpr int BATCH = 8; // loads in flight
    __shared__ double lanes[ROW_MERGE_LANES];
    const int64_t row = blockIdx.x / merge.count;
    const int t = blockIdx.x % merge.count;
    const Real *partials =
        static_cast<const Real *>(args.partials) + row_partial_index(&args, row, t);
    const double none = sinter_identity(merge.kind).hi;
    await_previous_kernel();
    double total = none;
    for (int64_t first = threadIdx.x; first < args.segments; first += BATCH * ROW_MERGE_LANES) {
        Real batch[BATCH];
#pragma unroll
        for (int b = 0; b < BATCH; ++b) {
            const int64_t segment = first + b * ROW_MERGE_LANES;
            batch[b] = segment < args.segments ? partials[segment] : (Real)none;
        }
#pragma unroll
        for (int b = 0; b < BATCH; ++b)
            total = row_merge(merge.kind, total, batch[b]);
    }
    lanes[threadIdx.x] = total;
    __syncthreads();
    if (threadIdx.x >= WARP)
        return;
    total = folded<ROW_MERGE_LANES / WARP>(merge.kind, [&](unsigned w) {
        return w * WARP < blockDim.x ? lanes[w * WARP + threadIdx.x] : none;
    });
    for (int half = WARP / 2; half > 0; half /= 2)
        total = row_merge(merge.kind, total, __shfl_down_sync(WHOLE_WARP, total, half));
    if (threadIdx.x == 0)
        static_cast<Real *>(args.totals)[row * merge.of_a_row + merge.first + t] =
            (Real)(total + ROW_NO_NEGATIVE_ZERO);
}

} // namespace
} // namespace sinter

cudaError_t gpu_merge_segments(const gpu_queue *queue, const row_plan *plan, int first) {
    using namespace sinter;
    const sinter_step step = step_that_finds(&plan->functor->rows, first);
    Merge merge = {(sinter_combine)step.kind, first, step.totals, plan->functor->rows.totals};
    const int64_t lanes = least_of(divide_up(plan->args.segments, WARP) * WARP, ROW_MERGE_LANES);
    void *arguments[] = {(void *)&plan->args, &merge};
    return gpu_launch(queue,
                      real_bytes_for(plan->type) == sizeof(float)
                          ? launchable<merge_kernel<float>>
                          : launchable<merge_kernel<double>>,
                      (unsigned)(plan->args.rows * step.totals), (unsigned)lanes, 0, arguments);
}
