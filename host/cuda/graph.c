/* Runs a recording on the GPU. Usually its nodes are captured once, on a private stream, into a
   CUDA graph whose loops are WHILE nodes. A paced one is launched node by node instead. */
#include "host/graph/graph.h"
#include "device/common/launchers.h"
#include "host/core/events.h"
#include "host/cuda/state.h"
#include "host/graph/submit.h"

static sinter_status recorded(cudaError_t error) {
    return cuda_check(error, "making a CUDA graph");
}

/* Blames a callback for the errors that one can cause. */
static sinter_status captured_with_callbacks(cudaError_t error) {
    const bool breaks_capture =
        error >= cudaErrorStreamCaptureUnsupported && error <= cudaErrorStreamCaptureWrongThread;
    if (!breaks_capture && error != cudaErrorInvalidValue && error != cudaErrorNotSupported &&
        error != cudaErrorIllegalState)
        return recorded(error);
    (void)cudaGetLastError();
    return FAIL(
        SINTER_CALLBACK_ERROR,
        "a callback did something that cannot be captured (%s): it may not wait or allocate, "
        "and in a loop it may not record events or call the host",
        cudaGetErrorName(error));
}

static sinter_status open_capture(sinter_context *ctx, cudaGraph_t into) {
    cuda_state *gpu = ctx->state;
    cudaStream_t stream;
    TRY(recorded(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)));
    const cudaError_t error = into ? cudaStreamBeginCaptureToGraph(stream, into, NULL, NULL, 0,
                                                                   cudaStreamCaptureModeRelaxed)
                                   : cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    if (error)
        cudaStreamDestroy(stream);
    else
        ctx->stream = gpu->queue.stream = stream;
    return recorded(error);
}

static cudaError_t close_capture(sinter_context *ctx, cudaStream_t outer, cudaGraph_t *graph) {
    cuda_state *gpu = ctx->state;
    const cudaError_t error = cudaStreamEndCapture(ctx->stream, graph);
    cudaStreamDestroy(ctx->stream);
    ctx->stream = gpu->queue.stream = outer;
    return error;
}

/* Puts a node after all that the stream has captured. */
static cudaError_t append(cudaStream_t stream, struct cudaGraphNodeParams *node) {
    enum cudaStreamCaptureStatus state;
    cudaGraph_t graph;
    const cudaGraphNode_t *before;
    const cudaGraphEdgeData *edges;
    size_t count;
    cudaGraphNode_t added;
    cudaError_t error =
        cudaStreamGetCaptureInfo(stream, &state, NULL, &graph, &before, &edges, &count);
    if (!error)
        error = cudaGraphAddNode(&added, graph, before, edges, count, node);
    return error ? error
                 : cudaStreamUpdateCaptureDependencies(stream, &added, NULL, 1,
                                                       cudaStreamSetCaptureDependencies);
}

/* In a capture of its own, because a graph cannot be freed safely once a capture into it has
 * failed. */
static sinter_status capture_callback(sinter_context *ctx, const graph_node *callback) {
    cudaStream_t outer = ctx->stream;
    struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeGraph};
    TRY(open_capture(ctx, NULL));
    const sinter_status status = callback->run(ctx, callback->plan);
    cudaError_t error = close_capture(ctx, outer, &node.graph.graph);
    cudaGraph_t work = error ? NULL : node.graph.graph;
    if (work && status == SINTER_OK)
        error = append(outer, &node); /* a copy */
    if (work)
        cudaGraphDestroy(work);
    return error ? captured_with_callbacks(error) : status;
}

static sinter_status capture_nodes(sinter_context *ctx, const graph_node *first);

