#include "host/solvers/driver.h"

#include "device/solvers/formulas/check.h"
#include "host/graph/graph.h"
#include "host/ranks/group.h"
#include "host/solvers/report.h"

#include <stdio.h>

/* Beside the ladder there are multigrid and three factorizations, and a rung that was too slow may
   come again, once after the first and once after the others. Callbacks add less. */
_Static_assert(2 * MAX_RUNGS + 4 <= SINTER_MAX_ATTEMPTS, "the report has room for every attempt");

choice driver_first_choice(const driver *self) {
    static const char *const as_before = "it worked in an earlier solve";
    const linear_system *system = &self->system;
    const choice *worked = &self->worked, multigrid = upgrade_at_start(&self->upgrade, system);
    const ladder list = ladder_for(system);
    if (multigrid.why)
        return multigrid;
    if (worked->why && climb_can_repeat(&self->climb, system, worked))
        return choice_of(system, worked->method, worked->preconditioner, as_before);
    for (int rung = 1; rung < list.count && worked->why; ++rung)
        if (choices_are_akin(&list.rungs[rung], worked))
            return choice_of(system, worked->method, worked->preconditioner, as_before);
    const choice direct = climb_at_start(&self->climb, system);
    return direct.why ? direct : list.rungs[0];
}

bool driver_has_one_attempt(const driver *self) {
    const sinter_solver_setup *setup = &self->system.setup;
    return setup->method != SINTER_METHOD_AUTO &&
           setup->preconditioner != SINTER_PRECONDITIONER_AUTO && !self->system.run->ctx->ranks;
}

static bool can_keep_attempt(const driver *self, const choice *chosen) {
    const attempt *current = &self->current;
    return self->recordings > 0 || (current->work && choices_are_equal(&current->chosen, chosen) &&
                                    !preconditioner_is_outdated(current->m));
}

/* Weights that are no longer needed do no harm. */
static sinter_status check_recordings_serve(const driver *self, choice wanted) {
    wanted.weighs |= self->current.chosen.weighs;
    if (self->recordings == 0 || choices_are_equal(&self->current.chosen, &wanted))
        return SINTER_OK;
    return REFUSE(
        "the sizes of the system's rows have changed so much that it needs other steps than "
        "were recorded: destroy the graphs that hold this solver, or make a new solver");
}

/* Going on with less would make the result depend on the free memory. */
static sinter_status explain(const linear_system *system, sinter_preconditioner kind,
                             sinter_status status) {
    if (status != SINTER_OUT_OF_MEMORY || !system_is_open(system) || !preconditioner_title(kind))
        return system->factoring ? factoring_explain(system->factoring, kind, status) : status;
    char cause[1024];
    snprintf(cause, sizeof cause, "%s", sinter_last_error());
    return FAIL(status,
                "the automatic choice took up %s%s. Name Jacobi as the preconditioner%s to solve "
                "in less (%s)",
                preconditioner_title(kind),
                kind == SINTER_PRECONDITIONER_AMG
                    ? ", which needs about five times the matrix's memory"
                    : ", and lacks the memory",
                preconditioner_is_pivoted(kind) ? ", or lower max_factor_entries," : "", cause);
}

/* One attempt holds memory at a time. May be HALTED. */
static sinter_status take_up(driver *self, const choice *chosen) {
    TRY(check_recordings_serve(self, *chosen));
    const bool is_new = !can_keep_attempt(self, chosen);
    if (is_new) {
        attempt_release(&self->current);
        TRY(attempt_prepare(&self->current, &self->system, chosen));
    } else if (self->has_new_values) {
        TRY(preconditioner_refresh(self->current.m));
    }
    TRY(attempt_fit_stream(&self->current));
    if (driver_has_one_attempt(self) && (is_new || self->has_new_values))
        TRY(attempt_store_facts(&self->current, is_new));
    self->current.chosen.why = chosen->why;
    self->has_new_values = false;
    self->setup_seconds += self->current.m->setup_seconds;
    self->current.m->setup_seconds = 0;
    return SINTER_OK;
}

static sinter_status take_up_first(driver *self) {
    const linear_system *system = &self->system;
    TRY(explain(system, SINTER_PRECONDITIONER_LU, climb_prepare(&self->climb, system)));
    sinter_status status;
    choice first;
    do {
        first = driver_first_choice(self);
        status = take_up(self, &first);
    } while (climb_rules_out(&self->climb, system, &first, status));
    return explain(system, first.preconditioner, status);
}

