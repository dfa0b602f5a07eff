/* The matrix-free solver. Sinter's methods stop on the plain norm of their residual, so they get a
   system whose residual is the one that SUNDIALS measures:

     (S1 inv(P1) A D) u = S1 inv(P1) r,   and the correction is D u.

   D is inv(S2), or S1 for a method that needs symmetry. Any other preconditioner P becomes
   Sinter's own, as inv(D) inv(P) E, where E is inv(S2), or inv(S1) for such a method. */
#include "bindings/sundials/linear_solver.h"

#include <math.h>

enum { DEFAULT_MAXL = 5 };

typedef struct matrix_free {
    linear_solver base;
    N_Vector scaled_residual;
    bool is_symmetric;
    bool has_left, has_own; /* whether there is a P1, and a P */
    SUNATimesFn multiply;
    SUNPSetupFn set_up_preconditioner;
    SUNPSolveFn precondition;
    void *multiply_data, *preconditioner_data;
    sunrealtype tol;
} matrix_free;

/* ---- The caller's functions ---- */

static sinter_status hear(matrix_free *self, int answer, int recoverable, int unrecoverable) {
    if (answer == 0)
        return SINTER_OK;
    self->base.callback_flag = answer > 0 ? recoverable : unrecoverable;
    return SINTER_CALLBACK_ERROR;
}

static sinter_status multiply(matrix_free *self, N_Vector x, N_Vector y) {
    return hear(self, self->multiply(self->multiply_data, x, y), SUNLS_ATIMES_FAIL_REC,
                SUNLS_ATIMES_FAIL_UNREC);
}

static sinter_status precondition(matrix_free *self, int side, N_Vector r, N_Vector z) {
    return hear(self, self->precondition(self->preconditioner_data, r, z, self->tol, side),
                SUNLS_PSOLVE_FAIL_REC, SUNLS_PSOLVE_FAIL_UNREC);
}

/* Sinter calls back a little past the end of a solve, when x may be 0 or worse. A difference
   quotient would divide by its norm, and hand NaN to the caller's right-hand side. So such an x
   is not passed on, and y = 0 x stands for its image. */
static sinter_status screen(const matrix_free *self, const sinter_tensor *x, sinter_tensor *y,
                            bool *passes) {
    sinter_context *ctx = self->base.kin->ctx;
    double largest;
    TRY(sinter_max_abs(ctx, x, &largest));
    *passes = largest > 0 && isfinite(largest);
    return *passes ? SINTER_OK : sinter_axpby(ctx, sinter_real(0), sinter_real(0), x, y);
}

/* ---- The scaled system ---- */

typedef struct diagonal {
    N_Vector entries; /* NULL for the identity */
    bool is_inverted;
} diagonal;

static diagonal inverse(diagonal d) {
    return (diagonal){d.entries, !d.is_inverted};
}

static diagonal row_scale(const matrix_free *self) {
    return (diagonal){self->base.left_scale, false};
}

static diagonal column_scale(const matrix_free *self) {
    return self->is_symmetric ? row_scale(self) : (diagonal){self->base.right_scale, true};
}

static sinter_status apply_diagonal(const matrix_free *self, diagonal d, const sinter_tensor *x,
                                    sinter_tensor *y) {
    family *kin = self->base.kin;
    if (!d.entries)
        return sinter_axpby(kin->ctx, sinter_real(1), sinter_real(0), x, y);
    return (d.is_inverted ? sinter_divide : sinter_multiply)(kin->ctx, x, operand(kin, d.entries),
                                                             y);
}

static sinter_status apply_operator(matrix_free *self, const sinter_tensor *x, sinter_tensor *y) {
    N_Vector first = self->base.work[0], second = self->base.work[1];
    bool passes;
    TRY(screen(self, x, y, &passes));
    if (!passes)
        return SINTER_OK;
    TRY(apply_diagonal(self, column_scale(self), x, N_VGetTensor_Sinter(first)));
    TRY(multiply(self, first, second));
    if (self->has_left)
        TRY(precondition(self, SUN_PREC_LEFT, second, first));
    N_Vector image = self->has_left ? first : second;
    return apply_diagonal(self, row_scale(self), N_VGetTensor_Sinter(image), y);
}

