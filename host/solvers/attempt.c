#include "host/solvers/attempt.h"

#include "host/graph/graph.h"
#include "host/ranks/counts.h"
#include "host/solvers/check.h"

/* ---- The program ---- */

static sinter_status start_method(const attempt *self) {
    const krylov_control *control = self->work->state;
    self->system->run->skip = &control->skips_start;
    return self->method->start(self->work);
}

static sinter_status iterate(void *argument) {
    const attempt *self = argument;
    return self->method->iterate(self->work);
}

/* Iterations past the end are skipped, which is cheap unless the vectors are long. Callbacks cannot
   be skipped, and a strong preconditioner takes far longer than a trip. */
static int iterations_in_a_trip(const attempt *self) {
    enum { LONG_VECTOR = 1 << 20 };
    const linear_system *system = self->system;
    if (preconditioner_title(self->chosen.preconditioner))
        return 1;
    return system_has_callbacks(system) || system->setup.rows > LONG_VECTOR ? 2 : 5;
}

static sinter_status iterate_and_check(void *argument) {
    attempt *self = argument;
    const linear_system *system = self->system;
    executor *run = system->run;
    krylov_control *control = self->work->state;
    bool submitted = false;
    if (self->method->iterate_at_once && !run->table->is_steered)
        TRY(self->method->iterate_at_once(self->work, &submitted));
    if (!submitted)
        TRY(run->table->loop(run, &control->stop, iterations_in_a_trip(self),
                             (step_list){iterate, self}));
    run->skip = &control->done;
    if (self->method->settle)
        TRY(self->method->settle(self->work));
    run->skip = &control->done;
    TRY(check_correct_x(system, control));
    TRY(check_x(system, control));
    return start_method(self);
}

static sinter_status run_loops(void *argument) {
    const attempt *self = argument;
    executor *run = self->system->run;
    const krylov_control *control = self->work->state;
    TRY(run->table->loop(run, &control->done, 1, (step_list){iterate_and_check, argument}));
    run->skip = NULL;
    return SINTER_OK;
}

/* ---- Its life ---- */

static bool weighs_rows(const attempt *self) {
    return self->chosen.weighs && !self->method->needs_hermitian;
}

static void forget_loops(attempt *self) {
    if (self->loops.graph)
        graph_free(self->loops.graph);
    self->loops = (program){0};
    self->processors = -1;
}

sinter_status attempt_fit_stream(attempt *self) {
    executor *run = self->system->run;
    if (self->loops.steps.submit && self->processors == run->ctx->processors)
        return SINTER_OK;
    forget_loops(self);
    self->loops = (program){{run_loops, self}, !system_is_recordable(self->system), NULL};
    TRY(run->table->prepare(run, &self->loops));
    self->processors = run->ctx->processors;
    return SINTER_OK;
}

static sinter_status prepare(attempt *self) {
    const linear_system *system = self->system;
    const sinter_solver_setup *setup = &system->setup;
    const choice *chosen = &self->chosen;
    const preconditioner_needs needs = {.is_hermitian = self->method->needs_hermitian,
                                        .is_definite = self->method->needs_definite_m,
                                        .weighs_rows = weighs_rows(self),
                                        .evens_out_rows = chosen->weighs && !weighs_rows(self),
                                        .gain_exponent = chosen->preconditioner_gain};
    void *work, *state, *first_state;
    TRY(preconditioner_create(chosen->preconditioner, system, needs, &self->m));
    TRY(pool_take_host(&self->memory, self->method->bytes, &work));
    TRY(pool_take_host(&self->memory, self->method->state_bytes, &first_state));
    TRY(pool_take_state(&self->memory, self->method->state_bytes, &state));
    self->work = work;
    *self->work =
        (krylov){.run = system->run,
                 .a = {setup->matrix, setup->apply, setup->apply_user, chosen->operator_gain,
                       .row_weights = weighs_rows(self) ? &system->weights : NULL},
                 .m = self->m,
                 .x = &system->correction,
                 .r = &system->r,
                 .q = &system->q,
                 .weights = &system->weights,
                 .weighs = chosen->weighs,
                 .restart = chosen->restart,
                 .memory = &self->memory,
                 .state = state,
                 .first_state = first_state};
    system->run->control = state;
    TRY(self->method->prepare(self->work));
    return attempt_fit_stream(self);
}

