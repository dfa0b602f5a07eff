#include "bindings/sundials/linear_solver.h"

#include <math.h>
#include <stdlib.h>

static linear_solver *content_of(SUNLinearSolver S) {
    return S->content;
}

/* ---- Solving ---- */

sinter_status linear_solver_run(linear_solver *self, double tolerance, double absolute_tolerance,
                                N_Vector b, N_Vector x) {
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    options.tolerance = tolerance;
    options.absolute_tolerance = absolute_tolerance;
    options.max_iterations = self->max_iterations - self->iterations;
    const sinter_status status =
        sinter_solve(self->kin->ctx, self->solver, &options, operand(self->kin, b),
                     operand(self->kin, x), &self->report);
    if (status != SINTER_OK && status != SINTER_NOT_CONVERGED)
        return status;
    self->iterations += (int)self->report.iterations;
    return SINTER_OK;
}

static int verdict(const linear_solver *self, double tol) {
    return self->last_norm <= tol               ? FLAG_SUCCESS
           : self->last_norm < self->first_norm ? SUNLS_RES_REDUCED
                                                : SUNLS_CONV_FAIL;
}

static sinter_status check_operand(family *kin, N_Vector v) {
    const sinter_tensor *view = awaited_operand(kin, v);
    if (view->dtype != SINTER_SUNREAL)
        return REFUSE("%s", kin->misfit);
    return view->data || kin->local_length == 0 ? SINTER_OK : REFUSE("an operand has no data");
}

/* Before the solve, since one rank that left in the middle would keep the others waiting. */
static sinter_status check_arguments(linear_solver *self, N_Vector x, N_Vector b, double tol) {
    TRY(check_operand(self->kin, x));
    TRY(check_operand(self->kin, b));
    if (self->left_scale)
        TRY(check_operand(self->kin, self->left_scale));
    if (self->right_scale)
        TRY(check_operand(self->kin, self->right_scale));
    return tol >= 0 ? SINTER_OK : REFUSE("tol is %g, but must not be negative", tol);
}

static sinter_status improve(linear_solver *self, N_Vector x, N_Vector b, double tol) {
    N_Vector guess = self->has_zero_guess ? NULL : x;
    self->has_zero_guess = false; /* it holds for one solve */
    TRY(agree(self->kin->ctx, check_arguments(self, x, b, tol)));
    TRY(self->kind->find_correction(self, guess, b, tol));
    if (verdict(self, tol) == SUNLS_CONV_FAIL)
        return SINTER_OK;
    return guess ? linear_sum(self->kin, 1, guess, 1, self->correction, x)
                 : scale(self->kin, 1, self->correction, x);
}

static int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, sunrealtype tol) {
    linear_solver *self = content_of(S);
    (void)A; /* SUNLinSolSetup has copied it */
    self->iterations = 0;
    self->first_norm = self->last_norm = NAN;
    self->callback_flag = FLAG_SUCCESS;
    const sinter_status status = improve(self, x, b, tol);
    if (self->callback_flag != FLAG_SUCCESS)
        self->last_flag = self->callback_flag;
    else if (status != SINTER_OK)
        self->last_flag = conclude(self->residual, "SUNLinSolSolve", status);
    else
        self->last_flag = verdict(self, tol);
    return self->last_flag;
}

/* ---- Settings and results ---- */

static SUNLinearSolver_ID get_id(SUNLinearSolver S) {
    (void)S;
    return SUNLINEARSOLVER_CUSTOM;
}

static int set_scaling_vectors(SUNLinearSolver S, N_Vector left, N_Vector right) {
    content_of(S)->left_scale = left;
    content_of(S)->right_scale = right;
    return FLAG_SUCCESS;
}

static int set_zero_guess(SUNLinearSolver S, sunbooleantype is_zero) {
    content_of(S)->has_zero_guess = is_zero;
    return FLAG_SUCCESS;
}

static int get_iterations(SUNLinearSolver S) {
    return content_of(S)->iterations;
}

static sunrealtype get_residual_norm(SUNLinearSolver S) {
    return (sunrealtype)content_of(S)->last_norm;
}

static N_Vector get_residual(SUNLinearSolver S) {
    return content_of(S)->residual;
}

static sunindextype get_last_flag(SUNLinearSolver S) {
    return content_of(S)->last_flag;
}

static sinter_status check_solver(const char *call, SUNLinearSolver S) {
    if (S && S->ops && S->ops->solve == solve)
        return SINTER_OK;
    return REFUSE("%s: S is %s", call, S ? "not a Sinter solver" : "NULL");
}

sinter_status SUNLinSol_SinterSetMaxIters(SUNLinearSolver S, int max_iterations) {
    TRY(check_solver(__func__, S));
    if (max_iterations < 1)
        return REFUSE("%s: max_iterations is %d, but must be at least 1", __func__, max_iterations);
    content_of(S)->max_iterations = max_iterations;
    return SINTER_OK;
}

const sinter_solve_report *SUNLinSol_SinterGetReport(SUNLinearSolver S) {
    return check_solver(__func__, S) == SINTER_OK ? &content_of(S)->report : NULL;
}

/* ---- Its life ---- */

static int destroy(SUNLinearSolver S) {
    if (!S)
        return FLAG_SUCCESS;
    linear_solver *self = content_of(S);
    sinter_solver_destroy(self->solver);
    self->kind->release(self);
    N_VDestroy(self->work[0]);
    N_VDestroy(self->work[1]);
    N_VDestroy(self->correction);
    N_VDestroy(self->residual);
    free(self);
    SUNLinSolFreeEmpty(S);
    return FLAG_SUCCESS;
}

sinter_status linear_solver_create(const solver_kind *kind, N_Vector y, SUNContext sunctx,
                                   SUNLinearSolver *made) {
    if (!sunctx)
        return REFUSE("sunctx is NULL");
    linear_solver *self = calloc(1, kind->bytes);
    SUNLinearSolver S = *made = self ? SUNLinSolNewEmpty(sunctx) : NULL;
    if (!S) {
        free(self);
        return OUT_OF_HOST_MEMORY();
    }
    S->content = self;
    S->ops->getid = get_id;
    S->ops->setscalingvectors = set_scaling_vectors;
    S->ops->setzeroguess = set_zero_guess;
    S->ops->solve = solve;
    S->ops->numiters = get_iterations;
    S->ops->resnorm = get_residual_norm;
    S->ops->resid = get_residual;
    S->ops->lastflag = get_last_flag;
    S->ops->free = destroy;
    *self = (linear_solver){.kind = kind, .kin = family_of(y), .report = SINTER_SOLVE_REPORT_INIT};
    TRY(clone_vector(y, &self->residual));
    TRY(clone_vector(y, &self->correction));
    TRY(clone_vector(y, &self->work[0]));
    return clone_vector(y, &self->work[1]);
}

SUNLinearSolver linear_solver_deliver(const char *call, sinter_status status, SUNLinearSolver S) {
    if (attribute(call, status) == SINTER_OK)
        return S;
    destroy(S);
    return NULL;
}
