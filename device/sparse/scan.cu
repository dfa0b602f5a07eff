// Checks a CSR matrix. It runs once for a matrix, so a thread simply takes every so-manyth item.
#include "device/common/launchable.cuh"
#include "device/sparse/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

__global__ void scan_kernel(const __grid_constant__ csr_scan_plan plan,
                            unsigned long long *first_fault) {
    await_previous_kernel();
    for (int64_t item = grid_first_item(); item < plan.items; item += grid_size())
        if (!csr_scan_passes(&plan, item)) {
            atomicMin(first_fault, (unsigned long long)item);
            return;
        }
}

} // namespace
} // namespace sinter

cudaError_t gpu_csr_scan(const gpu_queue *queue, const csr_scan_plan *plan,
                         unsigned long long *first_fault) {
    void *arguments[] = {(void *)plan, &first_fault};
    return gpu_launch_over(queue, sinter::launchable<sinter::scan_kernel>, plan->items, arguments);
}
