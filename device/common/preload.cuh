// gpu_preload for a table of kernels.
#ifndef SINTER_DEVICE_COMMON_PRELOAD_CUH
#define SINTER_DEVICE_COMMON_PRELOAD_CUH

#include "device/common/launch.h"

namespace sinter {

template <size_t TYPES, size_t KINDS>
cudaError_t preload_table(const void *const (&kernels)[TYPES][KINDS], int shared_bytes_limit = 0) {
    cudaError_t error = cudaSuccess;
    for (const auto &row : kernels)
        for (const void *kernel : row)
            error = error ? error : gpu_preload(kernel, shared_bytes_limit);
    return error;
}

} // namespace sinter

#endif
