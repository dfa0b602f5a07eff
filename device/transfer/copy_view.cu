// Copies between a strided view and a dense staging buffer, for uploads and downloads. A thread
// takes an element at a time: the bus is the limit here, not this kernel.
#include "device/common/launchable.cuh"
#include "device/transfer/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

// Elements move as `words` words each, because a complex one is aligned only as its parts are.
template <class Word>
__global__ void copy_view_kernel(copy_direction direction,
                                 const __grid_constant__ LayoutOf<1> layout, Word *data, int words,
                                 int64_t first, int64_t count, Word *dense) {
    await_previous_kernel();
    for (int64_t i = grid_first_item(); i < count; i += grid_size()) {
        int64_t offset;
        layout_locate(&layout.shape, layout.strides, 1, first + i, &offset);
        Word *strided = data + offset * words, *packed = dense + i * words;
        for (int w = 0; w < words; ++w)
            if (direction == VIEW_TO_DENSE)
                packed[w] = strided[w];
            else
                strided[w] = packed[w];
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_copy_view(const gpu_queue *queue, copy_direction direction,
                          const joint_layout *layout, void *data, int element_bytes, int64_t first,
                          int64_t count, void *dense) {
    const bool is_narrow = element_bytes < 4;
    int words = is_narrow ? element_bytes : element_bytes / 4;
    void *arguments[] = {&direction, (void *)layout, &data, &words, &first, &count, &dense};
    return gpu_launch_over(queue,
                           is_narrow ? sinter::launchable<sinter::copy_view_kernel<uint8_t>>
                                     : sinter::launchable<sinter::copy_view_kernel<uint32_t>>,
                           count, arguments);
}
