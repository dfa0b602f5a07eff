// The copy of indexed.h. A thread moves four bytes, which every element is aligned to, so a warp's
// accesses are adjacent on the side without indices. That side may be across the bus.
#include "device/common/launchable.cuh"
#include "device/sparse/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

__global__ void indexed_copy_kernel(const __grid_constant__ indexed_copy_plan plan,
                                    int word_shift) {
    await_previous_kernel();
    for (int64_t i = grid_first_item(); i < plan.count << word_shift; i += grid_size()) {
        const int64_t item = i >> word_shift, word = i - (item << word_shift);
        reinterpret_cast<int *>(indexed_element(&plan.to, item, plan.element_bytes))[word] =
            reinterpret_cast<int *>(indexed_element(&plan.from, item, plan.element_bytes))[word];
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_copy_indexed(const gpu_queue *queue, const indexed_copy_plan *plan) {
    int word_shift = __builtin_ctz(plan->element_bytes / 4);
    void *arguments[] = {(void *)plan, &word_shift};
    return gpu_launch_over(queue, sinter::launchable<sinter::indexed_copy_kernel>,
                           plan->count << word_shift, arguments);
}
