/* The context's stream: changing it and waiting for it. */
#include "host/cuda/state.h"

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
