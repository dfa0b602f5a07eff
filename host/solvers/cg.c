/* An iteration is three launches, which cg_control steers on the device:
     direction   x += alpha p;  p = M r + beta p
     product     q = A p;       <p,q>
     residual    r -= (rz / <p,q>) q;  N(r), <r, M r>, and the decision whether to go on
   The host reads results only when that loop ends: to recompute the residual, to restart from it,
   or to call the monitor. */
#include "host/solvers/cg.h"

#include "host/core/buffers.h"
#include "host/ops/fused.h"
#include "host/ops/transfer.h"
#include "reductions/builtin/builtin.h"

#include <float.h>

#define VECTORS(...) ((const sinter_tensor *[]){__VA_ARGS__})
#define SCALARS(...) ((sinter_scalar[]){__VA_ARGS__})

/* A restart helps if it leaves the true residual below this share of the best one so far. */
static const double HELPFUL_RESTART = 0.9;
enum { MAX_IDLE_RESTARTS = 3 };

static sinter_status run(const cg_solver *cg, const sinter_functor *functor,
                         const sinter_scalar *scalars, const sinter_tensor *const *vectors,
                         double *result) {
    return fused_run(cg->ctx, &(fused_call){functor, 1, scalars, vectors, result, NULL});
}

static sinter_status plan_step(const cg_solver *cg, const sinter_functor *functor,
                               const sinter_scalar *scalars, const sinter_tensor *const *vectors,
                               reduce_plan *plan) {
    TRY(fused_plan(cg->ctx, &(fused_call){functor, 1, scalars, vectors, NULL, NULL}, plan));
    plan->job.control = cg->control;
    return SINTER_OK;
}

static sinter_status enqueue_iteration(sinter_context *ctx, void *argument) {
    const cg_solver *cg = argument;
    TRY(ctx->backend->reduce(ctx, &cg->direction));
    TRY(ctx->backend->csr_multiply(ctx, &cg->product));
    return ctx->backend->reduce(ctx, &cg->residual);
}

static sinter_status plan_iteration(cg_solver *cg) {
    const sinter_tensor *x = &cg->vectors[CG_X], *r = &cg->vectors[CG_R], *p = &cg->vectors[CG_P];
    const sinter_tensor *q = &cg->vectors[CG_Q], *d = &cg->vectors[CG_INVERSE_DIAGONAL];
    cg_control *control = cg->control;
    const bool jacobi = cg->uses_jacobi;
    TRY(plan_step(cg, jacobi ? &functor_pcg_start : &functor_cg_start, NULL, VECTORS(r, p, d),
                  &cg->start));
    TRY(plan_step(cg, jacobi ? &functor_pcg_direction : &functor_cg_direction,
                  SCALARS(sinter_real_at(&control->alpha), sinter_real_at(&control->beta)),
                  VECTORS(r, p, x, d), &cg->direction));
    TRY(csr_plan_product(cg->ctx, cg->matrix, p, q, true, control->pq, &cg->product));
    TRY(plan_step(cg, jacobi ? &functor_pcg_residual : &functor_cg_residual,
                  SCALARS(sinter_div(sinter_real_at(&control->rz), sinter_real_at(control->pq))),
                  VECTORS(q, r, d), &cg->residual));
    cg->direction.job.io.skip = cg->product.io.skip = cg->residual.job.io.skip = &control->stop;
    cg->loop = (device_loop){.body = enqueue_iteration, .argument = cg, .stop = &control->stop};
    return cg->ctx->backend->loop_prepare(cg->ctx, &cg->loop);
}

