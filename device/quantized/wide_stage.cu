// The stage in 64 bits, with a thread for each element. It follows products so long that its own
// time counts for little.
#include "device/quantized/quads.cuh"

namespace sinter {
namespace {

__global__ void wide_stage_kernel(const __grid_constant__ stage_plan plan) {
    await_previous_kernel();
    const int64_t count = plan.batches * plan.rows * plan.columns;
    for (int64_t i = grid_first_item(); i < count; i += grid_size()) {
        const int64_t row = i / plan.columns;
        const row_offsets at = row_locate(&plan.layout, row);
        wide_element(&plan, row, &at, i - row * plan.columns);
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_wide_stage(const gpu_queue *queue, const stage_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(queue, sinter::launchable<sinter::wide_stage_kernel>,
                           plan->batches * plan->rows * plan->columns, arguments);
}
