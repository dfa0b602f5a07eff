/* The solver for a SUNSparseMatrix. The scaling vector changes at every step, and putting it into
   the matrix would void a hierarchy or factors. So Sinter solves the system as it is, and the
   solution is refined until its scaled residual passes. */
#include "bindings/sundials/linear_solver.h"
#include "bindings/sundials/sparse_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each pass can gain half of the digits, so this covers scales of very different sizes. */
enum { MOST_PASSES = 5 };

typedef struct sparse {
    linear_solver base;
    sinter_solver_setup setup; /* with the matrix, once there is one */
    sinter_csr_arrays pattern; /* of that matrix, without values */
} sparse;

/* ---- Setting up ---- */

static void release(linear_solver *base) {
    sparse *self = (sparse *)base;
    sinter_csr_destroy(self->setup.matrix);
    self->setup.matrix = NULL;
    sparse_rows_free(&self->pattern);
}

static void forget_matrix(sparse *self) {
    sinter_solver_destroy(self->base.solver);
    self->base.solver = NULL;
    release(&self->base);
}

static sinter_status refresh(sparse *self, const sinter_csr_arrays *rows) {
    sinter_context *ctx = self->base.kin->ctx;
    TRY(agree(ctx, sinter_csr_update(ctx, self->setup.matrix, rows->values)));
    return sinter_solver_refresh(ctx, self->base.solver);
}

/* Takes over the indices of `rows`. */
static sinter_status rebuild(sparse *self, sinter_csr_arrays *rows) {
    sinter_context *ctx = self->base.kin->ctx;
    forget_matrix(self);
    TRY(agree(ctx, sinter_csr_create(ctx, rows, &self->setup.matrix)));
    self->pattern = *rows;
    self->pattern.values = rows->row_offsets = rows->columns = NULL;
    return sinter_solver_create(ctx, &self->setup, &self->base.solver);
}

static sinter_status take_matrix(sparse *self, SUNMatrix A, sinter_csr_arrays *rows) {
    const family *kin = self->base.kin;
    TRY(agree(kin->ctx, sparse_rows_read(A, kin->local_length, rows)));
    double new_patterns = !self->base.solver || !sparse_rows_share_pattern(&self->pattern, rows);
    TRY(sinter_sum_over_ranks(kin->ctx, 1, &new_patterns));
    return new_patterns > 0 ? rebuild(self, rows) : refresh(self, rows);
}

static int set_up(SUNLinearSolver S, SUNMatrix A) {
    sparse *self = S->content;
    sinter_csr_arrays rows;
    const sinter_status status = take_matrix(self, A, &rows);
    sparse_rows_free(&rows);
    if (status != SINTER_OK)
        forget_matrix(self);
    return self->base.last_flag = conclude(self->base.residual, "SUNLinSolSetup", status);
}

/* ---- Solving ---- */

/* r = b - A x */
static sinter_status subtract_product(const sparse *self, N_Vector b, N_Vector x, N_Vector r) {
    family *kin = self->base.kin;
    TRY(sinter_csr_multiply(kin->ctx, self->setup.matrix, operand(kin, x), operand(kin, r)));
    return linear_sum(kin, 1, b, -1, r, r);
}

static sinter_status scaled_norm(const linear_solver *self, N_Vector r, double *norm) {
    family *kin = self->kin;
    if (!self->left_scale)
        return sinter_norm2(kin->ctx, operand(kin, r), norm);
    TRY(weighted_rms(kin, r, self->left_scale, NULL, norm));
    *norm *= sqrt((double)kin->global_length);
    return SINTER_OK;
}

/* The first pass hopes that both norms fall alike. Later ones aim at a plain norm that is small
   enough for the largest scale. */
static sinter_status solve_once(linear_solver *self, bool is_first, double tol, N_Vector r,
                                N_Vector step) {
    const double finest = sqrt(SUN_UNIT_ROUNDOFF), coarsest = 0.01;
    if (is_first)
        return linear_solver_run(self, fmax(finest, fmin(tol / self->last_norm / 2, coarsest)), 0,
                                 r, step);
    double largest = 1;
    if (self->left_scale)
        TRY(sinter_max_abs(self->kin->ctx, operand(self->kin, self->left_scale), &largest));
    return linear_solver_run(self, finest, tol / largest / 2, r, step);
}

