#include "host/solvers/driver.h"

#include "device/solvers/formulas/check.h"
#include "host/ranks/group.h"
#include "host/solvers/report.h"

/* A probe can add one try of the first choice, and change the ladder once. Without callbacks,
   multigrid and the way back from it add as many. */
_Static_assert(MAX_RUNGS + 2 <= SINTER_MAX_ATTEMPTS, "the report has room for every attempt");

choice driver_first_choice(const driver *self) {
    const ladder list = ladder_for(&self->system);
    const choice multigrid = upgrade_at_start(&self->upgrade, &self->system);
    if (multigrid.why)
        return multigrid;
    for (int rung = 1; rung < list.count && self->worked.why; ++rung)
        if (choices_are_akin(&list.rungs[rung], &self->worked)) {
            choice again = list.rungs[rung];
            again.why = "it worked in an earlier solve";
            return again;
        }
    return list.rungs[0];
}

static bool can_keep_attempt(const driver *self, const choice *chosen) {
    const executor *run = self->system.run;
    const attempt *current = &self->current;
    return current->work && choices_are_equal(&current->chosen, chosen) &&
           (run->table->is_steered || current->processors == run->ctx->processors) &&
           !preconditioner_is_outdated(current->m);
}

/* One attempt holds memory at a time. */
static sinter_status take_up(driver *self, const choice *chosen) {
    if (!can_keep_attempt(self, chosen)) {
        attempt_release(&self->current);
        TRY(upgrade_explain(attempt_prepare(&self->current, &self->system, chosen), &self->system,
                            chosen));
    } else if (self->has_new_values) {
        TRY(preconditioner_refresh(self->current.m));
    }
    self->current.chosen.why = chosen->why;
    self->has_new_values = false;
    self->setup_seconds += self->current.m->setup_seconds;
    self->current.m->setup_seconds = 0;
    return SINTER_OK;
}

static sinter_status take_up_first(driver *self) {
    const choice first = driver_first_choice(self);
    return take_up(self, &first);
}

static sinter_status open_system(sinter_context *ctx, linear_system *system) {
    TRY(system_open(ctx, system));
    return system_take_work_vectors(system);
}

sinter_status driver_open(sinter_context *ctx, driver *self) {
    TRY(ranks_agree_on(ctx, open_system(ctx, &self->system)));
    TRY(system_survey(&self->system, true));
    return take_up_first(self);
}

static sinter_status follow_matrix(driver *self) {
    executor *run = self->system.run;
    run->table->reset(run);
    if (!system_may_change(&self->system))
        return SINTER_OK;
    self->has_new_values = true;
    return system_survey(&self->system, false);
}

sinter_status driver_refresh(driver *self) {
    executor *run = self->system.run;
    TRY(follow_matrix(self));
    return run->table->agree(run, take_up_first(self));
}

void driver_close(driver *self) {
    attempt_release(&self->current);
    history_release(self->system.run, &self->history);
    system_close(&self->system);
}

static bool was_tried(const sinter_solve_report *report, const choice *chosen) {
    for (int a = 0; a < report->attempt_count; ++a)
        if (report->attempts[a].reason != SINTER_TOO_SLOW &&
            report->attempts[a].method == chosen->method &&
            report->attempts[a].preconditioner == chosen->preconditioner)
            return true;
    return false;
}

/* The first rung that is neither `current` nor in the report. With none, `why` is NULL. */
static choice next_rung(const linear_system *system, const sinter_solve_report *report,
                        const choice *current) {
    const ladder list = ladder_for(system);
    for (int rung = 0; rung < list.count; ++rung)
        if (!was_tried(report, &list.rungs[rung]) && !choices_are_akin(&list.rungs[rung], current))
            return list.rungs[rung];
    return (choice){0};
}

/* A method that has a successor must halve the residual now and then. On a grid, information needs
   about as many iterations to cross as there are points along a side. With Hermitian A and M, only
   rounding keeps CG and MINRES from being the best there is, so they get far longer. None runs
   for long where a GMRES with a whole basis would soon be done. */
static patience patience_for(const linear_system *system, const sinter_solve_report *report,
                             const choice *chosen) {
    const krylov_method *method = method_of(chosen->method);
    const choice next = next_rung(system, report, chosen);
    const int64_t rows = system->all_rows;
    const bool is_sound = method->needs_hermitian && !system_is_unprobed(system);
    if (method->needs_hermitian && !system->is_hermitian) /* it was named, and may get nowhere */
        return (patience){100 + 2 * rows, INT64_MAX, 0, 0};
    if (!next.why || (is_sound && method->always_improves))
        return (patience){INT64_MAX, INT64_MAX, 0, 0};
    const bool next_is_nearly_direct = !method->has_cycles && 2 * (int64_t)next.restart >= rows;
    return (patience){100 + (is_sound ? 2 * rows : 4 * (int64_t)sqrt((double)rows)),
                      next_is_nearly_direct ? report->iterations + 100 + 3 * rows : INT64_MAX, 0,
                      0};
}

