/* Picks the kernels of a contraction. */
#include "device/contract/launchers.h"

static cudaError_t launch_sums(const gpu_queue *queue, const contract_plan *plan) {
    if (plan->role != ROLE_MULTIPLY)
        return gpu_contract_overflow(queue, plan);
    switch (plan->kernel) {
    case KERNEL_TILED:
        return gpu_contract_tiled(queue, plan);
    case KERNEL_STREAMED:
        return gpu_contract_streamed(queue, plan);
    case KERNEL_DIRECT:
        return gpu_contract_direct(queue, plan);
    default:
        return (plan->skinny.is_outer ? gpu_contract_outer : gpu_contract_skinny)(queue, plan);
    }
}

cudaError_t gpu_contract(const gpu_queue *queue, const contract_plan *plan) {
    const cudaError_t error = launch_sums(queue, plan);
    return error || plan->splits <= 1 ? error : gpu_contract_join(queue, plan);
}
