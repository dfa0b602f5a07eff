/* A solve that cannot converge says why, soon, and leaves the best x that it saw. system_try holds
   the status and the message against the reason. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

#include <string.h>

BACKEND_TEST(failure, the_default_tolerance_is_the_types_own) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const bool is_single = epsilon_of(dtype) > 1e-10;
        host_matrix a = grid_matrix(dtype, (grid){10, .shift = 0.1});
        number *b = grid_load(10);
        linear_system system = system_open_with(ctx, &a, b, DEFAULT_SETUP);
        system_solve(&system, SINTER_CONVERGED);
        cr_assert_eq(system.report.tolerance, is_single ? 1e-5 : 1e-8);
        OK(sinter_solve(ctx, system.solver, NULL, &system.b.view, &system.x.view, &system.report));
        cr_assert_eq(system.report.tolerance, is_single ? 1e-5 : 1e-8);
        system.options.tolerance = 1e-8;
        system_solve(&system, is_single ? SINTER_ROUNDING_LEVEL : SINTER_CONVERGED);
        matrix_free(&a);
        free(b);
    }
}

/* x reaches 2e4, so rounding it to floats leaves a residual of 1e-3. CG needs 700 iterations for
   that. */
BACKEND_TEST(failure, single_precision_poisson_ends_at_rounding_level) {
    host_matrix a = grid_matrix(SINTER_F32, (grid){.side = 512});
    const sinter_solver_setup setups[] = {setup_for(SINTER_METHOD_AUTO, true), DEFAULT_SETUP};
    for (int switches = 0; switches < 2; ++switches) { /* the default turns to multigrid */
        linear_system system = system_open_with(ctx, &a, NULL, setups[switches]);
        OK(sinter_fill(ctx, sinter_real(1), &system.b.view));
        system_solve(&system, SINTER_ROUNDING_LEVEL);
        const sinter_solve_report *report = &system.report;
        cr_assert(report->scaled_residual < 2e-3 && report->iterations < 1500 &&
                      report->attempt_count == 1 + switches && !report->looks_singular,
                  "%g after %d", report->scaled_residual, (int)report->iterations);
    }
    matrix_free(&a);
}

/* The condition number is 1.6e6, and x is right to its last digits. */
BACKEND_TEST(failure, a_long_rod_in_single_precision_is_not_singular) {
    enum { ROWS = 2000 };
    host_matrix a = tridiagonal_matrix(SINTER_F32, ROWS, (stencil){-1, 2, -1, 0});
    linear_system system = system_open_with(ctx, &a, NULL, DEFAULT_SETUP);
    OK(sinter_fill(ctx, sinter_real(0.7), &system.b.view));
    system_solve(&system, SINTER_ROUNDING_LEVEL);
    number parabola[ROWS];
    for (int i = 0; i < ROWS; ++i)
        parabola[i] = 0.35 * (i + 1) * (ROWS - i);
    cr_assert(!system.report.looks_singular && system_error(&system, parabola) < 1e-4);
    matrix_free(&a);
}

