// Kernels of one thread, which handle scalars and control flow on the device.
#include "device/common/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

__global__ void store_scalar_kernel(const __grid_constant__ scalar_program scalar,
                                    const launch_io io) {
    await_previous_kernel();
    if (!is_skipped(io))
        scalar_store(&scalar, io.result);
}

__global__ void report_flag_kernel(const int *flag, volatile int64_t *report) {
    await_previous_kernel();
    *report = *flag != 0;
}

} // namespace
} // namespace sinter

cudaError_t gpu_store_scalar(const gpu_queue *queue, const scalar_program *scalar,
                             const launch_io *io) {
    void *arguments[] = {(void *)scalar, (void *)io};
    return gpu_launch(queue, (const void *)sinter::store_scalar_kernel, 1, 1, 0, arguments);
}

cudaError_t gpu_report_flag(const gpu_queue *queue, const int *flag, volatile int64_t *report) {
    void *arguments[] = {&flag, &report};
    return gpu_launch(queue, (const void *)sinter::report_flag_kernel, 1, 1, 0, arguments);
}

cudaError_t gpu_control_preload(bool *can_overlap) {
    cudaFuncAttributes attributes = {};
    const cudaError_t error = cudaFuncGetAttributes(&attributes, sinter::store_scalar_kernel);
    // What counts is the code, not the card: Ampere's PTX lacks the wait, even when run on Hopper.
    *can_overlap = attributes.ptxVersion >= 90;
    return error;
}
