/* A graph's life: recording it, with its loops, and freeing it. */
#include "host/core/events.h"
#include "host/core/scalar.h"
#include "host/graph/graph.h"
#include "host/graph/submit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPEN_LOOPS = 8 };

static void stop_recording(sinter_context *ctx) {
    ctx->recording = NULL;
    ctx->recorded_buffers = NULL;
}

void graph_free(sinter_graph *graph) {
    sinter_context *ctx = graph->child.ctx;
    if (ctx->recording == graph)
        stop_recording(ctx);
    if (graph->has_pending_results)
        TAILQ_REMOVE(&ctx->pending_graphs, graph, pending_link);
    if (graph->nodes.executable)
        ctx->operations->graph_forget(&graph->nodes);
    graph_release_holdings(graph);
    buffer_set_free(ctx, &graph->buffers);
    for (graph_node *node = graph->nodes.first, *next; node; node = next) {
        next = node->recorded_next;
        free(node->label);
        free(node);
    }
    if (!graph->is_private)
        LIST_REMOVE(&graph->child, link);
    free(graph->label);
    free(graph);
}

static void destroy(context_child *child) {
    graph_free((sinter_graph *)child);
}

sinter_status graph_begin(sinter_context *ctx, const char *label, bool is_private) {
    TRY(context_check_not_capturing(ctx, "beginning a graph"));
    sinter_graph *graph = malloc(sizeof *graph);
    char *own_label = strdup(label);
    if (!graph || !own_label) {
        free(graph);
        free(own_label);
        return OUT_OF_HOST_MEMORY();
    }
    *graph = (sinter_graph){.child.ctx = ctx, .label = own_label, .is_private = is_private};
    ctx->recording = graph;
    ctx->recording_failure = SINTER_OK;
    if (!is_private) {
        ctx->recorded_buffers = &graph->buffers;
        context_adopt(ctx, &graph->child, destroy);
        announce_event(
            ctx,
            (sinter_event){.kind = SINTER_EVENT_GRAPH_CREATED, .label = label, .graph = graph});
    }
    return SINTER_OK;
}

sinter_status graph_add_node(sinter_graph *graph, node_runner run, const void *plan, size_t bytes) {
    const sinter_context *ctx = graph->child.ctx;
    graph_node *node = malloc(sizeof *node + bytes);
    char *label = strdup(current_label(ctx));
    if (!node || !label) {
        free(node);
        free(label);
        return OUT_OF_HOST_MEMORY();
    }
    graph_node *before = graph->previous ? graph->previous : graph->open_loop;
    *node = (graph_node){.loop = graph->open_loop,
                         .number = graph->latest ? graph->latest->number + 1 : 0,
                         .predecessor = before ? before->number : -1,
                         .label = label,
                         .run = run};
    memcpy(node->plan, plan, bytes);
    if (before)
        *(graph->previous ? &before->next : &before->body) = node;
    *(graph->latest ? &graph->latest->recorded_next : &graph->nodes.first) = node;
    graph->latest = graph->previous = node;
    buffer_set_confirm(&graph->buffers);
    if (!graph->is_private)
        announce_event(ctx, (sinter_event){.kind = SINTER_EVENT_NODE_ADDED,
                                           .graph = graph,
                                           .node = node->number,
                                           .predecessor = node->predecessor});
    return SINTER_OK;
}

sinter_status graph_open_loop(sinter_graph *graph, const loop_test *test) {
    TRY(graph_add_node(graph, NULL, test, sizeof *test));
    graph->nodes.is_paced |= graph->child.ctx->paces_all_loops;
    graph->open_loop = graph->latest;
    graph->previous = NULL;
    ++graph->open_loops;
    return SINTER_OK;
}

void graph_close_loop(sinter_graph *graph) {
    graph->previous = graph->open_loop;
    graph->open_loop = graph->open_loop->loop;
    --graph->open_loops;
}

