/* GPU memory: the pool, and where a pointer points. */
#include "host/cuda/state.h"

#include <pthread.h>

static sinter_status allocate_on(cudaStream_t stream, const sinter_context *ctx, size_t bytes,
                                 void **data) {
    const cuda_state *gpu = ctx->state;
    /* The pool would map all the memory there is before it gave up on such a size. */
    const cudaError_t error = bytes > gpu->total_bytes
                                  ? cudaErrorMemoryAllocation
                                  : cudaMallocFromPoolAsync(data, bytes, gpu->pool, stream);
    if (error != cudaErrorMemoryAllocation)
        return cuda_check(error, "allocating");
    size_t available = 0, total = 0;
    (void)cudaGetLastError();
    (void)cudaMemPoolTrimTo(gpu->pool, 0);
    (void)cudaMemGetInfo(&available, &total);
    return FAIL(SINTER_OUT_OF_MEMORY,
                "out of memory: %zu bytes were asked for, and %s has %zu of %zu free", bytes,
                ctx->device, available, total);
}

sinter_status cuda_allocate(sinter_context *ctx, size_t bytes, void **data) {
    return allocate_on(ctx->stream, ctx, bytes, data);
}

sinter_status cuda_allocate_beside_capture(sinter_context *ctx, size_t bytes, void **data) {
    cudaStream_t side;
    TRY(cuda_check(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking), "making a stream"));
    sinter_status status = allocate_on(side, ctx, bytes, data);
    if (status == SINTER_OK) {
        status = cuda_check(cudaStreamSynchronize(side), "allocating");
        if (status != SINTER_OK)
            (void)cudaFreeAsync(*data, side);
    }
    (void)cudaStreamDestroy(side);
    return status;
}

sinter_status cuda_release(sinter_context *ctx, void *data, size_t bytes) {
    const cuda_state *gpu = ctx->state;
    (void)bytes;
    return cuda_check(cudaFreeAsync(data, gpu->queue.stream), "freeing");
}

sinter_status cuda_allocate_host(sinter_context *ctx, size_t bytes, void **data) {
    (void)ctx;
    return cuda_check(cudaHostAlloc(data, bytes, cudaHostAllocMapped), "allocating pinned memory");
}

/* A launch may still be using it. */
void cuda_release_host(sinter_context *ctx, void *data) {
    cudaStreamSynchronize(ctx->stream);
    cudaFreeHost(data);
}

/* MPI shares memory through cuIpcGetMemHandle, which takes only what cudaMalloc gave. */
sinter_status cuda_allocate_shareable(sinter_context *ctx, size_t bytes, void **data) {
    (void)ctx;
    return cuda_check(cudaMalloc(data, bytes), "allocating memory for messages");
}

void cuda_release_shareable(sinter_context *ctx, void *data) {
    cudaStreamSynchronize(ctx->stream);
    cudaFree(data);
}

/* Most host results are local variables, and asking the driver about one is 2% of a short call. */
static bool is_in_a_callers_frame(const void *pointer) {
    static _Thread_local struct {
        bool asked;
        void *low;
        size_t bytes;
    } stack;
    pthread_attr_t attributes;
    if (!stack.asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.low, &stack.bytes);
        pthread_attr_destroy(&attributes);
    }
    stack.asked = true;
    const uintptr_t low = (uintptr_t)stack.low, frame = (uintptr_t)__builtin_frame_address(0);
    return low <= frame && frame <= (uintptr_t)pointer && (uintptr_t)pointer - low < stack.bytes;
}

sinter_status cuda_locate(const sinter_context *ctx, const void *pointer, memory_kind *kind) {
    const cuda_state *gpu = ctx->state;
    struct cudaPointerAttributes attributes;
    *kind = MEMORY_HOST;
    if (is_in_a_callers_frame(pointer))
        return SINTER_OK;
    TRY(cuda_check(cudaPointerGetAttributes(&attributes, pointer),
                   "asking where a pointer points"));
    if (attributes.type == cudaMemoryTypeDevice)
        *kind = attributes.device == gpu->ordinal ? MEMORY_OWN_GPU : MEMORY_OTHER_GPU;
    else if (attributes.type == cudaMemoryTypeManaged)
        *kind = MEMORY_OWN_GPU;
    return SINTER_OK;
}
