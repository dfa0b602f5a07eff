#include "host/solvers/factoring.h"

#include "host/ranks/counts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The caller's code runs on the caller's own device. */
static int tell_the_caller(void *user, const char *stage, double fraction) {
    factoring *self = user;
    sinter_context *ctx = self->known.ctx;
    const sinter_solver_setup *setup = self->setup;
    /* Ranks factor at their own pace, and a monitor may count on being called on all alike. */
    const sinter_solve_options *options =
        sinter_context_rank_count(ctx) == 1 ? self->options : NULL;
    if (!setup->progress && !(options && options->monitor))
        return 0;
    if (ctx->backend->leave)
        ctx->backend->leave(ctx);
    ++ctx->callback_depth;
    self->progress_code =
        setup->progress ? setup->progress(setup->progress_user, stage, fraction) : 0;
    const bool stops =
        self->progress_code != 0 ||
        (options && options->monitor &&
         options->monitor(options->monitor_user, self->iterations, self->relative_residual));
    --ctx->callback_depth;
    self->entry_status = ctx->backend->enter ? ctx->backend->enter(ctx) : SINTER_OK;
    return stops || self->entry_status != SINTER_OK;
}

void factoring_open(sinter_context *ctx, const sinter_solver_setup *setup,
                    const factored_rows *rows, factoring *self) {
    self->rows = rows;
    self->setup = setup;
    self->known.ctx = ctx;
    self->known.matrix = &rows->matrix;
    self->known.meter = (work_meter){setup->max_factor_entries, setup->max_factor_work,
                                     .hear = tell_the_caller, self};
}

void factoring_close(factoring *self) {
    analysis_unload(&self->known);
    analysis_forget_ordering(&self->known);
}

static factor_verdict own_verdict(const factoring *self) {
    const analysis *known = &self->known;
    const drop_rule rule = factoring_drop_rule(self);
    factor_verdict own = {known->matrix->rows,
                          known->is_ordered,
                          .is_singular = known->is_ordered && known->is_ordered_singular,
                          .singular_for = known->ordered_for,
                          .singular_row = known->match.singular_row,
                          .halted = known->meter.halted,
                          .progress_code = self->progress_code};
    for (int which = 0; which < COSTS && known->is_ordered; ++which)
        own.total[which] = own.largest[which] =
            analysis_cost(known, which == COST_OF_ILUT ? &rule : NULL);
    snprintf(own.stage, sizeof own.stage, "%s", known->meter.stage ? known->meter.stage : "");
    return own;
}

/* `later` is that of the rank after those in `all`. A stop outranks the budget. */
static void merge_verdicts(factor_verdict *all, const factor_verdict *later) {
    all->is_ordered &= later->is_ordered;
    for (int which = 0; which < COSTS; ++which) {
        all->total[which].entries += later->total[which].entries;
        all->total[which].work += later->total[which].work;
        all->largest[which].entries =
            fmax(all->largest[which].entries, later->largest[which].entries);
        all->largest[which].work = fmax(all->largest[which].work, later->largest[which].work);
    }
    if (later->is_singular && !all->is_singular) {
        all->is_singular = true;
        all->singular_for = later->singular_for;
        all->singular_row = later->singular_row < 0 ? -1 : all->rows + later->singular_row;
    }
    if (later->halted > all->halted) {
        all->halted = later->halted;
        all->progress_code = later->progress_code;
        memcpy(all->stage, later->stage, sizeof all->stage);
    }
    all->rows += later->rows;
}

static sinter_status gather_verdicts(rank_group *ranks, bool has_halted, factor_verdict *verdict) {
    factor_verdict *all;
    if (!has_halted)
        verdict->halted = NOT_HALTED;
    const sinter_status status = ranks_gather(ranks, verdict, sizeof *verdict, &all);
    *verdict = (factor_verdict){.is_ordered = status == SINTER_OK};
    for (int rank = 0; rank < ranks->hooks.count && status == SINTER_OK; ++rank)
        if (all[rank].rows > 0)
            merge_verdicts(verdict, &all[rank]);
    free(all);
    return status == SINTER_OK && verdict->halted != NOT_HALTED ? HALTED : status;
}

sinter_status factoring_share(factoring *self, sinter_status status) {
    sinter_context *ctx = self->known.ctx;
    if (status == HALTED && self->entry_status != SINTER_OK)
        status = self->entry_status;
    IN_IEEE_MODE(self->verdict = own_verdict(self));
    if (!ctx->ranks)
        return status;
    if (status == SINTER_OK || status == HALTED)
        return gather_verdicts(ctx->ranks, status == HALTED, &self->verdict);
    self->verdict = (factor_verdict){0}; /* as on the others, whose gather fails */
    return ranks_agree(ctx, status);
}

static int cost_index(sinter_preconditioner which) {
    return which == SINTER_PRECONDITIONER_ILUT ? COST_OF_ILUT : COST_OF_LU;
}

factor_cost factoring_cost(const factoring *self, sinter_preconditioner which) {
    return self->verdict.total[cost_index(which)];
}

bool factoring_affords(const factoring *self, sinter_preconditioner which) {
    const factor_cost cost = self->verdict.largest[cost_index(which)];
    return meter_affords(&self->known.meter, cost.entries, cost.work);
}

/* A singular block says nothing of the whole matrix. */
int64_t factoring_singular_row(const factoring *self, uint64_t fingerprint) {
    const factor_verdict *verdict = &self->verdict;
    return verdict->is_singular && verdict->singular_for == fingerprint &&
                   factored_rows_are_whole(self->rows)
               ? verdict->singular_row
               : -1;
}

static sinter_status refuse_over_budget(const factoring *self, sinter_preconditioner which) {
    const char *title = which == SINTER_PRECONDITIONER_LU ? "complete LU" : "threshold ILU";
    const double entries = self->setup->max_factor_entries, work = self->setup->max_factor_work;
    if (!self->verdict.is_ordered || factoring_affords(self, which))
        return REFUSE(
            "%s outgrew its budget of %.3g entries and %.3g multiply-adds while %s. Raise "
            "max_factor_entries and max_factor_work, or name another preconditioner",
            title, entries, work, self->verdict.stage);
    const factor_cost cost = self->verdict.largest[cost_index(which)];
    return REFUSE("%s would take about %.3g entries and %.3g multiply-adds, but the budget is %.3g "
                  "and %.3g. Raise "
                  "max_factor_entries and max_factor_work, or name another preconditioner",
                  title, cost.entries, cost.work, entries, work);
}

sinter_status factoring_explain(const factoring *self, sinter_preconditioner which,
                                sinter_status status) {
    if (status != HALTED)
        return status;
    if (self->verdict.halted == HALT_STOPPED)
        return FAIL(SINTER_CALLBACK_ERROR,
                    "the progress callback returned %d, which stopped the %s",
                    self->verdict.progress_code, self->verdict.stage);
    if (self->verdict.halted == HALT_NO_AMD)
        return REFUSE("threshold ILU and complete LU need SuiteSparse's AMD, which this build of "
                      "Sinter lacks: "
                      "install libsuitesparse-dev and build again");
    return refuse_over_budget(self, which);
}
