/* Records a method's whole solve, restarts included, and launches it. The host comes back only at
   the end, or for the monitor. On ranks the host runs the same steps itself. */
#include "host/solvers/krylov.h"

#include "host/core/buffers.h"
#include "host/graph/graph.h"
#include "host/ops/transfer.h"
#include "host/solvers/steering.h"
#include "reductions/counts.h"

#include <float.h>
#include <stdlib.h>

_Static_assert(sizeof(krylov_control) <= sizeof(((short_store *)0)->words), "one store sets it");

/* A trip of a GPU's loop costs about two launches, so it holds several iterations. Those past the
   end are skipped, which is cheap unless the vectors are long. Callbacks cannot be skipped. */
static int iterations_in_a_trip(const krylov *solver) {
    enum { LONG_VECTOR = 1 << 20 };
    if (!context_is_gpu(solver->ctx) || solver->graph->is_paced)
        return 1;
    const bool calls_back = solver->setup.apply || solver->setup.precondition;
    return calls_back || solver->setup.rows > LONG_VECTOR ? 2 : 5;
}

static sinter_status record_inner_loop(krylov *solver) {
    bool submitted = false;
    if (solver->method->iterate_at_once)
        TRY(solver->method->iterate_at_once(solver, &submitted));
    if (submitted)
        return SINTER_OK;
    solver->skip = &solver->control->stop;
    TRY(graph_open_loop(solver->graph, &(loop_test){.stop = solver->skip}));
    for (int i = 0; i < iterations_in_a_trip(solver); ++i)
        TRY(solver->method->iterate(solver));
    graph_close_loop(solver->graph);
    return SINTER_OK;
}

/* r = b - A x, from which the method ends or starts. */
static sinter_status start_from_x(const krylov *solver, bool x_is_zero) {
    krylov_control *control = solver->control;
    TRY(krylov_copy(solver, &control->b, &control->r));
    if (!x_is_zero)
        TRY(krylov_subtract_product(solver));
    TRY(krylov_reduce(solver, &functor_norm2, VECTORS(&solver->r), &control->true_residual));
    return solver->method->start(solver);
}

static sinter_status end_or_restart(krylov *solver) {
    solver->skip = &solver->control->done;
    if (solver->method->settle)
        TRY(solver->method->settle(solver));
    return start_from_x(solver, false);
}

static sinter_status steer_loops(krylov *solver) {
    while (!solver->control->done) {
        solver->skip = &solver->control->stop;
        while (!solver->control->stop)
            TRY(solver->method->iterate(solver));
        TRY(end_or_restart(solver));
    }
    solver->skip = NULL;
    return SINTER_OK;
}

static sinter_status record_solve(krylov *solver) {
    const sinter_solver_setup *setup = &solver->setup;
    TRY(graph_begin(solver->ctx, "solve", true));
    solver->graph = solver->ctx->recording;
    if ((setup->apply || setup->precondition) && !setup->callbacks_are_recordable)
        solver->graph->is_paced = true;
    TRY(graph_open_loop(solver->graph, &(loop_test){.stop = &solver->control->done}));
    TRY(record_inner_loop(solver));
    TRY(end_or_restart(solver));
    graph_close_loop(solver->graph);
    solver->skip = NULL;
    return graph_end(solver->ctx);
}

sinter_status krylov_prepare(krylov *solver) {
    void *control;
    if (solver->ctx->ranks)
        TRY(steering_open(solver));
    TRY(krylov_take_state(solver, 1, sizeof(krylov_control), &control));
    solver->control = control;
    TRY(krylov_take_vector(solver, &solver->x));
    TRY(krylov_take_vector(solver, &solver->r));
    TRY(krylov_take_vector(solver, &solver->q));
    if (solver->setup.preconditioner == SINTER_PRECONDITIONER_JACOBI) {
        TRY(krylov_take_vector(solver, &solver->inverse_diagonal));
        TRY(csr_invert_diagonal(solver->setup.matrix, solver->inverse_diagonal.data));
    }
    const bool is_single = solver->setup.dtype == SINTER_F32 || solver->setup.dtype == SINTER_C64;
    solver->first_state.stop = KRYLOV_UNSTARTED;
    solver->first_state.epsilon = is_single ? FLT_EPSILON : DBL_EPSILON;
    solver->first_state.best_residual = HUGE_VAL;
    solver->first_state.r = (vector_address){solver->r.data, 1};
    TRY(solver->method->prepare(solver));
    return solver->steering ? steering_failure(solver) : record_solve(solver);
}

