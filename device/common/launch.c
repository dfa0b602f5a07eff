#include "device/common/launch.h"

cudaError_t gpu_launch(const gpu_queue *queue, const void *kernel, unsigned blocks,
                       unsigned threads, size_t shared_bytes, void **arguments) {
    cudaLaunchAttribute overlap = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                   .val.programmaticStreamSerializationAllowed = 1};
    const cudaLaunchConfig_t config = {.gridDim = {blocks, 1, 1},
                                       .blockDim = {threads, 1, 1},
                                       .dynamicSmemBytes = shared_bytes,
                                       .stream = queue->stream,
                                       .attrs = &overlap,
                                       .numAttrs = queue->overlaps_launches};
    return cudaLaunchKernelExC(&config, kernel, arguments);
}

cudaError_t gpu_launch_over(const gpu_queue *queue, const void *kernel, int64_t items,
                            void **arguments) {
    enum { THREADS = 256, MAX_BLOCKS = 8192 }; /* several waves on any card */
    const int64_t blocks = items / THREADS + 1;
    return gpu_launch(queue, kernel, blocks < MAX_BLOCKS ? (unsigned)blocks : MAX_BLOCKS, THREADS,
                      0, arguments);
}

cudaError_t gpu_preload(const void *kernel, int shared_bytes_limit) {
    struct cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
    if (error != cudaSuccess || shared_bytes_limit == 0)
        return error;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                shared_bytes_limit - (int)attributes.sharedSizeBytes);
}
