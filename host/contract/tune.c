/* Times a contraction's strategies. Each runs as a graph, so that the host's own time does not
 * count. */
#include "host/contract/contraction.h"
#include "host/core/clock.h"
#include "host/graph/graph.h"

#include <math.h>

enum {
    HOPELESS_FACTOR = 6, /* a strategy that is estimated to be this much slower is not tried */
    MOST_REPEATS = 32,
    ROUNDS = 3
};
static const double long_enough = 3e-4; /* in seconds, beside a launch and a wait */

static sinter_status record_and_time(sinter_graph *graph, const sinter_contraction *contraction,
                                     const strategy *taken, const contract_call *call, int repeats,
                                     double *seconds) {
    sinter_context *ctx = graph->child.ctx;
    for (int i = 0; i < repeats; ++i)
        TRY(contraction_run(ctx, contraction, taken, call));
    TRY(graph_end(ctx));
    *seconds = INFINITY;
    for (int round = 0; round < (repeats > 1 ? ROUNDS : 2); ++round) {
        const double start = clock_seconds();
        TRY(graph_launch(graph));
        TRY(context_wait(ctx));
        *seconds = fmin(*seconds, (clock_seconds() - start) / repeats);
    }
    return SINTER_OK;
}

static sinter_status time_repeats(sinter_context *ctx, const sinter_contraction *contraction,
                                  const strategy *taken, const contract_call *call, int repeats,
                                  double *seconds) {
    TRY(graph_begin(ctx, "tune", true));
    sinter_graph *graph = ctx->recording;
    const sinter_status status = record_and_time(graph, contraction, taken, call, repeats, seconds);
    graph_free(graph);
    return status;
}

static sinter_status tune(sinter_context *ctx, sinter_contraction *contraction,
                          const sinter_tensor *a, const sinter_tensor *b, const sinter_tensor *c) {
    contract_call call;
    TRY(call_check(ctx, sinter_real(1), a, b, sinter_real(0), c, &call));
    TRY(call_check_contraction(ctx, contraction, &call));
    TRY(context_check_not_capturing(ctx, "tuning"));
    if (!ctx->backend->runs || call.views[TENSOR_C].count == 0)
        return SINTER_OK;
    const double bound =
        HOPELESS_FACTOR *
        strategy_estimate(&contraction->chosen, &contraction->problem, &contraction->setting);
    strategy best = contraction->chosen, made;
    double least = INFINITY, seconds;
    for (strategy_kind kind = 0; kind < STRATEGY_KINDS; ++kind) {
        if (!contraction_try(contraction, kind, &made) ||
            strategy_estimate(&made, &contraction->problem, &contraction->setting) > bound)
            continue;
        bool can_run;
        TRY(strategy_load(ctx, kind, &can_run));
        if (!can_run)
            continue;
        TRY(time_repeats(ctx, contraction, &made, &call, 1, &seconds));
        if (seconds < long_enough)
            TRY(time_repeats(ctx, contraction, &made, &call,
                             (int)fmin(MOST_REPEATS, 4 * long_enough / seconds), &seconds));
        if (seconds < least) {
            least = seconds;
            best = made;
        }
    }
    contraction_adopt(contraction, &best);
    contraction->seconds = least;
    return SINTER_OK;
}

sinter_status sinter_contraction_tune(sinter_context *ctx, sinter_contraction *plan,
                                      const sinter_tensor *a, const sinter_tensor *b,
                                      sinter_tensor *c) {
    RETURN_CALL(ctx, tune(ctx, plan, a, b, c));
}
