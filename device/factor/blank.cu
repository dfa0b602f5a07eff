// Marks results as awaited, and zeroes counters.
#include "device/factor/tickets.cuh"

namespace sinter {
namespace {

__global__ void blank_kernel(const __grid_constant__ blank_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    for (const auto &[data, bytes] : plan.awaited) {
        const int64_t packs = bytes / sizeof(int4), last_word = 4 * packs + grid_first_item();
        for (int64_t pack = grid_first_item(); pack < packs; pack += grid_size())
            static_cast<int4 *>(data)[pack] = {-1, -1, -1, -1};
        if (last_word < bytes / 4)
            static_cast<int32_t *>(data)[last_word] = -1;
    }
    for (int64_t at = grid_first_item(); at < plan.zeroed_count; at += grid_size())
        plan.zeroed[at] = 0;
}

} // namespace
} // namespace sinter

cudaError_t gpu_blank(const gpu_queue *queue, const blank_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(queue, sinter::launchable<sinter::blank_kernel>,
                           plan->awaited[0].bytes / 64, arguments);
}
