/* Times a plan's routes. Each runs as a graph, so that the host's own time does not count. */
#include "host/contract/plan.h"
#include "host/graph/graph.h"

#include <math.h>
#include <time.h>

enum {
    HOPELESS_FACTOR = 6, /* a route that is estimated to be this much slower is not tried */
    MOST_REPEATS = 32,
    ROUNDS = 3
};
static const double long_enough = 3e-4; /* in seconds, beside a launch and a wait */

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static sinter_status record_and_time(sinter_graph *graph, const sinter_contraction *plan,
                                     const route *taken, const contract_call *call, int repeats,
                                     double *seconds) {
    sinter_context *ctx = graph->child.ctx;
    for (int i = 0; i < repeats; ++i)
        TRY(plan_run(ctx, plan, taken, call));
    TRY(graph_end(ctx));
    *seconds = INFINITY;
    for (int round = 0; round < (repeats > 1 ? ROUNDS : 2); ++round) {
        const double start = now();
        TRY(graph_launch(graph));
        TRY(context_wait(ctx));
        *seconds = fmin(*seconds, (now() - start) / repeats);
    }
    return SINTER_OK;
}

static sinter_status time_repeats(sinter_context *ctx, const sinter_contraction *plan,
                                  const route *taken, const contract_call *call, int repeats,
                                  double *seconds) {
    TRY(graph_begin(ctx, "tune", true));
    sinter_graph *graph = ctx->recording;
    const sinter_status status = record_and_time(graph, plan, taken, call, repeats, seconds);
    graph_free(graph);
    return status;
}

static sinter_status tune(sinter_context *ctx, sinter_contraction *plan, const sinter_tensor *a,
                          const sinter_tensor *b, const sinter_tensor *c) {
    contract_call call;
    TRY(call_check(ctx, sinter_real(1), a, b, sinter_real(0), c, &call));
    TRY(call_check_plan(ctx, plan, &call));
    TRY(context_check_not_capturing(ctx, "tuning"));
    if (!ctx->backend->runs || call.views[TENSOR_C].count == 0)
        return SINTER_OK;
    const double bound =
        HOPELESS_FACTOR * route_estimate(&plan->chosen, &plan->problem, &plan->setting);
    route best = plan->chosen, made;
    double least = INFINITY, seconds;
    for (route_kind kind = 0; kind < ROUTE_KINDS; ++kind) {
        if (!plan_try_route(plan, kind, &made) ||
            route_estimate(&made, &plan->problem, &plan->setting) > bound)
            continue;
        bool can_run;
        TRY(route_load(ctx, kind, &can_run));
        if (!can_run)
            continue;
        TRY(time_repeats(ctx, plan, &made, &call, 1, &seconds));
        if (seconds < long_enough)
            TRY(time_repeats(ctx, plan, &made, &call,
                             (int)fmin(MOST_REPEATS, 4 * long_enough / seconds), &seconds));
        if (seconds < least) {
            least = seconds;
            best = made;
        }
    }
    plan_adopt_route(plan, &best);
    plan->seconds = least;
    return SINTER_OK;
}

sinter_status sinter_contraction_tune(sinter_context *ctx, sinter_contraction *plan,
                                      const sinter_tensor *a, const sinter_tensor *b,
                                      sinter_tensor *c) {
    RETURN_CALL(ctx, tune(ctx, plan, a, b, c));
}
