#include "tests/sundials/chain.h"

#include <sunlinsol/sunlinsol_pcg.h>
#include <sunlinsol/sunlinsol_spgmr.h>

enum { ORDER = 60, MAXL = 60 };
#define TOL ((sunrealtype)(IS_SINGLE ? 1e-2 : 1e-7))

static SUNLinearSolver attach(SUNLinearSolver S, chain *a, bool is_scaled) {
    REQUIRE(S, "%s", sinter_last_error());
    SUCCEEDS(SUNLinSolSetATimes(S, a, chain_multiply));
    SUCCEEDS(SUNLinSolSetPreconditioner(S, a, chain_set_up, chain_precondition));
    if (is_scaled)
        SUCCEEDS(SUNLinSolSetScalingVectors(S, a->left_scale, a->right_scale));
    SUCCEEDS(SUNLinSolInitialize(S));
    SUCCEEDS(SUNLinSolSetup(S, NULL));
    return S;
}

static SUNLinearSolver own_solver(chain *a, sinter_method method, int pretype, int maxl) {
    return attach(SUNLinSol_Sinter(a->x, method, pretype, maxl, sundials()), a, true);
}

static int solve_from_zero(SUNLinearSolver S, chain *a, sunrealtype tol) {
    SUCCEEDS(SUNLinSolSetZeroGuess(S, SUNTRUE));
    const int flag = SUNLinSolSolve(S, NULL, a->x, a->b, tol);
    REQUIRE(SUNLinSolLastFlag(S) == flag, "the last flag is not %d", flag);
    return flag;
}

static void check_stopping_rule(sinter_context *ctx, sinter_method method, int pretype,
                                bool is_scaled) {
    const bool is_symmetric =
        method == SINTER_CG || method == SINTER_PIPELINED_CG || method == SINTER_MINRES;
    const int sides = pretype == SUN_PREC_NONE  ? SUN_PREC_NONE
                      : is_symmetric            ? SUN_PREC_LEFT
                      : method == SINTER_FGMRES ? SUN_PREC_RIGHT
                                                : pretype;
    chain a = open_chain(ctx, ORDER, is_symmetric);
    SUNLinearSolver S =
        attach(SUNLinSol_Sinter(a.x, method, pretype, MAXL, sundials()), &a, is_scaled);
    N_VConst(NAN, a.x);
    SUCCEEDS(solve_from_zero(S, &a, TOL));
    const double residual = chain_residual(&a, is_scaled, !is_symmetric && (sides & SUN_PREC_LEFT));
    REQUIRE(SUNLinSolResNorm(S) <= TOL && fabs(residual - SUNLinSolResNorm(S)) < TOL / 100,
            "%s with pretype %d reports %g for a residual of %g", sinter_method_name(method),
            pretype, SUNLinSolResNorm(S), residual);
    cr_assert(a.sides == sides && a.set_ups == 1 && SUNLinSolNumIters(S) > 0);
    SUNLinSolFree(S);
    close_chain(&a);
}

BACKEND_TEST(matrix_free, stops_on_the_norm_that_sundials_defines) {
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method)
        for (int pretype = SUN_PREC_NONE; pretype <= SUN_PREC_BOTH; ++pretype)
            for (int is_scaled = 0; is_scaled < 2; ++is_scaled)
                check_stopping_rule(ctx, method, pretype, is_scaled);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}

/* A short solve shows that the Krylov spaces are the same, which a converged one would hide. */
static void compare_solves(sinter_context *ctx, sinter_method method, int pretype, int maxl) {
    chain a = open_chain(ctx, ORDER, method == SINTER_CG),
          serial = open_chain(NULL, ORDER, method == SINTER_CG);
    SUNLinearSolver S = own_solver(&a, method, pretype, maxl);
    SUNLinearSolver peer = attach((method == SINTER_CG ? SUNLinSol_PCG : SUNLinSol_SPGMR)(
                                      serial.x, pretype, maxl, sundials()),
                                  &serial, true);
    cr_assert_eq(solve_from_zero(S, &a, TOL), solve_from_zero(peer, &serial, TOL));
    cr_assert_eq(SUNLinSolLastFlag(S), maxl == MAXL ? 0 : SUNLS_RES_REDUCED);
    cr_assert_eq(SUNLinSolNumIters(S), SUNLinSolNumIters(peer));
    cr_assert(is_close(SUNLinSolResNorm(S), SUNLinSolResNorm(peer), 0.01));
    require_near(a.x, serial.x, 1000 * SUN_UNIT_ROUNDOFF);
    SUNLinSolFree(S);
    SUNLinSolFree(peer);
    close_chain(&a);
    close_chain(&serial);
}

