/* Picks the kernel of a product, and of an output stage. */
#include "device/quantized/launchers.h"

cudaError_t gpu_qgemm(const gpu_queue *queue, const qgemm_job *job) {
    if (job->stage.rows <= SKINNY_MOST_ROWS)
        return gpu_qgemm_skinny(queue, job);
    return queue->has_wgmma ? gpu_qgemm_hopper(queue, job) : gpu_qgemm_portable(queue, job);
}

cudaError_t gpu_stage(const gpu_queue *queue, const stage_job *job) {
    return job->wide ? gpu_wide_stage(queue, job) : gpu_narrow_stage(queue, job);
}
