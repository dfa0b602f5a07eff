/* A device loop is a CUDA graph of one WHILE node, so a whole loop is one launch. */
#include "device/common/launchers.h"
#include "host/cuda/state.h"

/* A trip of the node costs as much as a short body, and a skipped body far less: so unroll. */
enum { BODIES_IN_A_TRIP = 16 };

static sinter_status capture_trip(sinter_context *ctx, const device_loop *loop,
                                  cudaGraphConditionalHandle handle, cudaGraph_t trip) {
    cuda_state *gpu = ctx->state;
    TRY(cuda_check(cudaStreamBeginCaptureToGraph(gpu->recording_stream, trip, NULL, NULL, 0,
                                                 cudaStreamCaptureModeRelaxed),
                   "recording a loop"));
    gpu->queue.stream = gpu->recording_stream;
    sinter_status status = SINTER_OK;
    for (int i = 0; i < BODIES_IN_A_TRIP && status == SINTER_OK; ++i)
        status = loop->body(ctx, loop->argument);
    if (status == SINTER_OK)
        status = cuda_check(gpu_end_trip(&gpu->queue, handle, loop->stop), "recording a loop");
    gpu->queue.stream = ctx->stream;
    const cudaError_t ended = cudaStreamEndCapture(gpu->recording_stream, NULL);
    return status == SINTER_OK ? cuda_check(ended, "recording a loop") : status;
}

static sinter_status build(sinter_context *ctx, device_loop *loop, cudaGraph_t graph) {
    struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeConditional,
                                       .conditional = {.type = cudaGraphCondTypeWhile, .size = 1}};
    cudaGraphNode_t added;
    TRY(cuda_check(cudaGraphConditionalHandleCreate(&node.conditional.handle, graph, 1,
                                                    cudaGraphCondAssignDefault),
                   "making a loop"));
    TRY(cuda_check(cudaGraphAddNode(&added, graph, NULL, NULL, 0, &node), "making a loop"));
    TRY(capture_trip(ctx, loop, node.conditional.handle, node.conditional.phGraph_out[0]));
    cudaGraphExec_t executable;
    TRY(cuda_check(cudaGraphInstantiate(&executable, graph, 0), "instantiating a loop"));
    loop->recording = executable;
    return SINTER_OK;
}

sinter_status cuda_loop_prepare(sinter_context *ctx, device_loop *loop) {
    cudaGraph_t graph;
    TRY(cuda_check(cudaGraphCreate(&graph, 0), "making a graph"));
    const sinter_status status = build(ctx, loop, graph);
    cudaGraphDestroy(graph);
    return status;
}

sinter_status cuda_loop_run(sinter_context *ctx, const device_loop *loop) {
    return cuda_check(cudaGraphLaunch(loop->recording, ctx->stream), "launching a loop");
}

void cuda_loop_forget(device_loop *loop) {
    if (loop->recording)
        cudaGraphExecDestroy(loop->recording);
    loop->recording = NULL;
}
