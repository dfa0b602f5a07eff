/* A device loop is a CUDA graph of several bodies, a trip. Shortly before a trip ends it reports
   the stop flag to the host, which by then can launch the next: the GPU never waits for the host.

   A graph's WHILE node would do without the host. But under compute-sanitizer 2025.3 such a loop of
   these kernels faults, and users must be able to check their programs. */
#include "device/common/launchers.h"
#include "host/cuda/state.h"

enum {
    BODIES_IN_A_TRIP = 16,   /* spreads the cost of a graph launch; a skipped body costs little */
    BODIES_AFTER_REPORT = 4, /* even the shortest outlast the host's answer */
};

static sinter_status enqueue_trip(sinter_context *ctx, const device_loop *loop) {
    const cuda_state *gpu = ctx->state;
    for (int left = BODIES_IN_A_TRIP; left > 0; --left) {
        if (left == BODIES_AFTER_REPORT)
            TRY(cuda_check(gpu_report_flag(&gpu->queue, loop->stop, gpu->mailbox),
                           "recording a loop"));
        TRY(loop->body(ctx, loop->argument));
    }
    return SINTER_OK;
}

sinter_status cuda_loop_prepare(sinter_context *ctx, device_loop *loop) {
    cuda_state *gpu = ctx->state;
    TRY(cuda_check(cudaStreamBeginCapture(gpu->recording_stream, cudaStreamCaptureModeRelaxed),
                   "recording a loop"));
    gpu->queue.stream = gpu->recording_stream;
    sinter_status status = enqueue_trip(ctx, loop);
    gpu->queue.stream = ctx->stream;
    cudaGraph_t graph = NULL;
    const cudaError_t ended = cudaStreamEndCapture(gpu->recording_stream, &graph);
    if (status == SINTER_OK)
        status = cuda_check(ended, "recording a loop");
    cudaGraphExec_t trip = NULL;
    if (status == SINTER_OK)
        status = cuda_check(cudaGraphInstantiate(&trip, graph, 0), "instantiating a loop");
    if (graph)
        cudaGraphDestroy(graph);
    loop->recording = trip;
    return status;
}

sinter_status cuda_loop_run(sinter_context *ctx, const device_loop *loop) {
    const cuda_state *gpu = ctx->state;
    do {
        mailbox_clear(gpu, 1);
        TRY(cuda_check(cudaGraphLaunch(loop->recording, ctx->stream), "launching a loop"));
        TRY(mailbox_await(gpu, 1));
    } while (gpu->mailbox[0] == 0);
    return SINTER_OK;
}

void cuda_loop_forget(device_loop *loop) {
    if (loop->recording)
        cudaGraphExecDestroy(loop->recording);
    loop->recording = NULL;
}
