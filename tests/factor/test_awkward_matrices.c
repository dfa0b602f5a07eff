/* Matrices that tempt complete LU, or the climb to it, into a wrong or a very slow way. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/assembly.h"

#include <math.h>

static sinter_solve_report solve_reachable(sinter_context *ctx, host_matrix a,
                                           sinter_solver_setup setup) {
    number *b = reachable_rhs(&a);
    linear_system system = system_open_with(ctx, &a, b, setup);
    system_solve(&system, SINTER_CONVERGED);
    system_close(&system);
    free(b);
    matrix_free(&a);
    return system.report;
}

/* A free rod, and a last row that holds its mean at zero. */
static host_matrix rod_with_a_mean(int64_t points) {
    assembly parts = {.rows = points + 1};
    for (int64_t point = 0; point < points; ++point) {
        if (point > 0)
            assembly_link(&parts, point - 1, point, 1);
        assembly_add(&parts, point, points, 1);
        assembly_add(&parts, points, point, 1);
    }
    return assembly_finish(&parts, SINTER_F64);
}

BACKEND_TEST(awkward, a_dense_border_delays_no_pivots) {
    for (int is_hermitian = 0; is_hermitian < 2; ++is_hermitian) {
        const sinter_solve_report report =
            solve_reachable(ctx, rod_with_a_mean(3000),
                            setup_with(LU, is_hermitian ? SINTER_MINRES : SINTER_GMRES));
        cr_expect_leq(report.factors.entries, 7 * 3001);
    }
}

BACKEND_TEST(awkward, stored_zeros_of_a_singular_matrix_make_no_fill) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){.side = 40});
    for (int64_t row = 0; row < a.rows; ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            a.values[k] = row < 40 && a.columns[k] < 40 ? a.values[k] : 0;
    const sinter_solve_report report = solve_reachable(ctx, a, DEFAULT_SETUP);
    cr_expect(report.singular_row == 40 && report.lu_entries < 2 * 1600, "%g entries",
              report.lu_entries);
}

/* The last constraint is a sum of two others, up to rounding. */
BACKEND_TEST(awkward, a_redundant_constraint_costs_no_good_equation) {
    enum { UNKNOWNS = 3, ROWS = 6 };
    random_source random = {19};
    for (int trial = 0; trial < 60; ++trial) {
        number *draws = random_numbers(&random, SINTER_F64, 0, 2 * UNKNOWNS);
        assembly parts = {.rows = ROWS};
        for (int j = 0; j < UNKNOWNS; ++j) {
            const number column[] = {draws[j], draws[UNKNOWNS + j],
                                     0.3 * draws[j] + 7 * draws[UNKNOWNS + j]};
            assembly_add(&parts, j, j, 1);
            for (int i = UNKNOWNS; i < ROWS; ++i) {
                assembly_add(&parts, i, j, column[i - UNKNOWNS]);
                assembly_add(&parts, j, i, column[i - UNKNOWNS]);
            }
        }
        cr_expect_eq(solve_reachable(ctx, assembly_finish(&parts, SINTER_F64), setup_of(LU))
                         .factors.failed_pivots,
                     1);
        free(draws);
    }
}

/* Each row sums to zero, but for the rounding of its entries. */
BACKEND_TEST(awkward, a_singular_chain_of_states_is_not_at_rounding_level) {
    const number rates[][9] = {{-0.1, 0.1, 0, 0.8, -1, 0.2, 0, 0.2, -0.2},
                               {-0.3, 0.3, 0, 0.8, -1.7, 0.9, 0, 0.3, -0.3}};
    const number rights[][3] = {{0.5, 0.6, -0.2}, {0.2, 0.3, -0.1}};
    for (size_t r = 0; r < COUNT_OF(rates); ++r) {
        host_matrix a = dense_matrix(SINTER_F32, 3, rates[r]);
        linear_system system = system_open_with(ctx, &a, rights[r], DEFAULT_SETUP);
        system_try(&system);
        cr_expect(system.report.looks_singular, "%s", sinter_reason_name(system.report.reason));
        system_close(&system);
        matrix_free(&a);
    }
}

/* x is over a million times b, and exact. */
BACKEND_TEST(awkward, a_huge_x_converges_if_complete_lu_vouches_for_it) {
    enum { ROWS = 3000 };
    host_matrix a = tridiagonal_matrix(SINTER_F32, ROWS, (stencil){-1, 2, -1, 0});
    number *ones = constant_vector(ROWS, 1), parabola[ROWS];
    for (int i = 0; i < ROWS; ++i)
        parabola[i] = 0.5 * (i + 1) * (ROWS - i);
    linear_system system = system_open_with(ctx, &a, ones, DEFAULT_SETUP);
    system_solve(&system, SINTER_CONVERGED);
    cr_expect_lt(system_error(&system, parabola), 1e-6);
    system_close(&system);
    matrix_free(&a);
    free(ones);
}

BACKEND_TEST(awkward, a_long_chain_without_a_diagonal_goes_straight_to_lu) {
    const sinter_solve_report report = solve_reachable(
        ctx, tridiagonal_matrix(SINTER_F64, 300000, (stencil){1, 0, 1, 0}), DEFAULT_SETUP);
    cr_expect(report.attempt_count == 1 && report.preconditioner == LU);
}

BACKEND_TEST(awkward, no_solve_ends_as_too_slow) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){14, .floats = true});
    number *b = random_vector(&a);
    sinter_solver_setup setup = DEFAULT_SETUP;
    setup.max_factor_entries = 2000;
    setup.fill_ratio = 1;
    for (int64_t limit = 100; limit <= 500; limit += 50) {
        linear_system system = system_open_with(ctx, &a, b, setup);
        system.options.max_iterations = limit;
        system_try(&system);
        cr_expect_neq(system.report.reason, SINTER_TOO_SLOW, "with %d iterations", (int)limit);
        system_close(&system);
    }
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(awkward, nothing_follows_complete_lu_at_rounding_level) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){30, .shift = -0.3});
    random_source random = {23};
    number *units = random_numbers(&random, SINTER_F64, 0, a.rows), *b = random_vector(&a);
    for (int64_t row = 0; row < a.rows; ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            a.values[k] *= ldexp(1, (int)(27 * creal(units[row])) +
                                        (int)(27 * creal(units[a.rows - 1 - a.columns[k]])));
    linear_system system = system_open_with(ctx, &a, b, DEFAULT_SETUP);
    system_try(&system);
    cr_expect(system.report.preconditioner == LU && system.report.scaled_residual < 1e-8,
              "%s at %g", sinter_preconditioner_name(system.report.preconditioner),
              system.report.scaled_residual);
    system_close(&system);
    matrix_free(&a);
    free(units), free(b);
}
