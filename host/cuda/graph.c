/* Runs a recording on the GPU. Usually its nodes are built once into a CUDA graph, whose loops are
   WHILE nodes. A paced one is launched node by node instead. */
#include "device/graph/launchers.h"
#include "host/core/events.h"
#include "host/cuda/state.h"

static sinter_status recorded(cudaError_t error) {
    return cuda_check(error, "making a CUDA graph");
}

static sinter_status add_loop(sinter_context *ctx, const graph_node *loop);

/* Extends `chain`. A loop's body ends with its test. */
static sinter_status build(sinter_context *ctx, graph_chain *chain, const graph_node *first,
                           const loop_test *test, cudaGraphConditionalHandle handle) {
    cuda_state *gpu = ctx->state;
    graph_chain *outer = gpu->queue.chain;
    chain->add_node = gpu->driver.add_node;
    gpu->queue.chain = chain;
    sinter_status status = nodes_walk(ctx, first, add_loop);
    if (status == SINTER_OK && test)
        status = recorded(gpu_steer_loop(&gpu->queue, test, false, handle));
    gpu->queue.chain = outer;
    return status;
}

static sinter_status add_loop(sinter_context *ctx, const graph_node *loop) {
    const cuda_state *gpu = ctx->state;
    const loop_test *test = (const loop_test *)loop->plan;
    struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeConditional,
                                       .conditional = {.type = cudaGraphCondTypeWhile, .size = 1}};
    TRY(recorded(
        cudaGraphConditionalHandleCreate(&node.conditional.handle, gpu->queue.chain->graph, 0, 0)));
    TRY(recorded(gpu_steer_loop(&gpu->queue, test, true, node.conditional.handle)));
    TRY(recorded(gpu_extend_chain(gpu->queue.chain, &node)));
    return build(ctx, &(graph_chain){.graph = node.conditional.phGraph_out[0]}, loop->body, test,
                 node.conditional.handle);
}

static sinter_status instantiate(sinter_context *ctx, node_list *nodes) {
    cudaGraph_t built;
    cudaGraphExec_t executable = NULL;
    TRY(recorded(cudaGraphCreate(&built, 0)));
    sinter_status status = build(ctx, &(graph_chain){.graph = built}, nodes->first, NULL, 0);
    if (status == SINTER_OK)
        status = cuda_check_captured(cudaGraphInstantiate(&executable, built, 0));
    cudaGraphDestroy(built);
    nodes->executable = executable;
    return status;
}

/* A graph with loops cannot be launched into the caller's capture, so its nodes are built again, in
   the graph that is being captured. */
static sinter_status splice(sinter_context *ctx, node_list *nodes) {
    graph_chain chain = {0};
    const cudaGraphNode_t *before;
    const cudaGraphEdgeData *edges;
    size_t count;
    enum cudaStreamCaptureStatus state;
    TRY(recorded(cudaStreamGetCaptureInfo(ctx->stream, &state, NULL, &chain.graph, &before, &edges,
                                          &count)));
    if (state != cudaStreamCaptureStatusActive)
        return recorded(cudaErrorStreamCaptureInvalidated);
    TRY(recorded(cudaGraphAddNode(&chain.last, chain.graph, before, edges, count,
                                  &(struct cudaGraphNodeParams){.type = cudaGraphNodeTypeEmpty})));
    TRY(build(ctx, &chain, nodes->first, NULL, 0));
    return recorded(cudaStreamUpdateCaptureDependencies(ctx->stream, &chain.last, NULL, 1,
                                                        cudaStreamSetCaptureDependencies));
}

static sinter_status in_their_context(sinter_context *ctx, node_list *nodes,
                                      sinter_status (*make)(sinter_context *, node_list *)) {
    cuda_state *gpu = ctx->state;
    if (nodes->calls_out)
        TRY(cuda_push_capture_context(gpu));
    const sinter_status status = make(ctx, nodes);
    if (nodes->calls_out)
        gpu->driver.pop(&(CUcontext){NULL});
    return status;
}

sinter_status cuda_graph_splice(sinter_context *ctx, node_list *nodes) {
    return in_their_context(ctx, nodes, splice);
}

sinter_status cuda_graph_prepare(sinter_context *ctx, node_list *nodes) {
    if (nodes->is_paced)
        return SINTER_OK;
    TRY(in_their_context(ctx, nodes, instantiate));
    /* Now, so that the first launch allocates nothing either. */
    return recorded(cudaGraphUpload(nodes->executable, ctx->stream));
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
            TRY(nodes_walk(ctx, loop->body, pace_loop));
        announce(ctx, SINTER_EVENT_HOST_PACED);
        TRY(mailbox_await_value(gpu, report, 2 * serial));
        goes_on = *report % 2;
        if (goes_on && !test->stop)
            TRY(nodes_walk(ctx, loop->body, pace_loop));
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

sinter_status cuda_graph_run(sinter_context *ctx, const node_list *nodes) {
    if (nodes->is_paced)
        return nodes_walk(ctx, nodes->first, pace_loop);
    return cuda_check(cudaGraphLaunch(nodes->executable, ctx->stream), "launching a graph");
}

void cuda_graph_forget(node_list *nodes) {
    cudaGraphExecDestroy(nodes->executable);
}