/* No x gets below b's part along the ones, which is `imbalance` of it. */
static void assert_floats(sinter_context *ctx, sinter_dtype dtype, int64_t side, double imbalance) {
    host_matrix a = grid_matrix(dtype, (grid){side, .floats = true});
    number *b = random_numbers(&(random_source){45}, dtype, 0, a.rows), mean = 0;
    double squares = 0;
    for (int64_t row = 0; row < a.rows; ++row)
        mean += b[row] / (double)a.rows;
    for (int64_t row = 0; row < a.rows; ++row)
        squares += pow(cabs(b[row] - mean), 2);
    for (int64_t row = 0; row < a.rows; ++row)
        b[row] = round_to(dtype, b[row] - mean + imbalance * sqrt(squares / (double)a.rows));
    linear_system system = system_open_with(ctx, &a, b, DEFAULT_SETUP);
    system_solve(&system, SINTER_STAGNATION);
    cr_assert(strstr(sinter_last_error(), "the matrix looks singular"), "%s", sinter_last_error());
    cr_assert(system.report.looks_singular &&
                  system.report.relative_residual < (dtype == SINTER_F32 ? 3 : 1.5) * imbalance &&
                  system.report.iterations < 60 * side,
              "%s, side %d: %g after %d", sinter_dtype_name(dtype), (int)side,
              system.report.relative_residual, (int)system.report.iterations);
    system.options.tolerance = 10 * imbalance;
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_not(system.report.looks_singular);
    system_close(&system);
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(failure, a_floating_body_looks_singular_near_its_least_residual) {
    for (int64_t side = 4; side < 50; side = 2 * side + 1) {
        assert_floats(ctx, SINTER_F64, side, 1e-6);
        assert_floats(ctx, SINTER_C128, side, 0.03);
        assert_floats(ctx, SINTER_F32, side, 0.01);
    }
}

/* The second row is minus the first, and b is at right angles to all that they can give. */
BACKEND_TEST(failure, dependent_rows_look_singular_at_the_least_residual) {
    host_matrix a = dense_matrix(SINTER_C128, 3, (number[]){1, -2, 0, -1, 2, 0, 0, 0, 3 * I});
    linear_system system = system_open_with(ctx, &a, (number[]){1, 1, 1}, DEFAULT_SETUP);
    system_try(&system);
    cr_assert(system.report.reason != SINTER_CONVERGED && system.report.looks_singular);
    cr_assert_float_eq(system.report.relative_residual, sqrt(2.0 / 3), 1e-6);
    cr_assert_lt(system_error(&system, NULL), 100);
    matrix_free(&a);
}

BACKEND_TEST(failure, a_consistent_singular_system_converges) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){15, .floats = true});
    number *x = random_numbers(&(random_source){46}, SINTER_F64, 0, a.rows), *b = product_of(&a, x);
    linear_system system = system_open_with(ctx, &a, b, DEFAULT_SETUP);
    system_solve(&system, SINTER_CONVERGED);
    system.options.tolerance = 1e-30;
    system_solve(&system, SINTER_ROUNDING_LEVEL);
    cr_assert_not(system.report.looks_singular);
    matrix_free(&a);
    free(x);
    free(b);
}

BACKEND_TEST(failure, divergence_is_found_and_the_start_is_kept) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, 200, (stencil){-1.9, 2, 1.7, 0});
    linear_system system = system_open_with(ctx, &a, NULL, setup_for(SINTER_CG, false));
    system_solve(&system, SINTER_DIVERGED);
    cr_assert(system.report.scaled_residual <= 1 && !system.report.looks_singular &&
                  system.report.iterations < 1000,
              "%d", (int)system.report.iterations);
    matrix_free(&a);
}

/* On a rod with an even load, CG's first steps raise the residual while the error falls. */
BACKEND_TEST(failure, only_cg_returns_a_last_iterate_that_measures_worse) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, 100, (stencil){-1, 2, -1, 0});
    FOR_EACH_METHOD(method) {
        linear_system system = system_open_with(ctx, &a, NULL, setup_for(method, false));
        OK(sinter_fill(ctx, sinter_real(1), &system.b.view));
        system.options.max_iterations = 2;
        system_solve(&system, SINTER_ITERATION_LIMIT);
        cr_assert_eq(system.report.scaled_residual > 1, is_a_cg(method), "%s",
                     sinter_method_name(method));
    }
    matrix_free(&a);
}

BACKEND_TEST(failure, a_guess_that_nothing_beats_comes_back) {
    host_matrix a = diagonal_matrix(SINTER_F64, 2, (double[]){1, -1});
    linear_system system = system_open_with(ctx, &a, NULL, setup_for(SINTER_CG, false));
    system.x = place_doubles(ctx, 2, (double[]){0.5, 0.49});
    system.options.use_guess = 1;
    system_solve(&system, SINTER_INDEFINITE);
    cr_assert_eq(system_error(&system, (number[]){0.5, 0.49}), 0);
    matrix_free(&a);
}

