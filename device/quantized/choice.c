/* Picks the kernel of a product, and of an output stage. */
#include "device/quantized/launchers.h"

cudaError_t gpu_qgemm(const gpu_queue *queue, const qgemm_plan *plan) {
    if (plan->stage.rows <= SKINNY_MOST_ROWS)
        return gpu_qgemm_skinny(queue, plan);
    return queue->has_wgmma ? gpu_qgemm_hopper(queue, plan) : gpu_qgemm_portable(queue, plan);
}

cudaError_t gpu_stage(const gpu_queue *queue, const stage_plan *plan) {
    return plan->wide ? gpu_wide_stage(queue, plan) : gpu_narrow_stage(queue, plan);
}
