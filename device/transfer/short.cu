// Stores of a few numbers, and the copy whose addresses are in memory.
#include "device/common/launchable.cuh"
#include "device/transfer/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

__global__ void store_scalar_kernel(const __grid_constant__ scalar_store_plan plan) {
    await_previous_kernel();
    if (!is_skipped(plan.io))
        scalar_store(&plan.scalar, plan.io.result);
}

__global__ void short_store_kernel(const __grid_constant__ short_store_plan plan) {
    await_previous_kernel();
    plan.to[threadIdx.x] = plan.words[threadIdx.x];
}

// A thread takes a pack at a time if both vectors allow it, and else four bytes.
__global__ void indirect_copy_kernel(const indirect_copy_plan plan) {
    await_previous_kernel();
    const vector_address from = *plan.from, to = *plan.to;
    if (plan.skip && *plan.skip)
        return;
    const int words = plan.element_bytes / 4;
    const bool by_packs = from.stride == 1 && to.stride == 1 &&
                          ((uintptr_t)from.data | (uintptr_t)to.data) % sizeof(int4) == 0;
    const int64_t packs = by_packs ? plan.count * words / 4 : 0;
    for (int64_t i = grid_first_item(); i < packs; i += grid_size())
        static_cast<int4 *>(to.data)[i] = static_cast<const int4 *>(from.data)[i];
    for (int64_t i = 4 * packs + grid_first_item(); i < plan.count * words; i += grid_size()) {
        const int64_t word = i & (words - 1), start = i - word;
        static_cast<int *>(to.data)[start * to.stride + word] =
            static_cast<const int *>(from.data)[start * from.stride + word];
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_store_scalar(const gpu_queue *queue, const scalar_store_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::launchable<sinter::store_scalar_kernel>, 1, 1, 0, arguments);
}

cudaError_t gpu_store_short(const gpu_queue *queue, const short_store_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::launchable<sinter::short_store_kernel>, 1, plan->count, 0,
                      arguments);
}

cudaError_t gpu_copy_indirect(const gpu_queue *queue, const indirect_copy_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(queue, sinter::launchable<sinter::indirect_copy_kernel>,
                           plan->count * plan->element_bytes / ORDER_PACK_BYTES, arguments);
}
