/* Picks the kernels of a contraction. */
#include "device/contract/launchers.h"

static cudaError_t launch_sums(const gpu_queue *queue, const contract_job *job) {
    if (job->role != ROLE_MULTIPLY)
        return gpu_contract_overflow(queue, job);
    if (!job->is_skinny)
        return gpu_contract_tiled(queue, job);
    return job->skinny.is_outer ? gpu_contract_outer(queue, job) : gpu_contract_skinny(queue, job);
}

cudaError_t gpu_contract(const gpu_queue *queue, const contract_job *job) {
    const cudaError_t error = launch_sums(queue, job);
    return error || job->splits <= 1 ? error : gpu_contract_join(queue, job);
}
