/* Chooses a contraction's strategy, and its fallbacks for the calls that this cannot take. */
#include "host/backend/operations.h"
#include "host/contract/contraction.h"

#include <math.h>

/* Which candidates may be taken. */
typedef struct search {
    int candidates; /* the first so many */
    sinter_contraction_kernel wanted;
    strategy_setting setting;
} search;

sinter_contraction_kernel kernel_of(strategy_kind kind) {
    return kind == STRATEGY_SKINNY          ? SINTER_KERNEL_SKINNY
           : kind == STRATEGY_BLAS          ? SINTER_KERNEL_BLAS
           : kind == STRATEGY_COPY_AND_BLAS ? SINTER_KERNEL_COPY_AND_BLAS
                                            : SINTER_KERNEL_TILED;
}

static strategy_kind kind_of(int candidate) {
    return (strategy_kind)(candidate % STRATEGY_KINDS);
}

static search search_of(const sinter_contraction *contraction, int candidates) {
    return (search){candidates, contraction->wanted, contraction->setting};
}

/* Sinter's own kernels go by parts only where the parts' axis merges with another. Alone, it would
   leave them runs of two numbers. */
static double try_candidate(const contract_problem *whole, const search *among, int candidate,
                            strategy *made) {
    const strategy_kind kind = kind_of(candidate);
    const bool is_by_parts = candidate >= STRATEGY_KINDS;
    contract_problem parts;
    if (among->wanted != SINTER_KERNEL_ANY && among->wanted != kernel_of(kind))
        return INFINITY;
    if (is_by_parts &&
        (!problem_by_parts(whole, &parts) || (kind < STRATEGY_BLAS && parts.rank > whole->rank)))
        return INFINITY;
    const contract_problem *problem = is_by_parts ? &parts : whole;
    if (!strategy_make(problem, &among->setting, kind, made))
        return INFINITY;
    made->is_by_parts = is_by_parts;
    return strategy_estimate(made, problem, &among->setting);
}

double contraction_try(const sinter_contraction *contraction, int candidate, strategy *made) {
    const search among = search_of(contraction, CANDIDATES);
    return try_candidate(&contraction->problem, &among, candidate, made);
}

sinter_status strategy_load(sinter_context *ctx, strategy_kind kind, bool *can_run) {
    *can_run = true;
    return kind >= STRATEGY_BLAS && ctx->backend->runs ? ctx->operations->load_blas(ctx, can_run)
                                                       : SINTER_OK;
}

/* Adds nothing to the contraction's strategies if no candidate can run. */
static sinter_status append_fastest(sinter_context *ctx, sinter_contraction *contraction,
                                    search among) {
    double least = INFINITY;
    for (int candidate = 0; candidate < among.candidates; ++candidate) {
        strategy made;
        bool can_run;
        const double estimate = try_candidate(&contraction->problem, &among, candidate, &made);
        if (estimate >= least)
            continue;
        TRY(strategy_load(ctx, kind_of(candidate), &can_run));
        if (can_run) {
            least = estimate;
            contraction->strategies[contraction->strategy_count] = made;
        }
    }
    contraction->strategy_count += least < INFINITY;
    return SINTER_OK;
}

/* Follows the choice with its fallbacks. The last is rarely taken, so it adds no workspace. */
static sinter_status prepare_runs(sinter_context *ctx, sinter_contraction *contraction) {
    if (contraction->strategies->is_by_parts)
        TRY(append_fastest(ctx, contraction, search_of(contraction, STRATEGY_KINDS)));
    const strategy *last = &contraction->strategies[contraction->strategy_count - 1];
    if (last->is_by_parts || last->kind >= STRATEGY_BLAS) {
        search own_kernels = {STRATEGY_BLAS, SINTER_KERNEL_ANY, contraction->setting};
        own_kernels.setting.workspace_limit =
            contraction_workspace_bytes(contraction) - contraction->early_bytes;
        TRY(append_fastest(ctx, contraction, own_kernels));
    }
    for (int s = 0; s < contraction->strategy_count; ++s)
        TRY(ask_for_blas_kernels(ctx, &contraction->strategies[s]));
    contraction_describe(contraction);
    return SINTER_OK;
}

sinter_status contraction_adopt(sinter_context *ctx, sinter_contraction *contraction,
                                const strategy *made) {
    contraction->strategies[0] = *made;
    contraction->strategy_count = 1;
    return prepare_runs(ctx, contraction);
}

static sinter_status refuse_for_want_of_a_strategy(sinter_context *ctx,
                                                   const sinter_contraction *contraction) {
    bool can_run;
    if (contraction->wanted < SINTER_KERNEL_BLAS)
        return REFUSE("the contraction is too large: it needs more than 2^31 blocks of threads");
    TRY(strategy_load(ctx, STRATEGY_BLAS, &can_run));
    if (!can_run)
        return REFUSE("options->kernel asks for %s, which cannot be loaded",
                      contraction->setting.is_gpu ? "cuBLAS" : "OpenBLAS's OpenMP build");
    if (!contraction->setting.is_gpu && contraction->problem.type < CONTRACT_F32)
        return REFUSE("options->kernel asks for BLAS, which takes 16-bit types only on a GPU");
    return REFUSE("options->kernel asks for BLAS %s, which does not suit these tensors or the "
                  "workspace limit",
                  contraction->wanted == SINTER_KERNEL_BLAS ? "without copies" : "with copies");
}

sinter_status contraction_choose(sinter_context *ctx, sinter_contraction *contraction) {
    TRY(append_fastest(ctx, contraction, search_of(contraction, CANDIDATES)));
    return contraction->strategy_count > 0 ? prepare_runs(ctx, contraction)
                                           : refuse_for_want_of_a_strategy(ctx, contraction);
}
