// The test of a recorded loop, in one thread.
#include "device/common/launchable.cuh"
#include "device/graph/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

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

cudaError_t gpu_steer_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                           cudaGraphConditionalHandle loop) {
    void *arguments[] = {(void *)test, &is_first, &loop};
    return gpu_launch(queue, sinter::launchable<sinter::steer_loop_kernel>, 1, 1, 0, arguments);
}

cudaError_t gpu_report_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                            volatile int64_t *report, int64_t serial) {
    void *arguments[] = {(void *)test, &is_first, &report, &serial};
    return gpu_launch(queue, sinter::launchable<sinter::report_loop_kernel>, 1, 1, 0, arguments);
}