void krylov_release(krylov *solver) {
    if (solver->graph)
        graph_free(solver->graph);
    void *const buffers[] = {solver->x.data, solver->r.data, solver->q.data,
                             solver->inverse_diagonal.data, solver->basis_memory};
    for (size_t b = 0; b < sizeof buffers / sizeof *buffers; ++b)
        (void)buffer_free(solver->ctx, buffers[b]);
    for (int v = 0; v < MAX_METHOD_VECTORS; ++v)
        (void)buffer_free(solver->ctx, solver->own[v].data);
    krylov_free_state(solver, solver->control);
    krylov_free_state(solver, solver->small_memory);
    krylov_free_state(solver, solver->history);
    free(solver->basis);
    if (solver->steering)
        steering_close(solver);
}

static sinter_status store_control(const krylov *solver, const krylov_control *state) {
    if (!solver->steering)
        return store_words(solver->ctx, state, solver->control, sizeof *state);
    *solver->control = *state;
    return SINTER_OK;
}

/* Waits for all that was submitted. */
static sinter_status load_control(const krylov *solver, krylov_control *state) {
    if (!solver->steering)
        return download_bytes(solver->ctx, solver->control, state, sizeof *state);
    *state = *solver->control;
    return context_is_gpu(solver->ctx) ? steering_defer(solver, context_wait(solver->ctx))
                                       : SINTER_OK;
}

static int64_t next_pause(const sinter_solve_options *options, int64_t iterations) {
    return options->monitor_every > 0 && options->monitor_every < INT64_MAX - iterations
               ? iterations + options->monitor_every
               : INT64_MAX;
}

/* A history that the finish hooks cannot reach goes to a buffer, which later solves reuse. */
static sinter_status place_history(krylov *solver, const sinter_solve_options *options,
                                   bool on_host, krylov_control *state) {
    if (!options->history)
        return SINTER_OK;
    const int64_t capacity = options->history_capacity <= options->max_iterations
                                 ? options->history_capacity
                                 : options->max_iterations + 1;
    const bool is_in_reach = !context_is_gpu(solver->ctx) || on_host == (solver->steering != NULL);
    if (!is_in_reach && capacity > solver->history_capacity) {
        void *grown;
        TRY(krylov_take_state(solver, capacity, sizeof(double), &grown));
        krylov_free_state(solver, solver->history);
        solver->history = grown;
        solver->history_capacity = capacity;
    }
    state->history = is_in_reach ? options->history : solver->history;
    state->history_capacity = capacity;
    return SINTER_OK;
}

static sinter_status deliver_history(const krylov *solver, const krylov_control *state,
                                     double *history) {
    const int64_t recorded = least_of(state->iterations + 1, state->history_capacity);
    const size_t bytes = (size_t)recorded * sizeof *history;
    if (state->history == history)
        return SINTER_OK;
    return solver->steering ? upload_bytes(solver->ctx, state->history, history, bytes)
                            : download_bytes(solver->ctx, state->history, history, bytes);
}

/* The caller's code runs on the caller's own device. */
static sinter_status ask_monitor(sinter_context *ctx, const sinter_solve_options *options,
                                 const krylov_control *state, bool *halts) {
    if (ctx->backend->leave)
        ctx->backend->leave(ctx);
    ++ctx->callback_depth;
    *halts =
        options->monitor(options->monitor_user, state->iterations, state->residual / state->b_norm);
    --ctx->callback_depth;
    return ctx->backend->enter ? ctx->backend->enter(ctx) : SINTER_OK;
}

