/* The context's stream: changing it and waiting for it. */
#include "host/cuda/state.h"

static bool is_being_captured(cudaStream_t stream) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream, &status) == cudaErrorStreamCaptureImplicit ||
           status != cudaStreamCaptureStatusNone;
}

bool cuda_is_capturing(const sinter_context *ctx) {
    return is_being_captured(ctx->stream);
}

sinter_status cuda_set_stream(sinter_context *ctx, void *stream) {
    cuda_state *gpu = ctx->state;
    if (stream == ctx->stream)
        return SINTER_OK;
    /* An event cannot cross the edge of a capture, so the two streams could not be ordered. */
    if (is_being_captured(ctx->stream) || is_being_captured(stream))
        return REFUSE(
            "the stream cannot change during stream capture: set it before the capture begins");
    int device;
    TRY(cuda_check(cudaStreamGetDevice(stream, &device), "asking for the stream's GPU"));
    if (device != gpu->ordinal)
        return REFUSE("the stream belongs to cuda:%d, but the context runs on %s", device,
                      ctx->device);
    TRY(cuda_check(cudaEventRecord(gpu->handover, ctx->stream), "marking the old stream"));
    TRY(cuda_check(cudaStreamWaitEvent(stream, gpu->handover, 0), "ordering the new stream"));
    ctx->stream = gpu->queue.stream = stream;
    return SINTER_OK;
}

sinter_status cuda_synchronize(sinter_context *ctx) {
    const cuda_state *gpu = ctx->state;
    return cuda_check(cudaStreamSynchronize(gpu->queue.stream), "work on the stream");
}
