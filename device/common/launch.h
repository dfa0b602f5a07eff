/* How every kernel is launched. */
#ifndef SINTER_DEVICE_COMMON_LAUNCH_H
#define SINTER_DEVICE_COMMON_LAUNCH_H

#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Hidden, so that the library does not link if one is declared and never defined. */
#ifdef __cplusplus
#define LAUNCHER extern "C" __attribute__((visibility("hidden")))
#else
#define LAUNCHER __attribute__((visibility("hidden")))
#endif

/* CUDA allows a block 48 KiB unless it is asked for more. */
typedef enum shared_memory_need { LITTLE_SHARED_MEMORY, MUCH_SHARED_MEMORY } shared_memory_need;

/* One of the library's kernels. launchable.cuh makes them, and links them into gpu_kernels. */
typedef struct gpu_kernel {
    const void *code;
    shared_memory_need need;
    const struct gpu_kernel *next;
} gpu_kernel;

#ifdef __cplusplus
extern "C" const gpu_kernel *gpu_kernels;
#else
extern const gpu_kernel *gpu_kernels;
#endif

enum { KERNEL_CACHE_SLOTS = 61 }; /* prime, because kernels' addresses share their low bits */

/* The driver's handles of the kernels launched lately. Launching through the driver saves the
   runtime's look-ups, which are 2% of a short call. */
typedef struct kernel_cache {
    PFN_cuLaunchKernelEx_v11060 launch;
    struct {
        const gpu_kernel *kernel;
        CUfunction function;
    } slots[KERNEL_CACHE_SLOTS];
} kernel_cache;

/* A CUDA graph that grows as a chain. No stream is captured for it, since another thread's
   cudaDeviceSynchronize would break that capture, and fail itself. */
typedef struct graph_chain {
    PFN_cuGraphAddNode_v12030 add_node;
    cudaGraph_t graph;
    cudaGraphNode_t last; /* or NULL */
    bool last_is_kernel;
} graph_chain;

/* Adds a node that is no kernel of Sinter's. */
LAUNCHER cudaError_t gpu_extend_chain(graph_chain *chain, struct cudaGraphNodeParams *node);

typedef struct gpu_queue {
    cudaStream_t stream;
    graph_chain *chain; /* if given, launches go there instead */
    kernel_cache *cache;
    /* Hopper's dependent launch: a kernel starts while the one before it ends. Safe only because
       every kernel calls await_previous_kernel() before it touches memory. */
    bool overlaps_launches;
    bool has_wgmma; /* this build has Hopper's own code for this GPU */
    PFN_cuTensorMapEncodeTiled_v12000 encode_map;
    bool is_cooperative;    /* for one launch, in a copy: all its blocks run at once */
    int shared_bytes_limit; /* for one block */
    int processors;         /* SMs */
} gpu_queue;

LAUNCHER cudaError_t gpu_launch(const gpu_queue *queue, const gpu_kernel *kernel, unsigned blocks,
                                unsigned threads, size_t shared_bytes, void **arguments);

/* Its two halves, for a caller that also has kernels from NVRTC. */
LAUNCHER cudaError_t gpu_find_function(const gpu_queue *queue, const gpu_kernel *kernel,
                                       CUfunction *function);
LAUNCHER cudaError_t gpu_launch_function(const gpu_queue *queue, CUfunction function,
                                         unsigned blocks, unsigned threads, size_t shared_bytes,
                                         void **arguments);

/* For a kernel whose threads stride over `items`. */
LAUNCHER cudaError_t gpu_launch_over(const gpu_queue *queue, const gpu_kernel *kernel,
                                     int64_t items, void **arguments);

/* CUDA loads a kernel on first use, and may wait for the device to do so. Loading them all when a
   context starts keeps that wait out of the calls that promise none. It also finds out whether
   this build's code for the current GPU can overlap its launches. */
LAUNCHER cudaError_t gpu_load_kernels(int shared_bytes_limit, bool *can_overlap);

/* For a feature's list of operations: see host/backend/operations.h. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type
#define DECLARE_LAUNCHER(name, type) \
    LAUNCHER cudaError_t gpu_##name(const gpu_queue *queue, const type *plan);
#define NO_LAUNCHER(name, type)

#endif
