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
                                     const contract_call *call, int repeats, double *seconds) {
    sinter_context *ctx = graph->child.ctx;
    for (int i = 0; i < repeats; ++i)
        TRY(contraction_run(ctx, contraction, call));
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
                                  const contract_call *call, int repeats, double *seconds) {
    TRY(graph_begin(ctx, "tune", true));
    sinter_graph *graph = ctx->recording;
    const sinter_status status = record_and_time(graph, contraction, call, repeats, seconds);
    graph_free(graph);
    return status;
}

/* Leaves *seconds alone if the strategy cannot run the call itself. */
static sinter_status time_strategy(sinter_context *ctx, sinter_contraction *trial,
                                   const strategy *made, const contract_call *call,
                                   double *seconds) {
    bool can_run;
    TRY(strategy_load(ctx, made->kind, &can_run));
    if (!can_run)
        return SINTER_OK;
    TRY(contraction_adopt(ctx, trial, made));
    if (strategy_for(trial, call) != trial->strategies)
        return SINTER_OK;
    TRY(time_repeats(ctx, trial, call, 1, seconds));
    if (*seconds >= long_enough)
        return SINTER_OK;
    return time_repeats(ctx, trial, call, (int)fmin(MOST_REPEATS, 4 * long_enough / *seconds),
                        seconds);
}

static double estimate_of_choice(const sinter_contraction *contraction) {
    const strategy *chosen = contraction->strategies;
    strategy again;
    return contraction_try(contraction, (int)chosen->kind + chosen->is_by_parts * STRATEGY_KINDS,
                           &again);
}

/* It works on a copy, so that a failure leaves the plan as it was. */
static sinter_status tune(sinter_context *ctx, sinter_contraction *contraction,
                          const sinter_tensor *a, const sinter_tensor *b, const sinter_tensor *c) {
    contract_call call;
    TRY(call_check(ctx, sinter_real(1), a, b, sinter_real(0), c, &call));
    TRY(call_check_contraction(ctx, contraction, &call));
    TRY(context_check_not_capturing(ctx, "tuning"));
    if (!ctx->backend->runs || call.views[TENSOR_C].count == 0)
        return SINTER_OK;
    const double bound = HOPELESS_FACTOR * estimate_of_choice(contraction);
    sinter_contraction trial = *contraction;
    strategy best = contraction->strategies[0], made;
    double least = INFINITY;
    for (int candidate = 0; candidate < CANDIDATES; ++candidate) {
        double seconds = INFINITY;
        if (contraction_try(contraction, candidate, &made) <= bound)
            TRY(time_strategy(ctx, &trial, &made, &call, &seconds));
        if (seconds < least) {
            least = seconds;
            best = made;
        }
    }
    TRY(contraction_adopt(ctx, &trial, &best));
    if (least == INFINITY) /* only a fallback suits this data */
        TRY(time_repeats(ctx, &trial, &call, 1, &least));
    trial.seconds = least;
    trial.child = contraction->child; /* its neighbours in the context may have changed */
    *contraction = trial;
    return SINTER_OK;
}

sinter_status sinter_contraction_tune(sinter_context *ctx, sinter_contraction *plan,
                                      const sinter_tensor *a, const sinter_tensor *b,
                                      sinter_tensor *c) {
    RETURN_CALL(ctx, tune(ctx, plan, a, b, c));
}