/* Whether any method could do better. On what looks semidefinite, MINRES's residual is the least
   there is. */
static bool may_go_on(const linear_system *system, const choice *chosen,
                      const krylov_control *control) {
    const krylov_findings *found = &control->found;
    return krylov_is_failure((krylov_stop)control->stop) &&
           found->iterations < control->rules.max_iterations && system->facts.is_finite &&
           krylov_is_finite(found->best.scaled) &&
           !(control->stop == KRYLOV_STAGNATION && check_is_at_rounding_level(control) &&
             found->best.scaled > control->rules.tolerance) &&
           !(chosen->method == SINTER_MINRES && found->looks_singular &&
             system_may_be_definite(system));
}

/* The callbacks may be in other units than was assumed, an operator's rounding level is unknown
   without its norm, and CG may only have been slow. `again` is the same choice if what the probe
   finds gives it a new chance. */
static sinter_status probe(linear_system *system, const solve_call *call,
                           const krylov_control *control, const choice *chosen, choice *again) {
    const double norm_before = system->operator_norm;
    const bool was_probed = system->is_probed;
    TRY(system_probe(system, call->b));
    const bool was_misjudged = control->stop >= KRYLOV_DIVERGED &&
                               (!was_probed || system->operator_norm > 2 * norm_before);
    const ladder list = ladder_for(system);
    for (int rung = 0; rung < list.count; ++rung)
        if (choices_are_akin(&list.rungs[rung], chosen) &&
            (!choices_are_equal(&list.rungs[rung], chosen) || was_misjudged)) {
            *again = list.rungs[rung];
            again->why = "a probe of the callbacks gave it a new chance";
        }
    return SINTER_OK;
}

static sinter_status run_attempts(driver *self, const solve_call *call, krylov_control *control,
                                  sinter_solve_report *report) {
    linear_system *system = &self->system;
    bool may_probe = system_has_callbacks(system);
    for (choice chosen = driver_first_choice(self), next; chosen.why; chosen = next) {
        TRY(take_up(self, &chosen));
        const patience limits = upgrade_patience(&self->upgrade, &self->current, call->options,
                                                 patience_for(system, report, &chosen));
        TRY(attempt_run(&self->current, call, report->attempt_count == 0, limits, control));
        report_add_attempt(report, &self->current, control);
        if (!control->rules.is_fixed_count)
            preconditioner_learn(self->current.m, control->found.iterations - control->began_at);
        if (control->stop == KRYLOV_CONVERGED && report->attempt_count > 1)
            self->worked = chosen;
        const bool goes_on = may_go_on(system, &chosen, control);
        next = upgrade_after(&self->upgrade, &self->current, control, goes_on);
        if (!goes_on)
            break;
        if (may_probe)
            TRY(probe(system, call, control, &chosen, &next));
        may_probe = false;
        if (!next.why && !control->rules.is_fixed_count)
            next = next_rung(system, report, &chosen);
        if (next.why && next.method == chosen.method &&
            chosen.preconditioner == SINTER_PRECONDITIONER_AMG &&
            next.preconditioner == SINTER_PRECONDITIONER_JACOBI)
            next.why = "multigrid did not help";
    }
    return SINTER_OK;
}

/* What the last attempt has left to the host. */
static sinter_status deliver_x(driver *self, const solve_call *call, krylov_control *control) {
    linear_system *system = &self->system;
    executor *run = system->run;
    int unused;
    if (control->offers_last)
        TRY(system_probe(system, call->b));
    const bool takes_last = control->offers_last && system_suits_cg(system);
    if (takes_last)
        control->found.best = control->last;
    TRY(step_assign(run, takes_last ? &system->x : &system->best, call->x));
    return run->table->load(run, self->current.work->state, &unused, sizeof unused); /* to wait */
}

sinter_status driver_solve(driver *self, const sinter_solve_options *options, bool history_on_host,
                           const sinter_tensor *b, const sinter_tensor *x,
                           sinter_solve_report *report) {
    executor *run = self->system.run;
    solve_call call = {.options = options, .b = b, .x = x};
    krylov_control control = {0};
    TRY(follow_matrix(self));
    TRY(run->table->defer(run, history_place(run, &self->history, history_on_host, &call)));
    self->upgrade.is_ruled_out = false;
    TRY(run_attempts(self, &call, &control, report));
    report->setup_seconds = self->setup_seconds;
    self->setup_seconds = 0;
    if (control.skips_delivery)
        TRY(deliver_x(self, &call, &control));
    report_finish(report, &control);
    return run->table->agree(run, history_deliver(run, &call, control.found.iterations));
}
