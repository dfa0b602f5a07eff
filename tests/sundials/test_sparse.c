#include "tests/sundials/chain.h"

#include <stdlib.h>
#include <sunmatrix/sunmatrix_dense.h>
#include <sunmatrix/sunmatrix_sparse.h>

enum { ORDER = 3000 };
#define TOL ((sunrealtype)(IS_SINGLE ? 1e-1 : 1e-9))

static const sinter_preconditioner kinds[] = {
    SINTER_PRECONDITIONER_AUTO, SINTER_PRECONDITIONER_NONE, SINTER_PRECONDITIONER_JACOBI,
    SINTER_PRECONDITIONER_AMG,  SINTER_PRECONDITIONER_ILU,  SINTER_PRECONDITIONER_ILUT,
    SINTER_PRECONDITIONER_LU};

static SUNLinearSolver open_solver(const chain *a, sinter_preconditioner kind) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.preconditioner = kind;
    SUNMatrix matrix = chain_matrix(a, CSR_MAT);
    SUNLinearSolver S = SUNLinSol_SinterSparse(
        a->x, matrix, kind == SINTER_PRECONDITIONER_AUTO ? NULL : &setup, sundials());
    REQUIRE(S, "%s", sinter_last_error());
    SUNMatDestroy(matrix);
    SUCCEEDS(SUNLinSolSetScalingVectors(S, a->left_scale, a->right_scale));
    SUCCEEDS(SUNLinSolInitialize(S));
    return S;
}

static int set_up(SUNLinearSolver S, const chain *a, int layout) {
    SUNMatrix matrix = chain_matrix(a, layout);
    const int flag = SUNLinSolSetup(S, matrix);
    SUNMatDestroy(matrix);
    return flag;
}

static int solve_from_zero(SUNLinearSolver S, const chain *a, sunrealtype tol) {
    SUCCEEDS(SUNLinSolSetZeroGuess(S, SUNTRUE));
    return SUNLinSolSolve(S, NULL, a->x, a->b, tol);
}

static void require_solution(SUNLinearSolver S, const chain *a, int layout) {
    SUCCEEDS(set_up(S, a, layout));
    N_VConst(NAN, a->x);
    SUCCEEDS(solve_from_zero(S, a, TOL));
    const double residual = chain_residual(a, true, false);
    REQUIRE(SUNLinSolResNorm(S) <= TOL && fabs(residual - SUNLinSolResNorm(S)) < TOL / 100,
            "it reports %g for a residual of %g", SUNLinSolResNorm(S), residual);
}

BACKEND_TEST(sparse, follows_new_values_and_new_patterns) {
    for (size_t k = 0; k < COUNT_OF(kinds); ++k) {
        chain a = open_chain(ctx, ORDER, false);
        SUNLinearSolver S = open_solver(&a, kinds[k]);
        cr_assert_eq(SUNLinSolGetType(S), SUNLINEARSOLVER_MATRIX_ITERATIVE);
        require_solution(S, &a, CSR_MAT);
        if (kinds[k] != SINTER_PRECONDITIONER_AUTO)
            cr_assert_eq(SUNLinSol_SinterGetReport(S)->preconditioner, kinds[k]);
        a.shift = 1;
        require_solution(S, &a, CSC_MAT);
        a.above = 0;
        require_solution(S, &a, CSC_MAT);
        a.above = -1, a.below = 0; /* as many entries as before */
        require_solution(S, &a, CSR_MAT);
        SUNLinSolFree(S);
        close_chain(&a);
    }
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}

BACKEND_TEST(sparse, keeps_its_set_up_while_the_pattern_stays) {
    chain a = open_chain(ctx, ORDER, false);
    SUNLinearSolver S = open_solver(&a, SINTER_PRECONDITIONER_JACOBI);
    require_solution(S, &a, CSR_MAT);
    const int64_t before = usage_of(ctx).allocations;
    a.shift = 1;
    SUCCEEDS(set_up(S, &a, CSR_MAT));
    const int64_t for_values = usage_of(ctx).allocations - before;
    a.above = 0;
    SUCCEEDS(set_up(S, &a, CSR_MAT));
    const int64_t for_pattern = usage_of(ctx).allocations - before - for_values;
    cr_assert_lt(4 * for_values, for_pattern, "%d and %d buffers", (int)for_values,
                 (int)for_pattern);
    SUNLinSolFree(S);
    close_chain(&a);
}

/* As for a trace species beside a plentiful one. No plain norm can see those rows' residuals. */
BACKEND_TEST(sparse, meets_scales_far_apart) {
    const sunrealtype tiny = (sunrealtype)(IS_SINGLE ? 1e-9 : 1e-20);
    chain a = open_chain(ctx, ORDER, false);
    sunrealtype *b = read_vector(a.b), *scale = read_vector(a.left_scale);
    for (int row = ORDER / 2; row < ORDER; ++row) {
        b[row] *= tiny;
        if (row >= 3 * ORDER / 4) /* where the first half's solution has died away */
            scale[row] /= tiny;
    }
    write_vector(a.b, b);
    write_vector(a.left_scale, scale);
    SUNLinearSolver S = open_solver(&a, SINTER_PRECONDITIONER_JACOBI);
    SUCCEEDS(set_up(S, &a, CSR_MAT));
    SUCCEEDS(solve_from_zero(S, &a, SUN_RCONST(0.1)));
    cr_assert_leq(chain_residual(&a, true, false), 0.101);
    SUNLinSolFree(S);
    close_chain(&a);
    free(b);
    free(scale);
}