sinter_status graph_end(sinter_context *ctx) {
    sinter_graph *graph = ctx->recording;
    stop_recording(ctx);
    if (ctx->recording_failure != SINTER_OK)
        return FAIL(ctx->recording_failure,
                    "the recording is incomplete, because a call in it gave %s",
                    sinter_status_name(ctx->recording_failure));
    if (graph->open_loop)
        return REFUSE("the loop at node %" PRId64 " has no sinter_loop_end",
                      graph->open_loop->number);
    graph->nodes.calls_out = graph_calls_out(graph);
    return ctx->operations->graph_prepare ? ctx->operations->graph_prepare(ctx, &graph->nodes)
                                          : SINTER_OK;
}

static sinter_status check_recording(const sinter_context *ctx) {
    return ctx->recording ? SINTER_OK
                          : REFUSE("the context is not recording: call sinter_graph_begin");
}

/* The call that runs a callback may have more to submit, which must not be recorded. */
static sinter_status begin(sinter_context *ctx, const char *label) {
    if (ctx->callback_depth > 0)
        return REFUSE("a callback cannot begin a graph");
    if (ctx->ranks)
        return REFUSE("a context with ranks cannot record a graph, because its hosts must talk");
    return graph_begin(ctx, label ? label : "graph", false);
}

sinter_status sinter_graph_begin(sinter_context *ctx, const char *label) {
    RETURN_CALL(ctx, begin(ctx, label));
}

static sinter_status end(sinter_context *ctx, sinter_graph **out) {
    TRY(check_recording(ctx));
    sinter_graph *graph = ctx->recording;
    const sinter_status status = out ? graph_end(ctx) : SINTER_OK;
    if (!out || status != SINTER_OK) {
        graph_free(graph);
        return status;
    }
    *out = graph;
    return context_count_handle(ctx, status);
}

sinter_status sinter_graph_end(sinter_context *ctx, sinter_graph **graph) {
    RETURN_CALL(ctx, end(ctx, graph));
}

int sinter_context_is_recording(const sinter_context *ctx) {
    return ctx && ctx->recording;
}

static void let_go(context_child *child) {
    sinter_graph *graph = (sinter_graph *)child;
    if (graph->has_pending_results)
        (void)context_wait(child->ctx);
    graph_free(graph);
}

void sinter_graph_destroy(sinter_graph *graph) {
    context_take_back(__func__, (context_child *)graph, let_go);
}

static sinter_status check_real(const sinter_context *ctx, const char *name,
                                const scalar_program *scalar) {
    TRY(scalar_check(ctx, name, scalar));
    return scalar->is_complex ? REFUSE("%s is complex, so it cannot be compared", name) : SINTER_OK;
}

static sinter_status begin_loop(sinter_context *ctx, loop_test test) {
    bool on_host = false;
    TRY(check_recording(ctx));
    sinter_graph *graph = ctx->recording;
    if (graph->open_loops == MAX_OPEN_LOOPS)
        return REFUSE("loops nest at most %d deep", MAX_OPEN_LOOPS);
    TRY(check_real(ctx, "value", &test.value));
    TRY(check_real(ctx, "limit", &test.limit));
    if (test.max_trips < 0)
        return REFUSE("max_trips is %" PRId64 ", but must not be negative", test.max_trips);
    if (test.trips)
        TRY(either_side_check(
            ctx, "trips", (region){test.trips, sizeof *test.trips, sizeof *test.trips}, &on_host));

    void *counter, *trips = test.trips;
    TRY(graph_take_buffer(graph, sizeof *test.counter, &counter));
    if (on_host)
        TRY(aim_at_host(ctx, &trips, sizeof *test.trips, &on_host));
    test.counter = counter;
    test.trips = trips;
    return graph_open_loop(graph, &test);
}

sinter_status sinter_loop_begin(sinter_context *ctx, sinter_scalar value, sinter_scalar limit,
                                int64_t max_trips, int64_t *trips) {
    RETURN_CALL(ctx, begin_loop(ctx, (loop_test){NULL, scalar_open(value), scalar_open(limit),
                                                 max_trips, NULL, trips}));
}

static sinter_status end_loop(sinter_context *ctx) {
    TRY(check_recording(ctx));
    if (!ctx->recording->open_loop)
        return REFUSE("no loop is open: call sinter_loop_begin");
    graph_close_loop(ctx->recording);
    return SINTER_OK;
}

sinter_status sinter_loop_end(sinter_context *ctx) {
    RETURN_CALL(ctx, end_loop(ctx));
}
