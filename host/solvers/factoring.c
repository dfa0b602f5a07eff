#include "host/solvers/factoring.h"

#include "host/sparse/csr.h"

/* The caller's code runs on the caller's own device. */
static int tell_the_caller(void *user, const char *stage, double fraction) {
    factoring *self = user;
    sinter_context *ctx = self->known.ctx;
    const sinter_solver_setup *setup = self->setup;
    const sinter_solve_options *options = self->options;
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

void factoring_open(sinter_context *ctx, const sinter_solver_setup *setup, factoring *self) {
    self->setup = setup;
    self->known.ctx = ctx;
    self->known.matrix = &setup->matrix->arrays;
    self->known.meter = (work_meter){setup->max_factor_entries, setup->max_factor_work,
                                     .hear = tell_the_caller, self};
}

void factoring_close(factoring *self) {
    analysis_unload(&self->known);
    analysis_forget_ordering(&self->known);
}

factor_cost factoring_cost(const factoring *self, sinter_preconditioner which) {
    const drop_rule rule = factoring_drop_rule(self);
    return analysis_cost(&self->known, which == SINTER_PRECONDITIONER_ILUT ? &rule : NULL);
}

bool factoring_affords(const factoring *self, sinter_preconditioner which) {
    const factor_cost cost = factoring_cost(self, which);
    return meter_affords(&self->known.meter, cost.entries, cost.work);
}

int64_t factoring_singular_row(const factoring *self, uint64_t fingerprint) {
    return self->known.is_ordered && self->known.fingerprint == fingerprint
               ? self->known.match.singular_row
               : -1;
}

static sinter_status refuse_over_budget(const factoring *self, sinter_preconditioner which) {
    const char *title = which == SINTER_PRECONDITIONER_LU ? "complete LU" : "threshold ILU";
    const double entries = self->setup->max_factor_entries, work = self->setup->max_factor_work;
    if (!self->known.is_ordered || factoring_affords(self, which))
        return REFUSE(
            "%s outgrew its budget of %.3g entries and %.3g multiply-adds while %s. Raise "
            "max_factor_entries and max_factor_work, or name another preconditioner",
            title, entries, work, self->known.meter.stage);
    const factor_cost cost = factoring_cost(self, which);
    return REFUSE("%s would take about %.3g entries and %.3g multiply-adds, but the budget is %.3g "
                  "and %.3g. Raise "
                  "max_factor_entries and max_factor_work, or name another preconditioner",
                  title, cost.entries, cost.work, entries, work);
}

sinter_status factoring_explain(const factoring *self, sinter_preconditioner which,
                                sinter_status status) {
    if (status != HALTED)
        return status;
    TRY(self->entry_status);
    if (self->known.meter.halted == HALT_STOPPED)
        return FAIL(SINTER_CALLBACK_ERROR,
                    "the progress callback returned %d, which stopped the %s", self->progress_code,
                    self->known.meter.stage);
    if (self->known.meter.halted == HALT_NO_AMD)
        return REFUSE("threshold ILU and complete LU need SuiteSparse's AMD, which this build of "
                      "Sinter lacks: "
                      "install libsuitesparse-dev and build again");
    return refuse_over_budget(self, which);
}
