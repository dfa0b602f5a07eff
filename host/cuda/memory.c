/* GPU memory: the pool, where a pointer points, and transfers. */
#include "device/common/launchers.h"
#include "host/core/events.h"
#include "host/cuda/state.h"

#include <pthread.h>

/* Enough for a copy to reach the bus's speed. */
enum { STAGING_BYTES = 4 << 20 };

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

/* A capture in CUDA's global mode forbids these calls on every stream, unless the thread opts out.
 */
sinter_status cuda_allocate_beside_capture(sinter_context *ctx, size_t bytes, void **data) {
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaStream_t side;
    TRY(cuda_check(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking), "making a stream"));
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    sinter_status status = allocate_on(side, ctx, bytes, data);
    if (status == SINTER_OK)
        status = cuda_check(cudaStreamSynchronize(side), "allocating");
    (void)cudaStreamDestroy(side);
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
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

memory_kind cuda_locate(const sinter_context *ctx, const void *pointer) {
    const cuda_state *gpu = ctx->state;
    if (is_in_a_callers_frame(pointer))
        return MEMORY_HOST;
    struct cudaPointerAttributes attributes;
    /* Only a lost device fails here, and the launch that follows will say so. */
    if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess)
        return MEMORY_OWN_GPU;
    if (attributes.type == cudaMemoryTypeDevice)
        return attributes.device == gpu->ordinal ? MEMORY_OWN_GPU : MEMORY_OTHER_GPU;
    return attributes.type == cudaMemoryTypeManaged ? MEMORY_OWN_GPU : MEMORY_HOST;
}

static sinter_status copy_bytes(const cuda_state *gpu, copy_direction direction, void *device,
                                void *host, int64_t bytes) {
    const bool up = direction == DENSE_TO_VIEW;
    return cuda_check(cudaMemcpyAsync(up ? device : host, up ? host : device, (size_t)bytes,
                                      cudaMemcpyDefault, gpu->queue.stream),
                      up ? "copying to the GPU" : "copying from the GPU");
}

static sinter_status transfer_strided(sinter_context *ctx, const transfer_plan *plan) {
    cuda_state *gpu = ctx->state;
    if (!gpu->staging) {
        TRY(cuda_check(cudaMalloc(&gpu->staging, STAGING_BYTES), "allocating a staging buffer"));
        context_count_scratch(ctx, STAGING_BYTES);
    }
    const int64_t capacity = STAGING_BYTES / plan->element_bytes;
    for (int64_t first = 0; first < plan->count; first += capacity) {
        const int64_t count = plan->count - first < capacity ? plan->count - first : capacity;
        void *host = (char *)plan->host + first * plan->element_bytes;
        if (plan->direction == DENSE_TO_VIEW)
            TRY(copy_bytes(gpu, plan->direction, gpu->staging, host, count * plan->element_bytes));
        TRY(cuda_check(gpu_copy_view(&gpu->queue, plan->direction, &plan->layout, plan->data,
                                     plan->element_bytes, first, count, gpu->staging),
                       "launching"));
        if (plan->direction == VIEW_TO_DENSE)
            TRY(copy_bytes(gpu, plan->direction, gpu->staging, host, count * plan->element_bytes));
    }
    return SINTER_OK;
}

sinter_status cuda_transfer(sinter_context *ctx, const transfer_plan *plan) {
    const cuda_state *gpu = ctx->state;
    if (!plan->is_recorded)
        announce(ctx, SINTER_EVENT_WAIT_BEGUN);
    if (plan->contiguous)
        TRY(copy_bytes(gpu, plan->direction, plan->data, plan->host,
                       plan->count * plan->element_bytes));
    else if (plan->is_recorded)
        TRY(cuda_check(gpu_copy_view(&gpu->queue, plan->direction, &plan->layout, plan->data,
                                     plan->element_bytes, 0, plan->count, plan->host),
                       "launching"));
    else
        TRY(transfer_strided(ctx, plan));
    return plan->is_recorded ? SINTER_OK : cuda_synchronize(ctx);
}