/* Captures nodes into `graph`. A loop's body ends with its test. */
// NOLINTNEXTLINE(misc-no-recursion): loops nest only a few deep
static sinter_status capture(sinter_context *ctx, cudaGraph_t graph, const graph_node *first,
                             const loop_test *test, cudaGraphConditionalHandle handle) {
    const cuda_state *gpu = ctx->state;
    cudaStream_t outer = ctx->stream;
    TRY(open_capture(ctx, graph));
    sinter_status status = capture_nodes(ctx, first);
    if (status == SINTER_OK && test)
        status = recorded(gpu_steer_loop(&gpu->queue, test, false, handle));
    const cudaError_t ended = close_capture(ctx, outer, &graph);
    return status == SINTER_OK ? recorded(ended) : status;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static sinter_status capture_loop(sinter_context *ctx, const graph_node *loop) {
    const cuda_state *gpu = ctx->state;
    const loop_test *test = (const loop_test *)loop->plan;
    struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeConditional,
                                       .conditional = {.type = cudaGraphCondTypeWhile, .size = 1}};
    enum cudaStreamCaptureStatus state;
    cudaGraph_t graph;
    TRY(recorded(cudaStreamGetCaptureInfo(ctx->stream, &state, NULL, &graph, NULL, NULL, NULL)));
    TRY(recorded(cudaGraphConditionalHandleCreate(&node.conditional.handle, graph, 0, 0)));
    TRY(recorded(gpu_steer_loop(&gpu->queue, test, true, node.conditional.handle)));
    TRY(recorded(append(ctx->stream, &node)));
    return capture(ctx, node.conditional.phGraph_out[0], loop->body, test, node.conditional.handle);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static sinter_status capture_nodes(sinter_context *ctx, const graph_node *first) {
    for (const graph_node *node = first; node; node = node->next)
        TRY(!node->run                  ? capture_loop(ctx, node)
            : node->run == run_callback ? capture_callback(ctx, node)
                                        : node->run(ctx, node->plan));
    return SINTER_OK;
}

sinter_status cuda_graph_prepare(sinter_context *ctx, sinter_graph *graph) {
    if (graph->is_paced)
        return SINTER_OK;
    cudaGraph_t captured;
    cudaGraphExec_t executable = NULL;
    TRY(recorded(cudaGraphCreate(&captured, 0)));
    sinter_status status = capture(ctx, captured, graph->first, NULL, 0);
    if (status == SINTER_OK)
        status = captured_with_callbacks(cudaGraphInstantiate(&executable, captured, 0));
    cudaGraphDestroy(captured);
    graph->executable = executable;
    /* Now, so that the first launch allocates nothing either. */
    return status == SINTER_OK ? recorded(cudaGraphUpload(executable, ctx->stream)) : status;
}

static sinter_status pace_loop(sinter_context *ctx, const graph_node *loop);

/* Each test reports its serial number and its verdict. A solver's body may run once too often, so
   the host enqueues it before it reads the test that comes first, and the GPU stays busy. */
static sinter_status pace_trips(sinter_context *ctx, const graph_node *loop,
                                volatile int64_t *report) {
    cuda_state *gpu = ctx->state;
    const loop_test *test = (const loop_test *)loop->plan;
    for (bool is_first = true, goes_on = true; goes_on; is_first = false) {
        const int64_t serial = ++gpu->loop_tests;
        TRY(cuda_check(gpu_report_loop(&gpu->queue, test, is_first, report, serial), "launching"));
        if (test->stop)
            TRY(graph_walk(ctx, loop->body, pace_loop));
        announce(ctx, SINTER_EVENT_HOST_PACED);
        TRY(mailbox_await_value(gpu, report, 2 * serial));
        goes_on = *report % 2;
        if (goes_on && !test->stop)
            TRY(graph_walk(ctx, loop->body, pace_loop));
    }
    return SINTER_OK;
}

static sinter_status pace_loop(sinter_context *ctx, const graph_node *loop) {
    cuda_state *gpu = ctx->state;
    if (gpu->paced_loops == LOOP_REPORT_SLOTS)
        return REFUSE(
            "solves within solves nest too deep: the host steers at most %d loops at once",
            LOOP_REPORT_SLOTS);
    const sinter_status status =
        pace_trips(ctx, loop, gpu->mailbox + MAILBOX_SLOTS + gpu->paced_loops++);
    --gpu->paced_loops;
    return status;
}

sinter_status cuda_graph_run(sinter_context *ctx, const sinter_graph *graph) {
    if (graph->is_paced)
        return graph_walk(ctx, graph->first, pace_loop);
    return cuda_check(cudaGraphLaunch(graph->executable, ctx->stream), "launching a graph");
}

void cuda_graph_forget(sinter_graph *graph) {
    cudaGraphExecDestroy(graph->executable);
}