sinter_status cg_prepare(cg_solver *cg, const sinter_csr *matrix, bool uses_jacobi) {
    sinter_context *ctx = cg->ctx = matrix->child.ctx;
    cg->matrix = matrix;
    cg->uses_jacobi = uses_jacobi;
    const int64_t rows = matrix->arrays.rows;
    for (int v = 0; v < (uses_jacobi ? CG_VECTORS : CG_INVERSE_DIAGONAL); ++v) {
        cg->vectors[v] = sinter_vector(NULL, matrix->dtype, rows);
        TRY(buffer_allocate(ctx, rows, sinter_dtype_size(matrix->dtype), &cg->vectors[v].data));
    }
    void *control;
    TRY(buffer_allocate(ctx, 1, sizeof(cg_control), &control));
    cg->control = control;
    if (uses_jacobi)
        TRY(csr_invert_diagonal(matrix, cg->vectors[CG_INVERSE_DIAGONAL].data));
    return ctx->backend->runs ? plan_iteration(cg) : SINTER_OK;
}

void cg_release(cg_solver *cg) {
    if (cg->loop.body)
        cg->ctx->backend->loop_forget(&cg->loop);
    for (int v = 0; v < CG_VECTORS; ++v)
        (void)buffer_free(cg->ctx, cg->vectors[v].data);
    (void)buffer_free(cg->ctx, cg->control);
}

/* r = b - A x, and its norm. */
static sinter_status recompute_residual(const cg_solver *cg, const sinter_tensor *b) {
    const sinter_tensor *r = &cg->vectors[CG_R];
    csr_product product;
    TRY(csr_plan_product(cg->ctx, cg->matrix, &cg->vectors[CG_X], r, false, NULL, &product));
    TRY(cg->ctx->backend->csr_multiply(cg->ctx, &product));
    TRY(run(cg, &functor_axpby, SCALARS(sinter_real(1), sinter_real(-1)), VECTORS(b, r), NULL));
    return run(cg, &functor_norm2, NULL, VECTORS(r), &cg->control->true_residual);
}

static sinter_status enqueue_first_residual(const cg_solver *cg, const sinter_tensor *b,
                                            const sinter_tensor *guess) {
    TRY(run(cg, &functor_norm2, NULL, VECTORS(b), &cg->control->b_norm));
    if (guess) {
        TRY(run(cg, &functor_assign, NULL, VECTORS(guess, &cg->vectors[CG_X]), NULL));
        return recompute_residual(cg, b);
    }
    TRY(run(cg, &functor_fill, SCALARS(sinter_real(0)), VECTORS(&cg->vectors[CG_X]), NULL));
    TRY(run(cg, &functor_assign, NULL, VECTORS(b, &cg->vectors[CG_R]), NULL));
    return run(cg, &functor_norm2, NULL, VECTORS(b), &cg->control->true_residual);
}

static int64_t next_pause(const sinter_solve_options *options, int64_t iterations) {
    const int64_t left = options->max_iterations - iterations;
    return options->monitor && options->monitor_every < left ? iterations + options->monitor_every
                                                             : options->max_iterations;
}

/* The caller's code runs on the caller's own device. */
static sinter_status ask_monitor(sinter_context *ctx, const sinter_solve_options *options,
                                 const cg_control *state, bool *stopped) {
    if (ctx->backend->leave)
        ctx->backend->leave(ctx);
    *stopped = options->monitor(options->monitor_user, state->iterations,
                                state->residual / state->b_norm) != 0;
    return ctx->backend->enter ? ctx->backend->enter(ctx) : SINTER_OK;
}

/* From a fresh start to the end of the recurrence, through the monitor's pauses. */
static sinter_status iterate(cg_solver *cg, const sinter_solve_options *options, cg_control *state,
                             bool *stopped) {
    sinter_context *ctx = cg->ctx;
    TRY(ctx->backend->reduce(ctx, &cg->start));
    for (;;) {
        TRY(ctx->backend->loop_run(ctx, &cg->loop));
        if (!options->monitor)
            return SINTER_OK;
        TRY(download_bytes(ctx, cg->control, state, sizeof *state));
        if (state->stop != CG_PAUSED || state->iterations >= options->max_iterations)
            return SINTER_OK;
        TRY(ask_monitor(ctx, options, state, stopped));
        if (*stopped)
            return SINTER_OK;
        state->stop = CG_RUNNING;
        state->pause_at = next_pause(options, state->iterations);
        TRY(upload_bytes(ctx, state, cg->control, sizeof *state));
    }
}