/* The solve halts if any rank's monitor says so. */
static sinter_status end_pause(const krylov *solver, const sinter_solve_options *options,
                               krylov_control *state) {
    rank_group *ranks = solver->ctx->ranks;
    bool halts = false;
    if (options->monitor)
        TRY(steering_defer(solver, ask_monitor(solver->ctx, options, state, &halts)));
    if (ranks) {
        TRY(gather_record(ranks, steering_failure(solver), "monitor", 0, halts));
        halts = count_before(&ranks->own, ranks->hooks.count) > 0;
    }
    state->stop = halts ? KRYLOV_HALTED : KRYLOV_RUNNING;
    state->done = false;
    state->pause_at = next_pause(options, state->iterations);
    return store_control(solver, state);
}

static sinter_status run_to_the_end(krylov *solver, const sinter_solve_options *options,
                                    krylov_control *state) {
    for (;;) {
        TRY(solver->steering ? steer_loops(solver) : graph_launch(solver->graph));
        if (options->monitor_every == 0)
            return SINTER_OK;
        TRY(load_control(solver, state));
        if (state->stop != KRYLOV_PAUSED)
            return SINTER_OK;
        TRY(end_pause(solver, options, state));
    }
}

static void fill_report(const krylov_control *state, sinter_solve_report *report) {
    static const sinter_reason reasons[] = {[KRYLOV_ITERATION_LIMIT] = SINTER_ITERATION_LIMIT,
                                            [KRYLOV_HALTED] = SINTER_STOPPED,
                                            [KRYLOV_INDEFINITE] = SINTER_INDEFINITE,
                                            [KRYLOV_BREAKDOWN] = SINTER_BREAKDOWN,
                                            [KRYLOV_NOT_FINITE] = SINTER_NOT_FINITE,
                                            [KRYLOV_STAGNATION] = SINTER_STAGNATION,
                                            [KRYLOV_CONVERGED] = SINTER_CONVERGED};
    const bool is_zero = state->b_norm == 0;
    *report = (sinter_solve_report){report->size, reasons[state->stop], state->iterations,
                                    is_zero ? 0 : state->true_residual,
                                    is_zero ? 0 : state->true_residual / state->b_norm};
}

sinter_status krylov_solve(krylov *solver, const sinter_solve_options *options,
                           bool history_on_host, const sinter_tensor *b, const sinter_tensor *x,
                           sinter_solve_report *report) {
    solver->skip = NULL; /* a solve that failed may have left it set */
    if (solver->steering)
        steering_begin_solve(solver->steering);
    if (solver->inverse_diagonal.data &&
        !solver->setup.matrix->owns_arrays) /* its values may change */
        TRY(steering_defer(
            solver, csr_invert_diagonal(solver->setup.matrix, solver->inverse_diagonal.data)));
    krylov_control state = solver->first_state;
    state.tolerance = options->tolerance;
    state.absolute_tolerance = options->absolute_tolerance;
    state.max_iterations = options->max_iterations;
    state.pause_at = next_pause(options, 0);
    state.b = address_of(b);
    TRY(steering_defer(solver, place_history(solver, options, history_on_host, &state)));
    TRY(store_control(solver, &state));

    TRY(krylov_reduce(solver, &functor_norm2, VECTORS(b), &solver->control->b_norm));
    TRY(options->use_guess
            ? krylov_run(solver, &functor_assign, NULL, VECTORS(x, &solver->x))
            : krylov_run(solver, &functor_fill, SCALARS(sinter_real(0)), VECTORS(&solver->x)));
    TRY(start_from_x(solver, !options->use_guess));
    TRY(run_to_the_end(solver, options, &state));
    TRY(krylov_run(solver, &functor_assign, NULL, VECTORS(&solver->x, x)));
    TRY(load_control(solver, &state));

    if (state.b_norm == 0 && options->use_guess) {
        TRY(krylov_run(solver, &functor_fill, SCALARS(sinter_real(0)), VECTORS(x)));
        TRY(load_control(solver, &state)); /* to wait */
    }
    TRY(steering_defer(solver, deliver_history(solver, &state, options->history)));
    TRY(ranks_agree(solver->ctx, steering_failure(solver)));
    fill_report(&state, report);
    return SINTER_OK;
}
