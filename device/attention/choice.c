/* Picks the kernel of an attention. */
#include "device/attention/launchers.h"

static bool suits_tensor_cores(const attention_plan *plan, int operand, int depth) {
    const attention_matrix *matrix = &plan->of[operand];
    uint64_t bits = (uintptr_t)matrix->data | (uint64_t)(matrix->row_step | 2 * depth);
    for (int axis = 0; axis < plan->rank; ++axis)
        bits |= (uint64_t)plan->axes[axis].steps[operand];
    return matrix->dtype != SINTER_F32 && matrix->column_step == 2 &&
           bits % ATTENTION_CHUNK_BYTES == 0 && depth <= TENSOR_CORES_MOST_DEPTH;
}

cudaError_t gpu_attention(const gpu_queue *queue, const attention_plan *plan) {
    return suits_tensor_cores(plan, ATTENTION_Q, plan->depth) &&
                   suits_tensor_cores(plan, ATTENTION_K, plan->depth) &&
                   suits_tensor_cores(plan, ATTENTION_V, plan->value_depth) &&
                   suits_tensor_cores(plan, ATTENTION_Y, plan->value_depth)
               ? gpu_attention_on_tensor_cores(queue, plan)
               : gpu_attention_general(queue, plan);
}