static sinter_status apply_preconditioner(matrix_free *self, const sinter_tensor *x,
                                          sinter_tensor *y) {
    N_Vector first = self->base.work[0], second = self->base.work[1];
    const diagonal e = self->is_symmetric ? inverse(row_scale(self)) : column_scale(self);
    bool passes = true;
    if (self->has_own)
        TRY(screen(self, x, y, &passes));
    if (!passes)
        return SINTER_OK;
    TRY(apply_diagonal(self, e, x, N_VGetTensor_Sinter(first)));
    if (self->has_own)
        TRY(precondition(self, self->is_symmetric ? SUN_PREC_LEFT : SUN_PREC_RIGHT, first, second));
    N_Vector image = self->has_own ? second : first;
    return apply_diagonal(self, inverse(column_scale(self)), N_VGetTensor_Sinter(image), y);
}

/* Both leave the stream aside, since it is the context's. */
static int operator_callback(void *self, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    (void)stream;
    return apply_operator(self, x, y) != SINTER_OK;
}

static int preconditioner_callback(void *self, const sinter_tensor *x, sinter_tensor *y,
                                   void *stream) {
    (void)stream;
    return apply_preconditioner(self, x, y) != SINTER_OK;
}

/* ---- Solving ---- */

static sinter_status check_callbacks(const matrix_free *self) {
    if (!self->multiply)
        return REFUSE("the solver has no ATimes");
    if ((self->has_left || self->has_own) && !self->precondition)
        return REFUSE("pretype asks for a preconditioner, but the solver has no PSolve");
    return SINTER_OK;
}

static sinter_status find_residual(matrix_free *self, N_Vector guess, N_Vector b) {
    family *kin = self->base.kin;
    N_Vector r = self->has_left ? self->base.work[0] : self->base.residual;
    if (guess) {
        bool passes;
        TRY(screen(self, operand(kin, guess), operand(kin, r), &passes));
        if (passes)
            TRY(multiply(self, guess, r));
    }
    TRY(guess ? linear_sum(kin, 1, b, -1, r, r) : scale(kin, 1, b, r));
    return self->has_left ? precondition(self, SUN_PREC_LEFT, r, self->base.residual) : SINTER_OK;
}

static sinter_status find_correction(linear_solver *base, N_Vector guess, N_Vector b, double tol) {
    matrix_free *self = (matrix_free *)base;
    sinter_tensor *scaled = N_VGetTensor_Sinter(self->scaled_residual),
                  *correction = N_VGetTensor_Sinter(base->correction);
    self->tol = (sunrealtype)tol;
    TRY(check_callbacks(self));
    TRY(find_residual(self, guess, b));
    TRY(apply_diagonal(self, row_scale(self), N_VGetTensor_Sinter(base->residual), scaled));
    TRY(sinter_norm2(base->kin->ctx, scaled, &base->first_norm));
    base->last_norm = base->first_norm;
    if (base->first_norm <= tol || !isfinite(base->first_norm))
        return sinter_fill(base->kin->ctx, sinter_real(0), correction);
    TRY(linear_solver_run(base, 0, tol, self->scaled_residual, base->correction));
    if (base->report.relative_residual < 1) /* else rounding alone could look like progress */
        base->last_norm = base->report.residual;
    return apply_diagonal(self, column_scale(self), correction, correction);
}

/* ---- The other operations ---- */

static SUNLinearSolver_Type get_type(SUNLinearSolver S) {
    (void)S;
    return SUNLINEARSOLVER_ITERATIVE;
}

static int set_operator(SUNLinearSolver S, void *data, SUNATimesFn apply) {
    matrix_free *self = S->content;
    self->multiply = apply;
    self->multiply_data = data;
    return FLAG_SUCCESS;
}

