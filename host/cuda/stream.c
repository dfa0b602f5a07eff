/* The context's stream: changing it and waiting for it. */
#include "host/cuda/state.h"

#include <stdatomic.h>

static sinter_status ask_stream(cudaStream_t stream, bool *is_capturing) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(stream, &status);
    *is_capturing =
        error == cudaErrorStreamCaptureImplicit || status != cudaStreamCaptureStatusNone;
    return *is_capturing ? SINTER_OK : cuda_check(error, "asking for the stream's state");
}

sinter_status cuda_ask_if_capturing(const sinter_context *ctx, bool *is_capturing) {
    return ask_stream(ctx->stream, is_capturing);
}

/* A green context's stream has only some of the card's SMs. */
static sinter_status count_processors(const cuda_state *gpu, cudaStream_t stream, int *count) {
    CUgreenCtx green = NULL;
    CUdevResource part = {.sm.smCount = (unsigned)gpu->queue.processors};
    CUresult result = gpu->driver.green_context_of(stream, &green);
    if (!result && green)
        result = gpu->driver.resource_of(green, &part, CU_DEV_RESOURCE_TYPE_SM);
    *count = (int)part.sm.smCount;
    return driver_check(result, "asking for the stream's share of the GPU");
}

sinter_status cuda_set_stream(sinter_context *ctx, void *stream) {
    cuda_state *gpu = ctx->state;
    if (stream == ctx->stream)
        return SINTER_OK;
    bool old_is_captured, new_is_captured;
    TRY(ask_stream(ctx->stream, &old_is_captured));
    TRY(ask_stream(stream, &new_is_captured));
    /* An event cannot cross the edge of a capture, so the two streams could not be ordered. */
    if (old_is_captured || new_is_captured)
        return REFUSE(
            "the stream cannot change during stream capture: set it before the capture begins");
    int device, processors;
    TRY(cuda_check(cudaStreamGetDevice(stream, &device), "asking for the stream's GPU"));
    if (device != gpu->ordinal)
        return REFUSE("the stream belongs to cuda:%d, but the context runs on %s", device,
                      ctx->device);
    TRY(count_processors(gpu, stream, &processors));
    TRY(cuda_check(cudaEventRecord(gpu->handover, ctx->stream), "marking the old stream"));
    TRY(cuda_check(cudaStreamWaitEvent(stream, gpu->handover, 0), "ordering the new stream"));
    ctx->stream = gpu->queue.stream = stream;
    ctx->processors = processors;
    return SINTER_OK;
}

/* ---- cudaStreamPerThread names another stream on each thread, and none can reach another's. So
   each call marks the end of its work, for the thread that may make the next. ---- */

/* Unlike a pthread_t, it is never used again. */
static uint64_t thread_number(void) {
    static atomic_uint_fast64_t count;
    static _Thread_local uint64_t own;
    return own ? own : (own = ++count);
}

static bool is_captured(cudaStream_t stream) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
           status != cudaStreamCaptureStatusNone;
}

/* Captured work does not run now, so the last mark still holds. */
void cuda_mark_stream(cuda_state *gpu) {
    cudaStream_t stream = gpu->queue.stream;
    if (stream != cudaStreamPerThread) {
        gpu->marking_thread = 0;
    } else if (!is_captured(stream)) {
        gpu->marking_thread = thread_number();
        if (cudaEventRecord(gpu->handover, stream) != cudaSuccess)
            (void)cudaStreamSynchronize(stream);
    }
}

/* An event cannot cross the edge of a capture, so there the host waits for it. */
sinter_status cuda_take_over_stream(cuda_state *gpu) {
    cudaStream_t stream = gpu->queue.stream;
    if (gpu->marking_thread == 0 || gpu->marking_thread == thread_number())
        return SINTER_OK;
    const cudaError_t error = is_captured(stream) ? cudaEventSynchronize(gpu->handover)
                                                  : cudaStreamWaitEvent(stream, gpu->handover, 0);
    if (error) /* the mark is about to be replaced */
        (void)cudaEventSynchronize(gpu->handover);
    return cuda_check(error, "ordering this thread's stream");
}

sinter_status cuda_synchronize(sinter_context *ctx) {
    const cuda_state *gpu = ctx->state;
    return cuda_check(cudaStreamSynchronize(gpu->queue.stream), "work on the stream");
}
