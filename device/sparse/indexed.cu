// The copy of indexed.h. A thread moves one word, so a warp's accesses are adjacent on the side
// without indices. That side may be across the bus.
#include "device/common/launchable.cuh"
#include "device/sparse/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

template <class Word>
__global__ void indexed_copy_kernel(const __grid_constant__ indexed_copy_plan plan, int words) {
    await_previous_kernel();
    for (int64_t i = grid_first_item(); i < plan.count * words; i += grid_size()) {
        const int64_t item = i / words, word = i - item * words;
        reinterpret_cast<Word *>(indexed_element(&plan.to, item, plan.element_bytes))[word] =
            reinterpret_cast<Word *>(indexed_element(&plan.from, item, plan.element_bytes))[word];
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_copy_indexed(const gpu_queue *queue, const indexed_copy_plan *plan) {
    using namespace sinter;
    const bool has_whole_words = plan->element_bytes % 4 == 0;
    int words = plan->element_bytes / (has_whole_words ? 4 : 2);
    void *arguments[] = {(void *)plan, &words};
    return gpu_launch_over(queue,
                           has_whole_words ? launchable<indexed_copy_kernel<int32_t>>
                                           : launchable<indexed_copy_kernel<int16_t>>,
                           plan->count * words, arguments);
}