/* The host's copy of the matrix lasts only through one call. */
static sinter_status end_call(driver *self, sinter_status status) {
    factoring *own = self->system.factoring;
    if (own) {
        analysis_unload(&own->known);
        own->options = NULL;
        self->setup_seconds += own->estimate_seconds;
        own->estimate_seconds = 0;
    }
    return status;
}

static sinter_status open_system(sinter_context *ctx, linear_system *system) {
    TRY(system_open(ctx, system));
    return system_take_work_vectors(system);
}

sinter_status driver_open(sinter_context *ctx, driver *self) {
    const int64_t mark = ranks_mark(ctx);
    const sinter_status status = open_system(ctx, &self->system);
    TRY(ranks_conclude(ctx, mark, status));
    TRY(status); /* which shows analysers that all succeed only if this rank did */
    TRY(system_survey(&self->system, true));
    return end_call(self, take_up_first(self));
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
    TRY(end_call(self, take_up_first(self)));
    return run->table->agree(run, SINTER_OK);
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

/* The first rung that is neither `current`, which may be NULL, nor in the report. With none, `why`
 * is NULL. */
static choice next_rung(const linear_system *system, const sinter_solve_report *report,
                        const choice *current) {
    const ladder list = ladder_for(system);
    for (int rung = 0; rung < list.count; ++rung)
        if (!was_tried(report, &list.rungs[rung]) &&
            !(current && choices_are_akin(&list.rungs[rung], current)))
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
    const int64_t rows = system->size.rows;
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

/* Whether any method could do better. None beats complete LU at rounding level, and on what looks
   semidefinite, MINRES's residual is the least there is. */
static bool may_go_on(const linear_system *system, const choice *chosen,
                      const krylov_control *control) {
    const krylov_findings *found = &control->found;
    /* With not even two digits gained, A may be singular, which complete LU would show. */
    const bool is_in_doubt = system_is_open(system) && found->best.scaled > 0.01;
    const bool is_at_its_best = check_is_at_rounding_level(control) &&
                                (control->facts.is_nonsingular ||
                                 (control->stop == KRYLOV_STAGNATION &&
                                  found->best.scaled > control->rules.tolerance && !is_in_doubt));
    const bool is_least =
        chosen->method == SINTER_MINRES && found->looks_singular && system_may_be_definite(system);
    return krylov_is_failure((krylov_stop)control->stop) &&
           found->iterations < control->rules.max_iterations && system->facts.is_finite &&
           krylov_is_finite(found->best.scaled) &&
           (control->stop == KRYLOV_TOO_SLOW || !(is_at_its_best || is_least));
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

/* The ladder's next rung, or a factorization, and takes it up. With none, `why` stays NULL. */
static sinter_status take_up_successor(driver *self, const sinter_solve_report *report,
                                       const choice *last, choice *next) {
    const linear_system *system = &self->system;
    const bool was_slow = report->attempts[report->attempt_count - 1].reason == SINTER_TOO_SLOW;
    sinter_status status;
    do {
        *next = next_rung(system, report, was_slow ? NULL : last);
        if (next->why && was_slow && choices_are_akin(next, last))
            next->why = "no factorization fits the budget";
        else if (next->why && next->method == last->method &&
                 last->preconditioner == SINTER_PRECONDITIONER_AMG)
            next->why = "multigrid did not help";
        status = climb_on(&self->climb, system, report, next);
        if (status != SINTER_OK) /* the estimate was for its sake */
            next->preconditioner = SINTER_PRECONDITIONER_LU;
        else if (next->why)
            status = take_up(self, next);
    } while (climb_rules_out(&self->climb, system, next, status));
    return status;
}

/* `next` may have been decided already. */
static sinter_status go_on(driver *self, const solve_call *call, krylov_control *control,
                           const sinter_solve_report *report, choice *next) {
    factoring *own = self->system.factoring;
    const choice last = self->current.chosen;
    if (own) {
        own->options = call->options;
        own->iterations = control->found.iterations;
        own->relative_residual = control->progress;
    }
    const sinter_status status = next->why ? take_up(self, next)
                                 : control->rules.is_fixed_count
                                     ? SINTER_OK
                                     : take_up_successor(self, report, &last, next);
    if (status != HALTED || !own || !factoring_was_stopped_by_monitor(own))
        return explain(&self->system, next->preconditioner, status);
    control->stop = KRYLOV_HALTED;
    next->why = NULL;
    return SINTER_OK;
}

static sinter_status run_attempt(driver *self, const solve_call *call, krylov_control *control,
                                 sinter_solve_report *report) {
    attempt *current = &self->current;
    patience limits = patience_for(&self->system, report, &current->chosen);
    limits = upgrade_patience(&self->upgrade, current, call->options, limits);
    limits = climb_patience(&self->climb, current, report, call->options,
                            upgrade_may_follow(&self->upgrade, current), limits);
    TRY(attempt_run(current, call, report->attempt_count == 0, limits, control));
    report_add_attempt(report, current, control);
    climb_note(&self->climb, &current->chosen, control);
    if (!control->rules.is_fixed_count)
        preconditioner_learn(current->m, control->found.iterations - control->began_at);
    return SINTER_OK;
}

static sinter_status run_attempts(driver *self, const solve_call *call, krylov_control *control,
                                  sinter_solve_report *report) {
    linear_system *system = &self->system;
    const choice *chosen = &self->current.chosen;
    TRY(take_up_first(self));
    for (bool may_probe = system_has_callbacks(system);; may_probe = false) {
        TRY(run_attempt(self, call, control, report));
        const bool goes_on = may_go_on(system, chosen, control);
        const bool is_best_possible = !goes_on && attempt_is_direct(&self->current);
        if ((control->stop == KRYLOV_CONVERGED || is_best_possible) && report->attempt_count > 1)
            self->worked = *chosen;
        choice next = upgrade_after(&self->upgrade, &self->current, control, goes_on);
        if (!goes_on || report->attempt_count == SINTER_MAX_ATTEMPTS)
            return SINTER_OK;
        if (may_probe)
            TRY(probe(system, call, control, chosen, &next));
        TRY(go_on(self, call, control, report, &next));
        if (!next.why)
            return SINTER_OK;
    }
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
    if (!self->current.work) /* its set-up was stopped */
        return context_wait(run->ctx);
    return run->table->load(run, self->current.work->state, &unused, sizeof unused); /* to wait */
}

static void finish_report(driver *self, const krylov_control *control,
                          sinter_solve_report *report) {
    report->setup_seconds = self->setup_seconds;
    self->setup_seconds = 0;
    climb_report(&self->climb, &self->system, report);
    report_finish(report, control);
}

sinter_status driver_solve(driver *self, const sinter_solve_options *options, bool history_on_host,
                           const sinter_tensor *b, const sinter_tensor *x,
                           sinter_solve_report *report, bool *has_missed) {
    executor *run = self->system.run;
    solve_call call = {.options = options, .b = b, .x = x};
    krylov_control control = {0};
    TRY(follow_matrix(self));
    TRY(run->table->defer(run, history_place(run, &self->history, history_on_host, &call)));
    self->upgrade.is_ruled_out = false;
    TRY(end_call(self, run_attempts(self, &call, &control, report)));
    if (control.skips_delivery)
        TRY(deliver_x(self, &call, &control));
    finish_report(self, &control, report);
    *has_missed = krylov_has_missed(&control);
    return run->table->agree(run, history_deliver(run, &call, control.found.iterations));
}

sinter_status driver_record(driver *self, const sinter_solve_options *options,
                            const sinter_tensor *b, const sinter_tensor *x) {
    executor *run = self->system.run;
    late_faults *faults = run->ctx->faults;
    solve_call call = {
        .options = options, .b = b, .x = x, .missed = faults ? &faults->missed_solver : NULL};
    const sinter_solve_report blank = SINTER_SOLVE_REPORT_INIT;
    run->table->reset(run);
    TRY(history_place(run, &self->history, false, &call));
    return attempt_record(&self->current, &call,
                          patience_for(&self->system, &blank, &self->current.chosen));
}

sinter_status driver_read_report(driver *self, sinter_solve_report *report, bool *has_missed) {
    executor *run = self->system.run;
    krylov_control control = {0};
    if (self->current.work)
        TRY(run->table->load(run, self->current.work->state, &control, sizeof control));
    if (!control.done || control.is_paused)
        return REFUSE("no solve of this solver has run to its end: launch the graph first");
    report_add_attempt(report, &self->current, &control);
    finish_report(self, &control, report);
    *has_missed = krylov_has_missed(&control);
    uintptr_t *missed = &run->ctx->faults->missed_solver;
    if (*has_missed && *missed == control.rules.mark) /* this report tells of it */
        *missed = 0;
    return SINTER_OK;
}
