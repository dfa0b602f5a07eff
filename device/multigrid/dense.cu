// The coarsest level, in one block. A thread has a row, and every so-manyth column.
#include "device/common/launchable.cuh"
#include "device/common/warp.cuh"
#include "device/multigrid/formulas/dense.h"
#include "device/multigrid/launchers.h"

namespace sinter {
namespace {

constexpr int THREADS = COARSEST_ROWS * DENSE_PARTS;

__global__ void __launch_bounds__(THREADS) invert(const __grid_constant__ dense_inverse_plan plan) {
    await_previous_kernel();
    __shared__ elimination step;
    __shared__ uint32_t offers[THREADS / WARP];
    const int rows = dense_rows(&plan), i = threadIdx.x % COARSEST_ROWS;
    const int first = i < rows ? threadIdx.x / COARSEST_ROWS : rows;
    for (int j = first; j < rows; j += DENSE_PARTS)
        dense_fill(&plan, i, j);
    if (first == 0)
        step.is_done[i] = false;
    for (int round = 0; round < rows; ++round) {
        __syncthreads();
        const int k = across_lanes(i < rows ? pivot_offer(&plan, &step, i) : 0, COARSEST_ROWS,
                                   offers, [](uint32_t a, uint32_t b) { return max(a, b); }) %
                      COARSEST_ROWS;
        if (first == 0)
            keep_pivot_lines(&plan, &step, k, i);
        __syncthreads();
        const pivot_factors factors = factors_of_pivot(&plan, step.row[k]);
        for (int j = first; j < rows; j += DENSE_PARTS)
            eliminate(&plan, &step, k, factors, i, j);
    }
}

__global__ void __launch_bounds__(THREADS) solve(const __grid_constant__ dense_solve_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    __shared__ wide parts[COARSEST_ROWS][DENSE_PARTS + 1];
    const int row = threadIdx.x % COARSEST_ROWS, part = threadIdx.x / COARSEST_ROWS;
    if (row < plan.rows)
        parts[row][part] = dense_part(&plan, row, part);
    __syncthreads();
    if (row < plan.rows && part == 0)
        dense_finish_row(&plan, row, parts[row]);
}

} // namespace
} // namespace sinter

cudaError_t gpu_dense_inverse(const gpu_queue *queue, const dense_inverse_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::launchable<sinter::invert>, 1, sinter::THREADS, 0, arguments);
}

cudaError_t gpu_dense_solve(const gpu_queue *queue, const dense_solve_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::launchable<sinter::solve>, 1, sinter::THREADS, 0, arguments);
}