BACKEND_TEST(sparse, counts_its_iterations_and_uses_the_guess) {
    chain a = open_chain(ctx, ORDER, false);
    SUNLinearSolver S = open_solver(&a, SINTER_PRECONDITIONER_JACOBI);
    require_solution(S, &a, CSR_MAT);
    SUCCEEDS(SUNLinSolSolve(S, NULL, a.x, a.b, 2 * TOL));
    cr_assert(SUNLinSolNumIters(S) == 0 && chain_residual(&a, true, false) <= 1.01 * TOL);
    SUCCEEDS(solve_from_zero(S, &a, SUN_RCONST(1e6)));
    cr_assert_gt(SUNLinSolNumIters(S), 0, "or IDA would take the residual for the solution");

    OK(SUNLinSol_SinterSetMaxIters(S, 2));
    cr_assert_eq(solve_from_zero(S, &a, TOL), SUNLS_RES_REDUCED);
    cr_assert_eq(SUNLinSolNumIters(S), 2);
    cr_assert(is_close(SUNLinSolResNorm(S), chain_residual(&a, true, false), 1e-3));
    N_VConst(0, a.b);
    SUCCEEDS(solve_from_zero(S, &a, 0));
    cr_assert_eq(N_VMaxNorm(a.x), 0);
    SUNLinSolFree(S);
    close_chain(&a);
}

/* A step that is too long can give such a matrix, and a shorter one mends it. */
BACKEND_TEST(sparse, lets_the_integrator_recover_from_a_bad_matrix) {
    const sunrealtype shifts[] = {NAN, INFINITY, -2};
    for (size_t k = 0; k < COUNT_OF(kinds); ++k) {
        for (size_t s = 0; s < COUNT_OF(shifts); ++s) {
            if (kinds[k] == SINTER_PRECONDITIONER_JACOBI && shifts[s] == -2)
                continue; /* Sinter refuses that, and names the row */
            chain a = open_chain(ctx, 40, false);
            SUNLinearSolver S = open_solver(&a, kinds[k]);
            for (int round = 0; round < 2; ++round) { /* when it builds, and when it refreshes */
                a.shift = shifts[s], a.above = 0;     /* with -2, the first row is 0 */
                const int flag = set_up(S, &a, CSR_MAT);
                const int outcome = flag != 0 ? flag : solve_from_zero(S, &a, TOL);
                REQUIRE(outcome > 0, "%s with a shift of %g gave %d: %s",
                        sinter_preconditioner_name(kinds[k]), shifts[s], outcome,
                        sinter_last_error());
                a.shift = 0;
                require_solution(S, &a, CSR_MAT);
            }
            OK(N_VGetFailure_Sinter(a.x));
            SUNLinSolFree(S);
            close_chain(&a);
        }
    }
}

BACKEND_TEST(sparse, refuses_bad_arguments) {
    chain a = open_chain(ctx, 5, false);
    SUNMatrix matrix = chain_matrix(&a, CSC_MAT), dense = SUNDenseMatrix(5, 5, sundials()),
              wide = SUNSparseMatrix(5, 6, 9, CSR_MAT, sundials());
    MAKES_NOTHING(SUNLinSol_SinterSparse(a.x, NULL, NULL, sundials()), "A is NULL");
    MAKES_NOTHING(SUNLinSol_SinterSparse(a.x, dense, NULL, sundials()), "not a SUNSparseMatrix");
    MAKES_NOTHING(SUNLinSol_SinterSparse(a.x, wide, NULL, sundials()), "A is 5 x 6");
    sinter_solver_setup setup = {0};
    MAKES_NOTHING(SUNLinSol_SinterSparse(a.x, matrix, &setup, sundials()), "setup->size is 0");
    setup = (sinter_solver_setup)SINTER_SOLVER_SETUP_INIT;
    setup.matrix = (sinter_csr *)&a;
    MAKES_NOTHING(SUNLinSol_SinterSparse(a.x, matrix, &setup, sundials()), "setup has a matrix");

    SUNLinearSolver S = open_solver(&a, (sinter_preconditioner)77);
    cr_assert_eq(SUNLinSolSetup(S, matrix), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "77");
    SUNLinSolFree(S);

    S = open_solver(&a, SINTER_PRECONDITIONER_AUTO);
    SUCCEEDS(SUNLinSolSetup(S, matrix));
    SM_INDEXVALS_S(matrix)[3] = 5;
    cr_assert_eq(SUNLinSolSetup(S, matrix), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "column 1 of A has the index 5");
    SM_INDEXPTRS_S(matrix)[1] = 99;
    cr_assert_eq(SUNLinSolSetup(S, matrix), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "column 0 of A runs from entry 0 to 99");
    cr_assert_eq(solve_from_zero(S, &a, TOL), BAD_INPUT, "it must not use the matrix of before");
    REFUSED(N_VGetFailure_Sinter(a.x), "no SUNLinSolSetup has succeeded");
    SUNLinSolFree(S);
    SUNMatDestroy(matrix);
    SUNMatDestroy(dense);
    SUNMatDestroy(wide);
    close_chain(&a);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}
