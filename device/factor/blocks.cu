// Block Jacobi. A thread inverts a block, or multiplies by a row of one.
#include "device/factor/formulas/blocks.h"
#include "device/factor/tickets.cuh"

namespace sinter {
namespace {

__global__ void inverse_kernel(const __grid_constant__ block_inverse_plan plan) {
    await_previous_kernel();
    factor_findings own = {};
    for (int64_t index = grid_first_item(); index < plan.matrix.rows / plan.block;
         index += grid_size())
        invert_block(&plan, index, &own);
    report_findings(plan.findings, own);
}

template <int TYPE> __global__ void solve_kernel(const __grid_constant__ block_solve_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    for (int64_t row = grid_first_item(); row < plan.rows; row += grid_size()) {
        const int i = (int)((uint32_t)row % (uint32_t)plan.block);
        block_solve_row(&plan, TYPE, row - i, i);
    }
}

const gpu_kernel *const kernels[] = {
    launchable<solve_kernel<SINTER_TYPE_F32>>, launchable<solve_kernel<SINTER_TYPE_F64>>,
    launchable<solve_kernel<SINTER_TYPE_C64>>, launchable<solve_kernel<SINTER_TYPE_C128>>};

} // namespace
} // namespace sinter

cudaError_t gpu_block_inverse(const gpu_queue *queue, const block_inverse_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(queue, sinter::launchable<sinter::inverse_kernel>,
                           plan->matrix.rows / plan->block, arguments);
}

cudaError_t gpu_block_solve(const gpu_queue *queue, const block_solve_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(queue, sinter::kernels[plan->type], plan->rows, arguments);
}
