/* Turns a call that keeps coming back into one graph launch.

   A graph holds its addresses and host scalars, so it serves only calls that repeat them all.
   Making it costs the host as much as two to five runs without it. So a plan counts its latest few
   different calls, and makes a graph for one that has come more often than that. */
#include "host/backend/operations.h"
#include "host/einsum/plan.h"
#include "host/graph/graph.h"

#include <stdlib.h>

enum {
    REMEMBERED_CALLS = 4, /* enough for an iteration whose vectors take turns */
    RUNS_BEFORE_A_GRAPH = 8,
};

typedef struct replay {
    const void *data[MOST_INPUTS + 1], *workspace;
    scalar_program alpha, beta;
    int runs;
    sinter_graph *graph;
} replay;

/* The latest first. */
typedef struct replays {
    int count;
    replay calls[REMEMBERED_CALLS];
} replays;

sinter_status replays_create(const sinter_context *ctx, sinter_einsum_plan *plan) {
    if (!context_is_gpu(ctx) || plan->step_count == 1)
        return SINTER_OK;
    plan->replays = calloc(1, sizeof *plan->replays);
    return plan->replays ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

static void forget_oldest(replays *kept) {
    sinter_graph *graph = kept->calls[--kept->count].graph;
    if (graph)
        graph_free(graph);
}

void replays_free(replays *kept) {
    while (kept && kept->count > 0)
        forget_oldest(kept);
    free(kept);
}

/* By their bits, without the padding at the end. */
static bool same_scalar(const scalar_program *first, const scalar_program *second) {
    return memcmp(first, second, offsetof(scalar_program, is_complex) + sizeof(bool)) == 0;
}

static bool repeats(const replay *earlier, const einsum_call *call, const char *workspace) {
    bool is_same = earlier->workspace == workspace && same_scalar(&earlier->alpha, &call->alpha) &&
                   same_scalar(&earlier->beta, &call->beta);
    for (int t = 0; t <= call->count && is_same; ++t)
        is_same = earlier->data[t] == call->views[t].tensor->data;
    return is_same;
}

/* Returns its entry, which is now the first. */
static replay *remember(replays *kept, const einsum_call *call, const char *workspace) {
    int at = 0;
    while (at < kept->count && !repeats(&kept->calls[at], call, workspace))
        ++at;
    if (at == kept->count) {
        if (kept->count == REMEMBERED_CALLS)
            forget_oldest(kept);
        at = kept->count++;
        kept->calls[at] =
            (replay){.workspace = workspace, .alpha = call->alpha, .beta = call->beta};
        for (int t = 0; t <= call->count; ++t)
            kept->calls[at].data[t] = call->views[t].tensor->data;
    }
    const replay found = kept->calls[at];
    memmove(kept->calls + 1, kept->calls, (size_t)at * sizeof found);
    kept->calls[0] = found;
    return kept->calls;
}

/* The graph owns no memory. It uses the context's workspace, as the plain steps do. */
static sinter_status record(sinter_context *ctx, const sinter_einsum_plan *plan,
                            const einsum_call *call, char *workspace, sinter_graph **made) {
    TRY(graph_begin(ctx, "einsum", true));
    sinter_graph *graph = ctx->recording;
    sinter_status status = einsum_submit(ctx, plan, call, workspace);
    if (status == SINTER_OK)
        status = graph_end(ctx);
    if (status == SINTER_OK)
        *made = graph;
    else
        graph_free(graph);
    return status;
}

/* Not into another graph, nor from a callback, nor on a stream to whose share of the GPU a graph
   would not keep. */
static sinter_status ask_if_graphs_may_run(const sinter_context *ctx, bool *may_run) {
    bool is_capturing = false;
    *may_run = !ctx->recording && ctx->callback_depth == 0 && ctx->operations->has_whole_gpu(ctx);
    if (*may_run)
        TRY(context_ask_if_capturing(ctx, &is_capturing));
    *may_run &= !is_capturing;
    return SINTER_OK;
}

sinter_status einsum_submit_or_replay(sinter_context *ctx, const sinter_einsum_plan *plan,
                                      const einsum_call *call, char *workspace) {
    bool may_replay = false;
    if (plan->replays)
        TRY(ask_if_graphs_may_run(ctx, &may_replay));
    if (!may_replay)
        return einsum_submit(ctx, plan, call, workspace);
    replay *latest = remember(plan->replays, call, workspace);
    if (latest->runs < RUNS_BEFORE_A_GRAPH) {
        ++latest->runs;
        return einsum_submit(ctx, plan, call, workspace);
    }
    if (latest->graph || record(ctx, plan, call, workspace, &latest->graph) == SINTER_OK)
        return graph_launch(latest->graph);
    latest->runs = 0; /* the steps may still run, as on a card that has no room for a graph */
    return einsum_submit(ctx, plan, call, workspace);
}
