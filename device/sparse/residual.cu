// The exact residual of residual.h, by the tasks of the matrix's schedule. A thread sums each short
// row, and the whole block each long one. It runs once for each check of a solve, so one kernel
// serves every type.
#include "device/common/launchable.cuh"
#include "device/sparse/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

__device__ void subtract_long_row(const csr_subtract_plan &plan, int64_t row, int64_t begin,
                                  int64_t end) {
    __shared__ residual_sum sums[RESIDUAL_LANES];
    const int lane = threadIdx.x;
    residual_sum sum = residual_of_entries(&plan, begin + lane, end, RESIDUAL_LANES);
    // Each round has its own part of `sums`, so one barrier a round is enough.
    for (int half = RESIDUAL_LANES / 2; half > 0; half /= 2) {
        if (lane >= half && lane < 2 * half)
            sums[lane] = sum;
        __syncthreads();
        if (lane < half && lane + half < end - begin)
            sum = residual_merge(sum, sums[lane + half]);
    }
    if (lane == 0)
        residual_finish_row(&plan, row, sum);
}

__global__ void __launch_bounds__(RESIDUAL_LANES)
    residual_kernel(const __grid_constant__ csr_subtract_plan plan) {
    await_previous_kernel();
    const csr_view &a = plan.matrix;
    const csr_task task = a.schedule.tasks[blockIdx.x];
    const auto start = [&](int row) { return csr_index(&a, a.offsets, task.first_row + row); };
    if ((plan.skip && *plan.skip) ||
        task.first_entry != start(0)) // a row's first segment takes it all
        return;
    const int rows = max(task.rows, 1);
    bool has_long_row = false;
    for (int row = threadIdx.x; row < rows; row += RESIDUAL_LANES) {
        const int64_t begin = start(row), end = start(row + 1);
        if (end - begin > CSR_SHORT_ROW)
            has_long_row = true;
        else
            residual_finish_row(&plan, task.first_row + row,
                                residual_of_entries(&plan, begin, end, 1));
    }
    if (__syncthreads_or(has_long_row))
        for (int row = 0; row < rows; ++row)
            if (start(row + 1) - start(row) > CSR_SHORT_ROW)
                subtract_long_row(plan, task.first_row + row, start(row), start(row + 1));
}

} // namespace
} // namespace sinter

cudaError_t gpu_csr_subtract(const gpu_queue *queue, const csr_subtract_plan *plan) {
    void *arguments[] = {(void *)plan};
    return plan->matrix.rows == 0 ? cudaSuccess
                                  : gpu_launch(queue, sinter::launchable<sinter::residual_kernel>,
                                               (unsigned)plan->matrix.schedule.task_count,
                                               RESIDUAL_LANES, 0, arguments);
}
