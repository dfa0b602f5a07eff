#include "host/graph/submit.h"

#include "host/core/events.h"
#include "host/graph/graph.h"

static sinter_status submit(sinter_context *ctx, node_runner run, const void *plan, size_t bytes) {
    if (ctx->recording)
        return graph_add_node(ctx->recording, run, plan, bytes);
    announce(ctx, SINTER_EVENT_OPERATION_ENQUEUED);
    return ctx->backend->runs ? run(ctx, plan) : SINTER_OK;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define DEFINE_SUBMIT(name, type)                                            \
    static sinter_status run_##name(sinter_context *ctx, const void *plan) { \
        return ctx->operations->name(ctx, plan);                             \
    }                                                                        \
    sinter_status submit_##name(sinter_context *ctx, const type *plan) {     \
        return submit(ctx, run_##name, plan, sizeof *plan);                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
EACH_OPERATION(DEFINE_SUBMIT, DEFINE_SUBMIT)
DEFINE_SUBMIT(resident_cg, resident_cg_plan)
DEFINE_SUBMIT(level_pass, level_plan)

static sinter_status call_back(sinter_context *ctx, const void *argument) {
    const callback_plan *plan = argument;
    const uint64_t errors_before = error_count();
    int code;
    ++ctx->callback_depth;
    if (plan->work) {
        code = plan->work(plan->user, ctx->stream);
    } else {
        sinter_tensor y = *plan->y; /* a copy, which the callback is free to change */
        code = plan->apply(plan->user, plan->x, &y, ctx->stream);
    }
    --ctx->callback_depth;
    if (code == 0)
        return SINTER_OK;
    if (error_count() == errors_before)
        return FAIL(SINTER_CALLBACK_ERROR, "%s returned %d", plan->role, code);
    char cause[2048];
    snprintf(cause, sizeof cause, "%s", sinter_last_error());
    return FAIL(SINTER_CALLBACK_ERROR, "%s returned %d, after %s", plan->role, code, cause);
}

static sinter_status run_callback(sinter_context *ctx, const void *plan) {
    return ctx->operations->call_out(ctx, call_back, plan);
}

sinter_status submit_callback(sinter_context *ctx, const callback_plan *plan) {
    return submit(ctx, run_callback, plan, sizeof *plan);
}

bool graph_calls_out(const sinter_graph *graph) {
    for (const graph_node *node = graph->nodes.first; node; node = node->recorded_next)
        if (node->run == run_callback || node->run == run_multiply_matrices)
            return true;
    return false;
}

static sinter_status enqueue(sinter_context *ctx, sinter_work work, void *user) {
    if (!work)
        return REFUSE("work is NULL");
    return submit_callback(ctx, &(callback_plan){.role = "the work", .user = user, .work = work});
}

sinter_status sinter_enqueue(sinter_context *ctx, sinter_work work, void *user) {
    RETURN_CALL(ctx, enqueue(ctx, work, user));
}

sinter_status aim_at_host(sinter_context *ctx, void **pointer, size_t bytes, bool *waits) {
    *waits = !ctx->recording;
    if (ctx->recording)
        return context_is_gpu(ctx) ? graph_stand_in(ctx->recording, pointer, bytes) : SINTER_OK;
    TRY(context_check_not_capturing(ctx, "a result in host memory"));
    /* Earlier launches' results first, lest they overwrite this one later. */
    return TAILQ_EMPTY(&ctx->pending_graphs) ? SINTER_OK : context_wait(ctx);
}
