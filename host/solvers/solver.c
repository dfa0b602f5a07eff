/* The public face of the solvers: validation, and the solver object's life. */
#include "host/solvers/cg.h"

#include <inttypes.h>
#include <stdlib.h>

struct sinter_solver {
    context_child child;
    sinter_csr *matrix;
    cg_solver cg;
};

const char *sinter_reason_name(sinter_reason reason) {
    static const char *const names[] = {
        [SINTER_CONVERGED] = "converged",   [SINTER_ITERATION_LIMIT] = "iteration_limit",
        [SINTER_STAGNATION] = "stagnation", [SINTER_BREAKDOWN] = "breakdown",
        [SINTER_INDEFINITE] = "indefinite", [SINTER_NOT_FINITE] = "not_finite",
        [SINTER_STOPPED] = "stopped"};
    return (size_t)reason < sizeof names / sizeof *names ? names[reason] : "unknown";
}

static void destroy(context_child *child) {
    sinter_solver *solver = (sinter_solver *)child;
    cg_release(&solver->cg);
    csr_release(solver->matrix);
    LIST_REMOVE(child, link);
    free(solver);
}

static sinter_status check_setup(const sinter_context *ctx, const sinter_solver_setup *setup) {
    TRY(check_sized_struct("setup", setup, sizeof *setup, "SINTER_SOLVER_SETUP_INIT"));
    TRY(csr_check_handle(ctx, "setup->matrix", setup->matrix));
    const csr_view *a = &setup->matrix->arrays;
    if (a->rows != a->cols)
        return REFUSE("the matrix is %" PRId64 " x %" PRId64 ", but must be square", a->rows,
                      a->cols);
    if (setup->method != SINTER_CG)
        return REFUSE("setup->method is %d, which is no method", (int)setup->method);
    if (setup->preconditioner != SINTER_PRECONDITIONER_NONE &&
        setup->preconditioner != SINTER_PRECONDITIONER_JACOBI)
        return REFUSE("setup->preconditioner is %d, which is no preconditioner",
                      (int)setup->preconditioner);
    return SINTER_OK;
}

static sinter_status create(sinter_context *ctx, const sinter_solver_setup *setup,
                            sinter_solver **out) {
    TRY(check_setup(ctx, setup));
    if (!out)
        return REFUSE("solver is NULL");
    sinter_solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return FAIL(SINTER_OUT_OF_MEMORY, "out of host memory");
    context_adopt(ctx, &solver->child, destroy);
    solver->matrix = setup->matrix;
    ++solver->matrix->references;
    const sinter_status status = cg_prepare(&solver->cg, setup->matrix,
                                            setup->preconditioner == SINTER_PRECONDITIONER_JACOBI);
    if (status == SINTER_OK)
        *out = solver;
    else
        destroy(&solver->child);
    return status;
}

sinter_status sinter_solver_create(sinter_context *ctx, const sinter_solver_setup *setup,
                                   sinter_solver **solver) {
    RETURN_CALL(ctx, create(ctx, setup, solver));
}

void sinter_solver_destroy(sinter_solver *solver) {
    if (!solver)
        return;
    call_frame frame;
    const sinter_status status = call_begin(&frame, solver->child.ctx, __func__);
    destroy(&solver->child);
    (void)call_end(&frame, status);
}

static sinter_status check_tolerance(const char *name, double value) {
    if (value >= 0 && isfinite(value))
        return SINTER_OK;
    return REFUSE("options->%s is %g, but must be finite and not negative", name, value);
}

static sinter_status check_options(const sinter_solve_options *options) {
    TRY(check_sized_struct("options", options, sizeof *options, "SINTER_SOLVE_OPTIONS_INIT"));
    TRY(check_tolerance("tolerance", options->tolerance));
    TRY(check_tolerance("absolute_tolerance", options->absolute_tolerance));
    if (options->max_iterations < 0)
        return REFUSE("options->max_iterations is %" PRId64 ", but must not be negative",
                      options->max_iterations);
    if (options->monitor && options->monitor_every < 1)
        return REFUSE("options->monitor_every is %" PRId64 ", but must be at least 1",
                      options->monitor_every);
    return SINTER_OK;
}

static sinter_status solve(sinter_context *ctx, sinter_solver *solver,
                           const sinter_solve_options *options, const sinter_tensor *b,
                           const sinter_tensor *x, sinter_solve_report *report) {
    if (!solver)
        return REFUSE("solver is NULL");
    if (solver->child.ctx != ctx)
        return REFUSE("solver belongs to another context");
    TRY(check_options(options));
    const sinter_csr *a = solver->matrix;
    view input, output;
    TRY(csr_check_vector(a, "b", b, a->arrays.rows, "rows", &input));
    TRY(csr_check_vector(a, "x", x, a->arrays.cols, "columns", &output));
    TRY(csr_check_output(a, &input, &output));
    TRY(check_sized_struct("report", report, sizeof *report, "SINTER_SOLVE_REPORT_INIT"));
    TRY(context_check_not_capturing(ctx, "a solve"));
    return ctx->backend->runs ? cg_solve(&solver->cg, options, b, x, report) : SINTER_OK;
}

sinter_status sinter_solve(sinter_context *ctx, sinter_solver *solver,
                           const sinter_solve_options *options, const sinter_tensor *b,
                           sinter_tensor *x, sinter_solve_report *report) {
    static const sinter_solve_options defaults = SINTER_SOLVE_OPTIONS_INIT;
    RETURN_CALL(ctx, solve(ctx, solver, options ? options : &defaults, b, x, report));
}