BACKEND_TEST(failure, a_fixed_count_runs_past_rounding_level_but_fails_on_nan) {
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method) {
        host_matrix a = grid_matrix(SINTER_F32, (grid){6, .shift = 0.3});
        number *b = random_numbers(&(random_source){47}, SINTER_F32, 0, a.rows);
        linear_system system = system_open_with(ctx, &a, b, setup_for(method, true));
        system.options.tolerance = 0;
        system.options.max_iterations = 400;
        system_solve(&system, SINTER_ITERATION_LIMIT);
        cr_assert(system.report.iterations == 400 && system.report.scaled_residual < 1e-6);
        OK(sinter_fill(ctx, sinter_real(NAN), &system.b.view));
        system_solve(&system, SINTER_NOT_FINITE);
        cr_assert_eq(system.report.attempt_count, 1);
        matrix_free(&a);
        free(b);
    }
}

/* x is a unit vector, so each restart gains digits until the range of doubles ends. */
BACKEND_TEST(failure, a_fixed_count_ends_when_the_residual_vanishes) {
    for (uint64_t seed = 0; seed < 70; ++seed) {
        enum { ROWS = 6 };
        number *values = random_numbers(&(random_source){60 + seed}, SINTER_F64, 0, ROWS * ROWS),
               b[ROWS];
        const sinter_method method = (sinter_method)(seed % (SINTER_METHOD_AUTO + 1));
        for (int i = 0; i < ROWS; ++i) {
            for (int j = 0; j < i && needs_hermitian(method); ++j)
                values[j * ROWS + i] = values[i * ROWS + j];
            values[i * ROWS + i] += ROWS;
        }
        for (int i = 0; i < ROWS; ++i)
            b[i] = values[i * ROWS];
        host_matrix a = dense_matrix(SINTER_F64, ROWS, values);
        linear_system system = system_open_with(ctx, &a, b, setup_for(method, seed % 2));
        system.options.tolerance = 0;
        system.options.max_iterations = 500;
        OK(sinter_solve(ctx, system.solver, &system.options, &system.b.view, &system.x.view,
                        &system.report));
        cr_assert(system.report.reason == SINTER_CONVERGED &&
                      system_error(&system, (number[ROWS]){1}) < 1e-139,
                  "seed %d: %s", (int)seed, sinter_reason_name(system.report.reason));
        system_close(&system);
        matrix_free(&a);
        free(values);
    }
}

static double residual_at_the_limit(sinter_context *ctx, stencil weights) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, 100, weights);
    sinter_solver_setup setup = DEFAULT_SETUP;
    setup.rows = a.rows;
    setup.apply = stencil_apply;
    setup.apply_user = &weights;
    linear_system system = system_open_with(ctx, &a, NULL, setup);
    OK(sinter_fill(ctx, sinter_real(1), &system.b.view));
    system.options.max_iterations = 10;
    system_solve(&system, SINTER_ITERATION_LIMIT);
    matrix_free(&a);
    return system.report.relative_residual;
}

BACKEND_TEST(failure, an_operator_must_prove_hermitian_for_cg_to_return_its_last) {
    cr_assert_gt(residual_at_the_limit(ctx, (stencil){-1, 2, -1, 0}), 1);
    cr_assert_eq(residual_at_the_limit(ctx, (stencil){-1.5, 2, -0.5, 0}), 1);
}

BACKEND_TEST(failure, a_weak_diagonal_entry_is_no_null_direction) {
    for (int variant = 0; variant < 8; ++variant) {
        const sinter_dtype dtype = variant % 2 ? SINTER_F32 : SINTER_F64;
        const double weak = (variant / 2 % 2 ? 1 : -1) * (variant % 2 ? 1e-16 : 1e-32);
        host_matrix a =
            dense_matrix(dtype, 3, (number[]){2, 1, 1, 1, 2, 0.5, variant / 4 ? 1 : -1, 0.5, weak});
        linear_system system = system_open_with(ctx, &a, NULL, DEFAULT_SETUP);
        system_solve(&system, SINTER_CONVERGED);
        cr_assert_lt(system_error(&system, NULL), 1e-4);
        system = system_open_with(ctx, &a, NULL, setup_for(SINTER_GMRES, true));
        system_try(&system);
        cr_assert_not(system.report.looks_singular);
        matrix_free(&a);
    }
}