sinter_status attempt_prepare(attempt *self, const linear_system *system, const choice *chosen) {
    *self =
        (attempt){system, *chosen, method_of(chosen->method), .memory = pool_like(&system->memory)};
    executor *run = system->run;
    const int64_t mark = ranks_mark(run->ctx);
    sinter_status status = prepare(self);
    if (status != HALTED && ranks_mark(run->ctx) == mark) /* else all ranks know of it */
        status = run->table->agree(run, status);
    if (status != SINTER_OK)
        attempt_release(self);
    return status;
}

void attempt_release(attempt *self) {
    forget_loops(self);
    pool_release(&self->memory);
    preconditioner_destroy(self->m);
    *self = (attempt){0};
}

/* ---- A run ---- */

/* A vector passes through M and then A before any gain. This centres those sizes on 1, as far
   as their squares allow. */
static int level_for(const linear_system *system) {
    const csr_facts *facts = &system->facts;
    const int a = !system->setup.matrix || !facts->is_finite ? system->operator_exponent
                  : facts->least_scale > 1                   ? ilogb(facts->least_scale)
                  : facts->largest_scale < 1                 ? ilogb(facts->largest_scale)
                                                             : 0;
    const int m = system->preconditioner_exponent;
    const double middle = (fmax(0, fmax(a, m)) + fmin(0, fmin(a, m))) / 2;
    return -(int)fmax(-256, fmin(middle, 256));
}

static int64_t next_pause(const sinter_solve_options *options, int64_t iterations) {
    const int64_t every = options->monitor_every;
    return every > 0 && every < INT64_MAX - iterations ? iterations - iterations % every + every
                                                       : INT64_MAX;
}

/* Jacobi on a weak diagonal can make a tame matrix look singular, and so can a callback. */
static bool trusts_null_directions(const attempt *self) {
    return self->chosen.preconditioner == SINTER_PRECONDITIONER_NONE ||
           (self->chosen.preconditioner == SINTER_PRECONDITIONER_JACOBI &&
            (!self->system->facts.has_weak_entry || self->method->needs_definite_m));
}

bool attempt_is_direct(const attempt *self) {
    return self->chosen.preconditioner == SINTER_PRECONDITIONER_LU &&
           factored_rows_are_whole(self->system->factored);
}

static krylov_facts facts_for(const attempt *self) {
    const bool is_lu = attempt_is_direct(self);
    return (krylov_facts){.centre = self->system->centre,
                          .operator_norm = self->system->operator_norm,
                          .level = level_for(self->system),
                          .trusts_null_directions = trusts_null_directions(self),
                          .is_nonsingular = is_lu && self->m->factors.failed_pivots == 0,
                          .is_singular = is_lu && self->m->factors.failed_pivots > 0,
                          .is_unprobed = system_is_unprobed(self->system)};
}

static krylov_rules rules_for(const attempt *self, const solve_call *call, patience limits) {
    const linear_system *system = self->system;
    const sinter_solve_options *options = call->options;
    const bool has_matrix = system->setup.matrix != NULL;
    return (krylov_rules){
        .tolerance = options->tolerance,
        .absolute_tolerance = options->absolute_tolerance,
        .max_iterations = options->max_iterations,
        .history_capacity = call->history_capacity,
        .patience = limits.idle,
        .deadline = limits.deadline,
        .price = limits.price,
        .most_spent = limits.most_spent,
        .history = call->history,
        .missed = call->missed,
        .mark = (uintptr_t)system,
        .epsilon = system_epsilon(system),
        .allowance = has_matrix ? 2 * system_epsilon(system) : 0,
        .gain_exponent = self->chosen.operator_gain,
        .is_fixed_count = options->tolerance == 0 && options->absolute_tolerance == 0,
        .has_guess = options->use_guess != 0,
        .has_monitor = options->monitor_every > 0,
        .weighs = self->chosen.weighs,
        .weighs_rows = weighs_rows(self),
        .has_cycles = self->method->has_cycles,
        .always_improves = self->method->always_improves && system_suits_cg(system),
        .b = address_of(call->b),
        .b_copy = address_of(has_matrix ? &system->q : &system->correction)};
}

