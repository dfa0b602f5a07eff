// The kernels of control.h. All but the copy have one block.
#include "device/common/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

__global__ void store_scalar_kernel(const __grid_constant__ scalar_store_plan plan) {
    await_previous_kernel();
    if (!is_skipped(plan.io))
        scalar_store(&plan.scalar, plan.io.result);
}

__global__ void short_store_kernel(const __grid_constant__ short_store store) {
    await_previous_kernel();
    store.to[threadIdx.x] = store.words[threadIdx.x];
}

// A thread takes a pack at a time if both vectors allow it, and else four bytes.
__global__ void indirect_copy_kernel(const indirect_copy copy) {
    await_previous_kernel();
    const vector_address from = *copy.from, to = *copy.to;
    if (copy.skip && *copy.skip)
        return;
    const int words = copy.element_bytes / 4;
    const bool by_packs = from.stride == 1 && to.stride == 1 &&
                          ((uintptr_t)from.data | (uintptr_t)to.data) % sizeof(int4) == 0;
    const int64_t packs = by_packs ? copy.count * words / 4 : 0;
    for (int64_t i = grid_first_item(); i < packs; i += grid_size())
        static_cast<int4 *>(to.data)[i] = static_cast<const int4 *>(from.data)[i];
    for (int64_t i = 4 * packs + grid_first_item(); i < copy.count * words; i += grid_size()) {
        const int64_t word = i & (words - 1), start = i - word;
        static_cast<int *>(to.data)[start * to.stride + word] =
            static_cast<const int *>(from.data)[start * from.stride + word];
    }
}

__global__ void steer_loop_kernel(const __grid_constant__ loop_test test, bool is_first,
                                  cudaGraphConditionalHandle loop) {
    await_previous_kernel();
    cudaGraphSetConditional(loop, loop_goes_on(&test, is_first));
}

__global__ void report_loop_kernel(const __grid_constant__ loop_test test, bool is_first,
                                   volatile int64_t *report, int64_t serial) {
    await_previous_kernel();
    *report = 2 * serial + loop_goes_on(&test, is_first);
}

} // namespace
} // namespace sinter

cudaError_t gpu_store_scalar(const gpu_queue *queue, const scalar_store_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, (const void *)sinter::store_scalar_kernel, 1, 1, 0, arguments);
}

cudaError_t gpu_store_short(const gpu_queue *queue, const short_store *store) {
    void *arguments[] = {(void *)store};
    return gpu_launch(queue, (const void *)sinter::short_store_kernel, 1, store->count, 0,
                      arguments);
}

cudaError_t gpu_copy_indirect(const gpu_queue *queue, const indirect_copy *copy) {
    void *arguments[] = {(void *)copy};
    return gpu_launch_over(queue, (const void *)sinter::indirect_copy_kernel,
                           copy->count * copy->element_bytes / ORDER_PACK_BYTES, arguments);
}

cudaError_t gpu_steer_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                           cudaGraphConditionalHandle loop) {
    void *arguments[] = {(void *)test, &is_first, &loop};
    return gpu_launch(queue, (const void *)sinter::steer_loop_kernel, 1, 1, 0, arguments);
}

cudaError_t gpu_report_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                            volatile int64_t *report, int64_t serial) {
    void *arguments[] = {(void *)test, &is_first, &report, &serial};
    return gpu_launch(queue, (const void *)sinter::report_loop_kernel, 1, 1, 0, arguments);
}

cudaError_t gpu_control_preload(bool *can_overlap) {
    cudaFuncAttributes attributes = {};
    const cudaError_t error = cudaFuncGetAttributes(&attributes, sinter::store_scalar_kernel);
    // What counts is the code, not the card: Ampere's PTX lacks the wait, even when run on Hopper.
    *can_overlap = attributes.ptxVersion >= 90;
    return error;
}
