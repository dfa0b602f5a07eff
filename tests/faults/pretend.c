/* A GPU that has memory and copies it, but whose kernels do nothing. Results are therefore
   meaningless, but the host takes nearly all the paths that it takes with a real one. */
#include "tests/faults/cuda_calls.h"
#include "tests/faults/faults.h"

#include <cublasLt.h>
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

typedef struct allocation {
    LIST_ENTRY(allocation) link;
    size_t bytes;
    char *data;
    bool is_on_device;
} allocation;

static LIST_HEAD(, allocation) allocations;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int open_captures;

static word new_handle(void) {
    static char handles[1 << 22];
    static atomic_uint count;
    return handles + atomic_fetch_add(&count, 8) % sizeof handles;
}

static int allocate(void **data, size_t bytes, bool is_on_device) {
    allocation *fresh = malloc(sizeof *fresh);
    if (!fresh || posix_memalign(data, 256, bytes))
        abort();
    *fresh = (allocation){.bytes = bytes, .data = *data, .is_on_device = is_on_device};
    memset(*data, 0, bytes < 1 << 16 ? bytes : 1 << 16); /* enough for all that the host reads */
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&allocations, fresh, link);
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

/* Also frees the allocation if it `ends`. */
static bool is_on_device(const void *pointer, bool ends) {
    allocation *found;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(found, &allocations, link) {
        if ((uintptr_t)pointer - (uintptr_t)found->data < found->bytes)
            break;
    }
    const bool answer = found && found->is_on_device;
    if (found && ends) {
        LIST_REMOVE(found, link);
        free(found->data);
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return answer;
}

static void describe(call_id id, const word *a) {
    static cudaGraph_t body;
    if (id == CALL_cudaGetDeviceCount)
        *(int *)a[0] = 1;
    else if (id == CALL_cudaGetDeviceProperties)
        *(struct cudaDeviceProp *)a[0] = (struct cudaDeviceProp){.name = "a pretended GPU",
                                                                 .major = 9,
                                                                 .totalGlobalMem = 1 << 30,
                                                                 .sharedMemPerBlockOptin = 232448,
                                                                 .multiProcessorCount = 132};
    else if (id == CALL_cudaFuncGetAttributes) /* as Hopper's own code has them */
        *(struct cudaFuncAttributes *)a[0] =
            (struct cudaFuncAttributes){.numRegs = 255, .ptxVersion = 90};
    else if (id == CALL_cudaPointerGetAttributes)
        *(struct cudaPointerAttributes *)a[0] = (struct cudaPointerAttributes){
            .type = is_on_device(a[1], false) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered};
    else if (id == CALL_cudaStreamIsCapturing)
        *(enum cudaStreamCaptureStatus *)a[1] =
            open_captures ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    else if (id == CALL_cudaStreamGetDevice)
        *(int *)a[1] = 0;
    else if (id == CALL_cudaGraphAddNode &&
             ((struct cudaGraphNodeParams *)a[5])->type == cudaGraphNodeTypeConditional) {
        body = new_handle();
        ((struct cudaGraphNodeParams *)a[5])->conditional.phGraph_out = &body;
    } else if (id == CALL_cublasLtMatmulAlgoGetHeuristic) {
        *(cublasLtMatmulHeuristicResult_t *)a[8] = (cublasLtMatmulHeuristicResult_t){0};
        *(int *)a[9] = 1;
    }
}

int pretend_call(call_id id, const word *a, bool makes) {
    if (id == CALL_cudaMalloc || id == CALL_cudaMallocFromPoolAsync || id == CALL_cudaHostAlloc)
        return allocate(a[0], (size_t)a[1], id != CALL_cudaHostAlloc);
    if (id == CALL_cudaFree || id == CALL_cudaFreeAsync || id == CALL_cudaFreeHost)
        is_on_device(a[0], true);
    else if (id == CALL_cudaMemcpyAsync && !open_captures)
        memcpy(a[0], a[1], (size_t)a[2]);
    else if (id == CALL_cudaMemsetAsync)
        memset(a[0], (int)(intptr_t)a[1], (size_t)a[2]);
    else if (makes || id == CALL_cuDevicePrimaryCtxRetain || id == CALL_cudaGetFuncBySymbol)
        *(word *)a[0] = new_handle();
    else if (id == CALL_cudaGetDriverEntryPointByVersion || id == CALL_cudaStreamEndCapture)
        *(word *)a[1] = new_handle();
    else
        describe(id, a);
    open_captures += (id == CALL_cudaStreamBeginCapture) - (id == CALL_cudaStreamEndCapture);
    return cudaSuccess;
}
