/* Launching a graph, and the wait that brings its results to the host. */
#include "host/backend/operations.h"
#include "host/core/events.h"
#include "host/graph/graph.h"

sinter_status graph_launch(sinter_graph *graph) {
    sinter_context *ctx = graph->child.ctx;
    if (graph->is_private)
        announce(ctx, SINTER_EVENT_OPERATION_ENQUEUED);
    else
        announce_event(ctx, (sinter_event){.kind = SINTER_EVENT_GRAPH_SUBMITTED,
                                           .label = graph->label,
                                           .graph = graph});
    if (!ctx->backend->runs)
        return SINTER_OK;
    if (!graph->has_pending_results)
        graph_refresh_stand_ins(graph);
    graph->is_launching = true;
    const sinter_status status = ctx->operations->graph_run(ctx, &graph->nodes);
    graph->is_launching = false;
    TRY(status);
    /* In the order of the launches, so that of two results for one place the later wins. */
    if (graph->has_pending_results)
        TAILQ_REMOVE(&ctx->pending_graphs, graph, pending_link);
    graph->has_pending_results = graph->results != NULL;
    if (graph->has_pending_results)
        TAILQ_INSERT_TAIL(&ctx->pending_graphs, graph, pending_link);
    return SINTER_OK;
}

static sinter_status launch(sinter_context *ctx, sinter_graph *graph) {
    if (!graph)
        return REFUSE("graph is NULL");
    if (graph->child.ctx != ctx)
        return REFUSE("graph belongs to another context");
    if (graph->is_launching)
        return REFUSE("a graph's own work cannot launch it");
    if (graph_is_blocked(graph))
        return REFUSE("the graph's solver is in use by the solve that is calling back");
    TRY(context_check_not_capturing(ctx, "a graph launch"));
    graph_set_in_use(graph, true);
    const sinter_status status = graph_launch(graph);
    graph_set_in_use(graph, false);
    return status;
}

sinter_status sinter_graph_launch(sinter_context *ctx, sinter_graph *graph) {
    RETURN_CALL(ctx, launch(ctx, graph));
}

sinter_status context_wait(sinter_context *ctx) {
    announce(ctx, SINTER_EVENT_WAIT_BEGUN);
    if (ctx->backend->synchronize)
        TRY(ctx->backend->synchronize(ctx));
    for (sinter_graph *graph; (graph = TAILQ_FIRST(&ctx->pending_graphs));) {
        graph_deliver_results(graph);
        graph->has_pending_results = false;
        TAILQ_REMOVE(&ctx->pending_graphs, graph, pending_link);
    }
    return SINTER_OK;
}

static sinter_status synchronize(sinter_context *ctx) {
    TRY(context_check_not_capturing(ctx, "a wait"));
    context_report_faults(ctx);
    return context_wait(ctx);
}

sinter_status sinter_synchronize(sinter_context *ctx) {
    RETURN_CALL(ctx, synchronize(ctx));
}
