#include "device/common/launch.h"

#include <string.h>

cudaError_t gpu_find_function(const gpu_queue *queue, const gpu_kernel *kernel,
                              CUfunction *function) {
    kernel_cache *cache = queue->cache;
    const size_t slot = (uintptr_t)kernel % KERNEL_CACHE_SLOTS;
    if (cache->slots[slot].kernel != kernel) {
        const cudaError_t error = cudaGetFuncBySymbol(function, kernel->code);
        if (error != cudaSuccess)
            return error;
        cache->slots[slot].kernel = kernel;
        cache->slots[slot].function = *function;
    }
    *function = cache->slots[slot].function;
    return cudaSuccess;
}

cudaError_t gpu_extend_chain(graph_chain *chain, struct cudaGraphNodeParams *node) {
    cudaGraphNode_t before = chain->last;
    chain->last_is_kernel = false;
    return cudaGraphAddNode(&chain->last, chain->graph, &before, NULL, before != NULL, node);
}

/* An edge of this kind is what a graph has for a dependent launch. */
static cudaError_t add_kernel(const gpu_queue *queue, CUDA_KERNEL_NODE_PARAMS_v3 kernel) {
    static const CUgraphEdgeData overlap = {.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                                            .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
    graph_chain *chain = queue->chain;
    CUgraphNode before = chain->last;
    CUgraphNodeParams node;
    memset(&node, 0, sizeof node); /* CUDA wants the whole union zeroed */
    node.type = CU_GRAPH_NODE_TYPE_KERNEL;
    node.kernel = kernel;
    const bool overlaps =
        chain->last_is_kernel && queue->overlaps_launches && !queue->is_cooperative;
    const cudaError_t error = (cudaError_t)chain->add_node(
        &chain->last, chain->graph, &before, overlaps ? &overlap : NULL, before != NULL, &node);
    chain->last_is_kernel = true;
    if (error || !queue->is_cooperative)
        return error;
    return cudaGraphKernelNodeSetAttribute(chain->last, cudaLaunchAttributeCooperative,
                                           &(cudaLaunchAttributeValue){.cooperative = 1});
}

cudaError_t gpu_launch_function(const gpu_queue *queue, CUfunction function, unsigned blocks,
                                unsigned threads, size_t shared_bytes, void **arguments) {
    if (queue->chain)
        return add_kernel(queue, (CUDA_KERNEL_NODE_PARAMS_v3){function, blocks, 1, 1, threads, 1, 1,
                                                              (unsigned)shared_bytes,
                                                              .kernelParams = arguments});
    CUlaunchAttribute overlap = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                 .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchAttribute together = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    const CUlaunchConfig config = {.gridDimX = blocks,
                                   .gridDimY = 1,
                                   .gridDimZ = 1,
                                   .blockDimX = threads,
                                   .blockDimY = 1,
                                   .blockDimZ = 1,
                                   .sharedMemBytes = (unsigned)shared_bytes,
                                   .hStream = queue->stream,
                                   .attrs = queue->is_cooperative ? &together : &overlap,
                                   .numAttrs = queue->is_cooperative || queue->overlaps_launches};
    /* The driver's and the runtime's codes have the same numbers. */
    return (cudaError_t)queue->cache->launch(&config, function, arguments, NULL);
}

cudaError_t gpu_launch(const gpu_queue *queue, const gpu_kernel *kernel, unsigned blocks,
                       unsigned threads, size_t shared_bytes, void **arguments) {
    CUfunction function;
    const cudaError_t error = gpu_find_function(queue, kernel, &function);
    return error ? error
                 : gpu_launch_function(queue, function, blocks, threads, shared_bytes, arguments);
}

cudaError_t gpu_launch_over(const gpu_queue *queue, const gpu_kernel *kernel, int64_t items,
                            void **arguments) {
    enum { THREADS = 256, MAX_BLOCKS = 8192 }; /* several waves on any card */
    const int64_t blocks = items / THREADS + 1;
    return gpu_launch(queue, kernel, blocks < MAX_BLOCKS ? (unsigned)blocks : MAX_BLOCKS, THREADS,
                      0, arguments);
}
