#include "device/common/launch.h"

const gpu_kernel *gpu_kernels;

cudaError_t gpu_load_kernels(int shared_bytes_limit, bool *can_overlap) {
    *can_overlap = true;
    for (const gpu_kernel *kernel = gpu_kernels; kernel; kernel = kernel->next) {
        struct cudaFuncAttributes attributes;
        cudaError_t error = cudaFuncGetAttributes(&attributes, kernel->code); /* which loads it */
        if (!error && kernel->need == MUCH_SHARED_MEMORY)
            error = cudaFuncSetAttribute(kernel->code, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         shared_bytes_limit - (int)attributes.sharedSizeBytes);
        if (error)
            return error;
        /* What counts is the code, not the card: Ampere's PTX lacks the wait, even on Hopper. */
        *can_overlap &= attributes.ptxVersion >= 90;
    }
    return cudaSuccess;
}