static int set_preconditioner(SUNLinearSolver S, void *data, SUNPSetupFn set_up,
                              SUNPSolveFn apply) {
    matrix_free *self = S->content;
    self->set_up_preconditioner = set_up;
    self->precondition = apply;
    self->preconditioner_data = data;
    return FLAG_SUCCESS;
}

static int initialize(SUNLinearSolver S) {
    matrix_free *self = S->content;
    return self->base.last_flag =
               conclude(self->base.residual, "SUNLinSolInitialize", check_callbacks(self));
}

static int set_up(SUNLinearSolver S, SUNMatrix A) {
    matrix_free *self = S->content;
    (void)A;
    const int answer =
        self->set_up_preconditioner ? self->set_up_preconditioner(self->preconditioner_data) : 0;
    return self->base.last_flag = answer == 0  ? FLAG_SUCCESS
                                  : answer > 0 ? SUNLS_PSET_FAIL_REC
                                               : SUNLS_PSET_FAIL_UNREC;
}

static void release(linear_solver *base) {
    N_VDestroy(((matrix_free *)base)->scaled_residual);
}

static sinter_status make_own_part(N_Vector y, sinter_method method, int pretype, SUNContext sunctx,
                                   SUNLinearSolver *made) {
    static const solver_kind kind = {sizeof(matrix_free), find_correction, release};
    if (pretype < SUN_PREC_NONE || pretype > SUN_PREC_BOTH)
        return REFUSE("pretype is %d, which is none of the SUN_PREC_ constants", pretype);
    TRY(linear_solver_create(&kind, y, sunctx, made));
    SUNLinearSolver_Ops ops = (*made)->ops;
    ops->gettype = get_type;
    ops->setatimes = set_operator;
    ops->setpreconditioner = set_preconditioner;
    ops->initialize = initialize;
    ops->setup = set_up;
    matrix_free *self = (*made)->content;
    self->is_symmetric =
        method == SINTER_CG || method == SINTER_PIPELINED_CG || method == SINTER_MINRES;
    const bool has_sides = !self->is_symmetric && method != SINTER_FGMRES;
    self->has_left = has_sides && (pretype == SUN_PREC_LEFT || pretype == SUN_PREC_BOTH);
    self->has_own = pretype != SUN_PREC_NONE && !(has_sides && pretype == SUN_PREC_LEFT);
    return clone_vector(y, &self->scaled_residual);
}

static sinter_status make(N_Vector y, sinter_method method, int pretype, int maxl,
                          SUNContext sunctx, SUNLinearSolver *made) {
    const family *kin = family_of(y);
    TRY(agree(kin->ctx, make_own_part(y, method, pretype, sunctx, made)));
    matrix_free *self = (*made)->content;
    self->base.max_iterations = maxl > 0 ? maxl : DEFAULT_MAXL;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = method == SINTER_METHOD_AUTO ? SINTER_GMRES : method;
    if (setup.method == SINTER_GMRES || setup.method == SINTER_FGMRES)
        setup.restart = self->base.max_iterations;
    setup.dtype = SINTER_SUNREAL;
    setup.rows = kin->local_length;
    setup.apply = operator_callback;
    setup.apply_user = setup.precondition_user = self;
    setup.precondition = self->has_own || self->is_symmetric ? preconditioner_callback : NULL;
    setup.preconditioner =
        setup.precondition ? SINTER_PRECONDITIONER_CALLBACK : SINTER_PRECONDITIONER_NONE;
    return sinter_solver_create(kin->ctx, &setup, &self->base.solver);
}

SUNLinearSolver SUNLinSol_Sinter(N_Vector y, sinter_method method, int pretype, int maxl,
                                 SUNContext sunctx) {
    if (check_vector(__func__, "y", y) != SINTER_OK)
        return NULL;
    SUNLinearSolver S = NULL;
    const sinter_status status = make(y, method, pretype, maxl, sunctx, &S);
    return linear_solver_deliver(__func__, status, S);
}
