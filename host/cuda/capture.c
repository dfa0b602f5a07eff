/* Work that Sinter does not launch itself, a callback's or cuBLAS's, can reach a graph only through
   a stream capture.

   When cudaDeviceSynchronize meets a capture in its own context, both fail, and the driver can
   crash in the waiting thread. It passes over a capture in a green context. So one with all of the
   card's SMs lends the stream, and since a loop's nodes must share a context, the whole graph is
   built in it. */
#include "host/cuda/state.h"

sinter_status cuda_push_capture_context(cuda_state *gpu) {
    const cuda_driver *driver = &gpu->driver;
    const char *doing = "preparing a capture";
    CUcontext context = NULL;
    if (!gpu->capture_context) {
        CUdevResource all = {0};
        CUdevResourceDesc description = NULL;
        CUgreenCtx made;
        TRY(driver_check(driver->device_resource(gpu->device, &all, CU_DEV_RESOURCE_TYPE_SM),
                         doing));
        TRY(driver_check(driver->describe_resource(&description, &all, 1), doing));
        TRY(driver_check(driver->create_green_context(&made, description, gpu->device,
                                                      CU_GREEN_CTX_DEFAULT_STREAM),
                         doing));
        gpu->capture_context = made;
    }
    TRY(driver_check(driver->as_context(&context, gpu->capture_context), doing));
    return driver_check(driver->push(context), doing);
}

sinter_status cuda_check_captured(cudaError_t error) {
    const bool breaks_capture =
        error >= cudaErrorStreamCaptureUnsupported && error <= cudaErrorStreamCaptureWrongThread;
    if (!breaks_capture && error != cudaErrorInvalidValue && error != cudaErrorNotSupported &&
        error != cudaErrorIllegalState)
        return cuda_check(error, "making a CUDA graph");
    (void)cudaGetLastError();
    return FAIL(SINTER_CALLBACK_ERROR,
                "a callback did something that cannot be captured (%s): it may not wait or "
                "allocate, and in a loop it may not record events or call the host. cuBLAS "
                "allocates unless cublasSetWorkspace follows each cublasSetStream",
                cudaGetErrorName(error));
}

/* The work finds the primary context current, as it does at any other time. */
static sinter_status run_on(sinter_context *ctx, cudaStream_t stream, node_runner work,
                            const void *plan) {
    cuda_state *gpu = ctx->state;
    const gpu_queue outer = gpu->queue;
    TRY(ctx->backend->enter(ctx));
    ctx->stream = gpu->queue.stream = stream;
    gpu->queue.chain = NULL;
    const sinter_status status = work(ctx, plan);
    gpu->queue = outer;
    ctx->stream = outer.stream;
    ctx->backend->leave(ctx);
    return status;
}

/* Into a graph of its own, because a graph cannot be freed safely once a capture into it has
 * failed. */
static sinter_status capture(sinter_context *ctx, node_runner work, const void *plan) {
    const cuda_state *gpu = ctx->state;
    struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeGraph};
    sinter_status status = SINTER_OK;
    cudaStream_t stream;
    TRY(driver_check(
        gpu->driver.create_green_stream(&stream, gpu->capture_context, CU_STREAM_NON_BLOCKING, 0),
        "making a stream"));
    cudaError_t error = cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    if (!error) {
        status = run_on(ctx, stream, work, plan);
        error = cudaStreamEndCapture(stream, &node.graph.graph);
    }
    cudaStreamDestroy(stream);
    cudaGraph_t captured = error ? NULL : node.graph.graph;
    if (captured && status == SINTER_OK)
        error = gpu_extend_chain(gpu->queue.chain, &node); /* a copy */
    if (captured)
        cudaGraphDestroy(captured);
    return error ? cuda_check_captured(error) : status;
}

sinter_status cuda_call_out(sinter_context *ctx, node_runner work, const void *plan) {
    const cuda_state *gpu = ctx->state;
    return gpu->queue.chain ? capture(ctx, work, plan) : work(ctx, plan);
}