BACKEND_TEST(matrix_free, takes_the_steps_of_spgmr_and_pcg) {
    const int limits[] = {0, 3, MAXL};
    for (size_t l = 0; l < COUNT_OF(limits); ++l) {
        for (int pretype = SUN_PREC_NONE; pretype <= SUN_PREC_BOTH; ++pretype) {
            compare_solves(ctx, SINTER_GMRES, pretype, limits[l]);
            compare_solves(ctx, SINTER_CG, pretype, limits[l]);
        }
    }
}

BACKEND_TEST(matrix_free, starts_from_the_guess_and_restarts) {
    chain a = open_chain(ctx, ORDER, false);
    SUNLinearSolver S = own_solver(&a, SINTER_GMRES, SUN_PREC_RIGHT, 4);
    cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, a.b, TOL), SUNLS_RES_REDUCED, "a guess may be 0");
    const double after_one_cycle = SUNLinSolResNorm(S);
    cr_assert_eq(solve_from_zero(S, &a, TOL), SUNLS_RES_REDUCED);
    cr_assert_eq(SUNLinSolResNorm(S), after_one_cycle);
    cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, a.b, TOL), SUNLS_RES_REDUCED);
    cr_assert_lt(SUNLinSolResNorm(S), after_one_cycle / 2, "the zero guess held for one solve");

    OK(SUNLinSol_SinterSetMaxIters(S, 200));
    SUCCEEDS(solve_from_zero(S, &a, TOL));
    cr_assert(SUNLinSolNumIters(S) > 4 && chain_residual(&a, true, false) <= 1.01 * TOL);
    cr_assert_eq(SUNLinSol_SinterGetReport(S)->iterations, SUNLinSolNumIters(S));
    SUCCEEDS(SUNLinSolSolve(S, NULL, a.x, a.b, 2 * TOL));
    cr_assert(SUNLinSolNumIters(S) == 0 && chain_residual(&a, true, false) <= 1.01 * TOL);
    SUNLinSolFree(S);
    close_chain(&a);
}

/* IDA takes this vector for the solution. */
BACKEND_TEST(matrix_free, gives_the_preconditioned_residual_after_no_iteration) {
    chain a = open_chain(ctx, ORDER, false);
    SUNLinearSolver S = own_solver(&a, SINTER_GMRES, SUN_PREC_LEFT, 0);
    N_VConst(NAN, a.x);
    SUCCEEDS(solve_from_zero(S, &a, 1000));
    cr_assert(SUNLinSolNumIters(S) == 0 && a.products == 0 && N_VMaxNorm(a.x) == 0);
    chain_precondition(&a, a.b, a.x, 0, SUN_PREC_LEFT);
    require_near(SUNLinSolResid(S), a.x, 0);
    SUNLinSolFree(S);
    close_chain(&a);
}

/* The residual vanishes at once, so what Sinter passes to its late callbacks may be 0. */
BACKEND_TEST(matrix_free, solves_a_system_of_order_one) {
    for (sinter_method method = SINTER_CG; method < SINTER_METHOD_AUTO; ++method) {
        chain a = open_chain(ctx, 1, true);
        SUNLinearSolver S = own_solver(&a, method, SUN_PREC_RIGHT, 0);
        SUCCEEDS(solve_from_zero(S, &a, TOL));
        cr_assert_leq(chain_residual(&a, true, false), TOL);
        SUNLinSolFree(S);
        close_chain(&a);
    }
}

