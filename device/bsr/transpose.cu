// A transpose. Atomic counters place its entries in any order, and a product with the identity then
// sorts each row.
#include "device/bsr/formulas/products.h"
#include "device/bsr/launchers.h"
#include "device/bsr/walk.cuh"

namespace sinter {
namespace {

__global__ void start_counters(const __grid_constant__ pattern_transpose_plan plan) {
    await_previous_kernel();
    for (int64_t row = grid_first_item(); row < plan.transpose.rows; row += grid_size())
        if (plan.phase == PATTERN_COUNT)
            plan.transpose.offsets[row] = 0;
        else
            plan.cursors[row] = plan.transpose.offsets[row];
}

__global__ void place_entries(const __grid_constant__ pattern_transpose_plan plan, int lanes) {
    await_previous_kernel();
    walk_pattern(plan.source, plan.source.rows, 1, lanes, [&](int32_t row, row_share share) {
        const index_range entries = any_row(&plan.source, row);
        FOR_OWN_ENTRIES (entry, entries, share) {
            const int32_t column = plan.source.columns[entry];
            if (plan.phase == PATTERN_COUNT)
                atomicAdd(&plan.transpose.offsets[column], 1);
            else
                plan.unsorted[atomicAdd(&plan.cursors[column], 1)] = row;
        }
    });
}

__global__ void mirror_values(const __grid_constant__ bsr_adjoint_plan plan, int lanes) {
    await_previous_kernel();
    const bsr_matrix &to = plan.adjoint;
    walk_pattern(to.pattern, (int64_t)to.pattern.rows * to.height, to.height, lanes,
                 [&](int32_t item, row_share share) {
                     adjoint_line(&plan, to.is_complex, item / to.height, item % to.height, share);
                 });
}

} // namespace
} // namespace sinter

cudaError_t gpu_pattern_transpose(const gpu_queue *queue, const pattern_transpose_plan *plan) {
    using namespace sinter;
    int lanes = lanes_for(plan->source, 2);
    void *arguments[] = {(void *)plan, &lanes};
    cudaError_t error =
        gpu_launch_over(queue, launchable<start_counters>, plan->transpose.rows, arguments);
    if (!error)
        error = gpu_launch_over(queue, launchable<place_entries>,
                                (int64_t)plan->source.rows * lanes, arguments);
    if (error || plan->phase == PATTERN_COUNT)
        return error;
    pattern_product_plan sort = {};
    sort.phase = PATTERN_FILL;
    sort.left = sort.product = plan->transpose;
    sort.left.columns = plan->unsorted;
    sort.right.rows = sort.right.cols = plan->transpose.cols;
    return gpu_pattern_product(queue, &sort);
}

cudaError_t gpu_bsr_adjoint(const gpu_queue *queue, const bsr_adjoint_plan *plan) {
    const bsr_matrix &to = plan->adjoint;
    int lanes = sinter::lanes_for(to.pattern, 2);
    void *arguments[] = {(void *)plan, &lanes};
    return gpu_launch_over(queue, sinter::launchable<sinter::mirror_values>,
                           (int64_t)to.pattern.rows * to.height * lanes, arguments);
}