/* `before` is how the last attempt ended, or zeros. */
static void fill_first_state(const attempt *self, const solve_call *call, patience limits,
                             const krylov_control *before) {
    krylov_control *first = self->work->first_state;
    *first = (krylov_control){.facts = facts_for(self),
                              .stop = KRYLOV_UNSTARTED,
                              .skips_start = true,
                              .skips_delivery = true,
                              .rules = rules_for(self, call, limits),
                              .found = before->found};
    first->facts.is_singular |= before->facts.is_singular;
    first->rules.pause_at = next_pause(call->options, before->found.iterations);
}

/* Its bytes from `begin` to `end`. */
static sinter_status store_first_state(const attempt *self, size_t begin, size_t end) {
    executor *run = self->system->run;
    return run->table->store(run, (const char *)self->work->first_state + begin,
                             (char *)self->work->state + begin, end - begin);
}

static sinter_status check_the_start(const attempt *self, const solve_call *call, bool is_first) {
    const linear_system *system = self->system;
    krylov_control *control = self->work->state;
    if (is_first)
        TRY(check_b(system, control, call->b));
    if (!is_first || call->options->use_guess) {
        system->run->skip = &control->done;
        TRY(step_assign(system->run, is_first ? call->x : &system->best, &system->x));
        TRY(check_x(system, control));
    }
    return start_method(self);
}

/* The caller's code runs on the caller's own device. */
static sinter_status ask_monitor(sinter_context *ctx, const sinter_solve_options *options,
                                 const krylov_control *control, bool *halts) {
    if (ctx->backend->leave)
        ctx->backend->leave(ctx);
    ++ctx->callback_depth;
    *halts = options->monitor(options->monitor_user, control->found.iterations, control->progress);
    --ctx->callback_depth;
    return ctx->backend->enter ? ctx->backend->enter(ctx) : SINTER_OK;
}

/* The solve halts if any rank's monitor says so. */
static sinter_status end_pause(const attempt *self, const sinter_solve_options *options,
                               krylov_control *control) {
    executor *run = self->system->run;
    bool halts = false;
    if (options->monitor)
        TRY(run->table->defer(run, ask_monitor(run->ctx, options, control, &halts)));
    int64_t halting_ranks = halts;
    TRY(ranks_add(run->ctx->ranks, 1, &halting_ranks));
    halts = halting_ranks > 0;
    if (halts || control->stop == KRYLOV_PAUSED)
        control->stop = halts ? KRYLOV_HALTED : KRYLOV_RUNNING;
    control->done = control->is_paused = false;
    control->rules.pause_at = next_pause(options, control->found.iterations);
    return run->table->store(run, control, self->work->state, sizeof *control);
}

sinter_status attempt_run(attempt *self, const solve_call *call, bool is_first, patience limits,
                          krylov_control *control) {
    executor *run = self->system->run;
    const krylov_control *state = self->work->state;
    fill_first_state(self, call, limits, is_first ? &(krylov_control){0} : control);
    TRY(store_first_state(self, 0, self->method->state_bytes));
    TRY(check_the_start(self, call, is_first));
    for (;;) {
        TRY(run->table->launch(run, &self->loops));
        run->skip = &state->skips_delivery;
        TRY(step_assign(run, &self->system->best, call->x));
        run->skip = NULL;
        TRY(run->table->load(run, state, control, sizeof *control));
        if (!control->is_paused)
            return SINTER_OK;
        TRY(end_pause(self, call->options, control));
    }
}

/* ---- A recorded run ---- */

sinter_status attempt_store_facts(const attempt *self, bool is_new) {
    krylov_control *first = self->work->first_state;
    first->facts = facts_for(self);
    return store_first_state(self, 0, is_new ? sizeof *first : sizeof first->facts);
}

sinter_status attempt_record(attempt *self, const solve_call *call, patience limits) {
    executor *run = self->system->run;
    const krylov_control *state = self->work->state;
    fill_first_state(self, call, limits, &(krylov_control){0});
    TRY(store_first_state(self, sizeof(krylov_facts), self->method->state_bytes));
    TRY(system_reweigh(self->system, sinter_real_at(&state->facts.centre)));
    TRY(check_the_start(self, call, true));
    TRY(run->ctx->recording
            ? run_loops(self)
            : run->ctx->operations->graph_splice(run->ctx, &self->loops.graph->nodes));
    run->skip = NULL;
    return step_assign(run, &self->system->best, call->x);
}