BACKEND_TEST(matrix_free, passes_on_the_failures_of_callbacks) {
    chain a = open_chain(ctx, ORDER, false);
    SUNLinearSolver S = own_solver(&a, SINTER_GMRES, SUN_PREC_BOTH, MAXL);
    for (a.fails_at = 1; a.fails_at <= 4; ++a.fails_at) {
        for (a.answer = -1; a.answer <= 1; a.answer += 2) {
            const bool recovers = a.answer > 0;
            N_VConst(1, a.x);
            a.products = 0, a.failing_count = &a.products;
            cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, a.b, TOL),
                         recovers ? SUNLS_ATIMES_FAIL_REC : SUNLS_ATIMES_FAIL_UNREC);
            a.preconditionings = 0, a.failing_count = &a.preconditionings;
            cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, a.b, TOL),
                         recovers ? SUNLS_PSOLVE_FAIL_REC : SUNLS_PSOLVE_FAIL_UNREC);
            a.failing_count = &a.set_ups;
            cr_assert_eq(SUNLinSolSetup(S, NULL),
                         recovers ? SUNLS_PSET_FAIL_REC : SUNLS_PSET_FAIL_UNREC);
            cr_assert(N_VMin(a.x) == 1 && N_VMaxNorm(a.x) == 1, "x is as it was");
        }
    }
    a.failing_count = NULL;
    SUCCEEDS(solve_from_zero(S, &a, TOL));
    OK(N_VGetFailure_Sinter(a.x));
    SUNLinSolFree(S);
    close_chain(&a);
}

BACKEND_TEST(matrix_free, lets_the_integrator_recover_from_nan) {
    chain a = open_chain(ctx, ORDER, false);
    SUNLinearSolver S = own_solver(&a, SINTER_GMRES, SUN_PREC_NONE, MAXL);
    a.above = NAN;
    cr_assert_eq(solve_from_zero(S, &a, TOL), SUNLS_CONV_FAIL);
    a.above = -1;
    SUCCEEDS(solve_from_zero(S, &a, TOL));
    N_VConst(NAN, a.b);
    cr_assert_eq(solve_from_zero(S, &a, TOL), SUNLS_CONV_FAIL);
    SUNLinSolFree(S);
    close_chain(&a);
}

BACKEND_TEST(matrix_free, refuses_bad_arguments) {
    chain a = open_chain(ctx, ORDER, false);
    N_Vector serial = new_vector(NULL, ORDER, NULL);
    MAKES_NOTHING(SUNLinSol_Sinter(serial, SINTER_GMRES, 0, 0, sundials()), "y is not a Sinter");
    MAKES_NOTHING(SUNLinSol_Sinter(a.x, SINTER_GMRES, 4, 0, sundials()), "pretype is 4");
    MAKES_NOTHING(SUNLinSol_Sinter(a.x, (sinter_method)77, 0, 0, sundials()), "method");
    MAKES_NOTHING(SUNLinSol_Sinter(a.x, SINTER_GMRES, 0, 5000, sundials()), "5000");
    MAKES_NOTHING(SUNLinSol_Sinter(a.x, SINTER_GMRES, 0, 0, NULL), "sunctx is NULL");
    MAKES_NOTHING(SUNLinSol_SinterGetReport(NULL), "S is NULL");

    SUNLinearSolver S = SUNLinSol_Sinter(a.x, SINTER_GMRES, SUN_PREC_LEFT, 0, sundials());
    REFUSED(SUNLinSol_SinterSetMaxIters(S, 0), "max_iterations is 0");
    cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, a.b, TOL), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "no ATimes");
    SUCCEEDS(SUNLinSolSetATimes(S, &a, chain_multiply));
    cr_assert_eq(SUNLinSolInitialize(S), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "no PSolve");
    attach(S, &a, false);
    cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, serial, TOL), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "SUNLinSolSolve: an operand is not a Sinter vector");
    cr_assert_eq(SUNLinSolSolve(S, NULL, a.x, a.b, -1), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(a.x), "tol is -1");
    SUNLinSolFree(S);
    N_VDestroy(serial);
    close_chain(&a);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}