static sinter_status refine(sparse *self, double tol) {
    linear_solver *base = &self->base;
    N_Vector rest = base->work[0], step = base->work[1];
    for (int pass = 0; pass < MOST_PASSES; ++pass) {
        if (pass == 0) {
            TRY(solve_once(base, true, tol, base->residual, base->correction));
        } else {
            TRY(solve_once(base, false, tol, rest, step));
            TRY(linear_sum(base->kin, 1, base->correction, 1, step, base->correction));
        }
        TRY(subtract_product(self, base->residual, base->correction, rest));
        TRY(scaled_norm(base, rest, &base->last_norm));
        if (base->last_norm <= tol || base->report.reason != SINTER_CONVERGED ||
            base->iterations >= base->max_iterations)
            break;
    }
    return SINTER_OK;
}

static sinter_status find_correction(linear_solver *base, N_Vector guess, N_Vector b, double tol) {
    sparse *self = (sparse *)base;
    family *kin = base->kin;
    if (!base->solver)
        return REFUSE("the solver has no matrix, because no SUNLinSolSetup has succeeded");
    TRY(guess ? subtract_product(self, b, guess, base->residual)
              : scale(kin, 1, b, base->residual));
    TRY(scaled_norm(base, base->residual, &base->first_norm));
    base->last_norm = base->first_norm;
    /* After no iteration IDA takes the residual for the solution, which suits only a preconditioned
       one. So a guess of zero is improved even if it passes. */
    if (base->first_norm <= (guess ? tol : 0) || !isfinite(base->first_norm))
        return sinter_fill(kin->ctx, sinter_real(0), operand(kin, base->correction));
    return refine(self, tol);
}

/* ---- Making one ---- */

static SUNLinearSolver_Type get_type(SUNLinearSolver S) {
    (void)S;
    return SUNLINEARSOLVER_MATRIX_ITERATIVE;
}

static sinter_status copy_setup(const sinter_solver_setup *given, sinter_solver_setup *setup) {
    *setup = (sinter_solver_setup)SINTER_SOLVER_SETUP_INIT;
    if (!given)
        return SINTER_OK;
    if (given->size < offsetof(sinter_solver_setup, restart) || given->size > sizeof *setup)
        return REFUSE("setup->size is %zu: start from SINTER_SOLVER_SETUP_INIT", given->size);
    memcpy(setup, given, given->size);
    setup->size = sizeof *setup;
    const bool has_system = setup->matrix || setup->apply;
    setup->matrix = NULL;
    return has_system ? REFUSE("setup has a matrix or an operator, but A is the system")
                      : SINTER_OK;
}

static sinter_status make_own_part(N_Vector y, SUNMatrix A, const sinter_solver_setup *setup,
                                   SUNContext sunctx, SUNLinearSolver *made) {
    static const solver_kind kind = {sizeof(sparse), find_correction, release};
    TRY(sparse_rows_check(A, family_of(y)->local_length));
    TRY(linear_solver_create(&kind, y, sunctx, made));
    (*made)->ops->gettype = get_type;
    (*made)->ops->setup = set_up;
    sparse *self = (*made)->content;
    self->base.max_iterations =
        (int)((sinter_solve_options)SINTER_SOLVE_OPTIONS_INIT).max_iterations;
    return copy_setup(setup, &self->setup);
}

SUNLinearSolver SUNLinSol_SinterSparse(N_Vector y, SUNMatrix A, const sinter_solver_setup *setup,
                                       SUNContext sunctx) {
    if (check_vector(__func__, "y", y) != SINTER_OK)
        return NULL;
    SUNLinearSolver S = NULL;
    const sinter_status status = agree(family_of(y)->ctx, make_own_part(y, A, setup, sunctx, &S));
    return linear_solver_deliver(__func__, status, S);
}
