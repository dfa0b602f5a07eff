/* Picks the kernel of a copy. */
#include "device/slice/launchers.h"

cudaError_t gpu_copy(const gpu_queue *queue, const copy_plan *plan) {
    if (plan->kernel == COPY_STAGED)
        return gpu_copy_staged(queue, plan);
    if (plan->kernel == COPY_TRANSPOSING)
        return gpu_copy_transposing(queue, plan);
    if (plan->kernel == COPY_PROMOTING)
        return gpu_copy_promoting(queue, plan);
    return plan->kernel == COPY_ROWS ? gpu_copy_rows(queue, plan) : gpu_copy_direct(queue, plan);
}
