#include "host/solvers/agreement.h"

#include "host/solvers/method.h"
#include "host/sparse/halo.h"

typedef struct setting {
    const char *name;
    int64_t value;
} setting;

static sinter_status compare(rank_group *ranks, const setting *settings, size_t count,
                             int64_t own_count) {
    const rank_record *records = ranks->own.all;
    for (size_t s = 0; s < count; ++s)
        ranks->own.mine.record.words[s] = settings[s].value;
    TRY(gather_record(ranks, SINTER_OK, scope_name(), 0, own_count));
    for (int rank = 1; rank < ranks->hooks.count; ++rank)
        for (size_t s = 0; s < count; ++s)
            if (records[rank].words[s] != records->words[s])
                return FAIL(SINTER_RANK_ERROR, "ranks 0 and %d differ in %s", rank,
                            settings[s].name);
    return SINTER_OK;
}

static int64_t operator_number(const sinter_csr *matrix) {
    return matrix && matrix->halo ? matrix->halo->serial : -(matrix != NULL);
}

sinter_status agree_on_setup(sinter_context *ctx, const sinter_solver_setup *setup,
                             int64_t *all_rows) {
    const setting settings[] = {
        {"setup->method", setup->method},
        {"setup->preconditioner", setup->preconditioner},
        {"setup->restart", method_may_restart(setup->method) ? setup->restart : 0},
        {"the operator's type", setup->dtype},
        {"the operator", operator_number(setup->matrix)}};
    *all_rows = setup->rows;
    if (!ctx->ranks)
        return SINTER_OK;
    TRY(compare(ctx->ranks, settings, sizeof settings / sizeof *settings, setup->rows));
    *all_rows = count_before(&ctx->ranks->own, ctx->ranks->hooks.count);
    return SINTER_OK;
}

/* Adding 0 makes the two zeros alike. */
static int64_t bits_of(double tolerance) {
    return (int64_t)bits_of_double(tolerance + 0);
}

sinter_status agree_on_options(sinter_context *ctx, int64_t serial, sinter_solve_options *options) {
    const setting settings[] = {
        {"the solver", serial},
        {"options->tolerance", bits_of(options->tolerance)},
        {"options->absolute_tolerance", bits_of(options->absolute_tolerance)},
        {"options->max_iterations", options->max_iterations},
        {"options->use_guess", options->use_guess != 0}};
    if (!options->monitor)
        options->monitor_every = 0;
    if (!ctx->ranks)
        return SINTER_OK;
    TRY(compare(ctx->ranks, settings, sizeof settings / sizeof *settings, options->monitor_every));
    const rank_record *records = ctx->ranks->own.all;
    for (int rank = 0, first = -1; rank < ctx->ranks->hooks.count; ++rank) {
        if (records[rank].head.count == 0)
            continue;
        first = first < 0 ? rank : first;
        options->monitor_every = records[first].head.count;
        if (records[rank].head.count != options->monitor_every)
            return FAIL(SINTER_RANK_ERROR, "ranks %d and %d differ in options->monitor_every",
                        first, rank);
    }
    return SINTER_OK;
}