/* Brings x up to date, in the caller's vector too, and fetches its true residual. */
static sinter_status settle(const cg_solver *cg, const sinter_tensor *b, const sinter_tensor *x,
                            cg_control *state) {
    const sinter_tensor *own_x = &cg->vectors[CG_X];
    TRY(run(cg, &functor_axpy, SCALARS(sinter_real_at(&cg->control->alpha)),
            VECTORS(&cg->vectors[CG_P], own_x), NULL));
    TRY(recompute_residual(cg, b));
    TRY(run(cg, &functor_assign, NULL, VECTORS(own_x, x), NULL));
    return download_bytes(cg->ctx, cg->control, state, sizeof *state);
}

/* SINTER_STAGNATION here means that only the recurrence met the tolerance: a restart may help. */
static sinter_reason reason_of(const cg_control *state, const sinter_solve_options *options,
                               bool stopped) {
    if (!cg_is_finite(state->true_residual) || !cg_is_finite(state->b_norm))
        return SINTER_NOT_FINITE;
    if (state->true_residual <= state->threshold)
        return SINTER_CONVERGED;
    switch ((cg_stop)state->stop) {
    case CG_INDEFINITE:
        return SINTER_INDEFINITE;
    case CG_BREAKDOWN:
        return SINTER_BREAKDOWN;
    case CG_NOT_FINITE:
        return SINTER_NOT_FINITE;
    default:
        if (stopped)
            return SINTER_STOPPED;
        return state->iterations >= options->max_iterations ? SINTER_ITERATION_LIMIT
                                                            : SINTER_STAGNATION;
    }
}

sinter_status cg_solve(cg_solver *cg, const sinter_solve_options *options, const sinter_tensor *b,
                       const sinter_tensor *x, sinter_solve_report *report) {
    if (cg->uses_jacobi && !cg->matrix->owns_arrays) /* the caller may have changed the values */
        TRY(csr_invert_diagonal(cg->matrix, cg->vectors[CG_INVERSE_DIAGONAL].data));
    const bool is_single = x->dtype == SINTER_F32 || x->dtype == SINTER_C64;
    cg_control state = {.epsilon = is_single ? FLT_EPSILON : DBL_EPSILON,
                        .pause_at = next_pause(options, 0),
                        .tolerance = options->tolerance,
                        .absolute_tolerance = options->absolute_tolerance};
    TRY(upload_bytes(cg->ctx, &state, cg->control, sizeof state));
    TRY(enqueue_first_residual(cg, b, options->use_guess ? x : NULL));

    sinter_reason reason = SINTER_STAGNATION;
    double best = HUGE_VAL;
    for (int idle = 0; reason == SINTER_STAGNATION && idle < MAX_IDLE_RESTARTS;) {
        bool stopped = false;
        TRY(iterate(cg, options, &state, &stopped));
        TRY(settle(cg, b, x, &state));
        if (state.b_norm == 0) {
            *report = (sinter_solve_report){.size = report->size, .reason = SINTER_CONVERGED};
            TRY(run(cg, &functor_fill, SCALARS(sinter_real(0)), VECTORS(x), NULL));
            return download_bytes(cg->ctx, cg->control, &state, sizeof state); /* to wait */
        }
        reason = reason_of(&state, options, stopped);
        if (state.true_residual < HELPFUL_RESTART * best)
            best = state.true_residual;
        else
            ++idle;
    }
    *report = (sinter_solve_report){report->size, reason, state.iterations, state.true_residual,
                                    state.true_residual / state.b_norm};
    return SINTER_OK;
}
