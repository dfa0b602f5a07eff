/* The automatic choice's climb through the factorizations, and its budget. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"

#include <stdio.h>
#include <string.h>

typedef struct path {
    char text[128];
} path;

/* The preconditioners of the attempts, as in "jacobi ilu". */
static path path_of(const sinter_solve_report *report) {
    path taken = {""};
    for (int a = 0, used = 0; a < report->attempt_count; ++a)
        used += snprintf(taken.text + used, sizeof taken.text - (size_t)used, "%s%s", a ? " " : "",
                         sinter_preconditioner_name(report->attempts[a].preconditioner));
    return taken;
}

static void expect_path(const linear_system *system, const char *wanted) {
    const path taken = path_of(&system->report);
    cr_expect(strcmp(taken.text, wanted) == 0, "in %s, it took \"%s\", not \"%s\"",
              sinter_dtype_name(system->a->dtype), taken.text, wanted);
}

static sinter_solve_report solve_by(sinter_context *ctx, const host_matrix *a,
                                    sinter_solver_setup setup, const char *wanted) {
    number *b = reachable_rhs(a);
    linear_system system = system_open_with(ctx, a, b, setup);
    system_solve(&system, SINTER_CONVERGED);
    expect_path(&system, wanted);
    system_close(&system);
    free(b);
    return system.report;
}

/* Not Hermitian, and the further from definite the larger the shift. */
static host_matrix wave_in_a_flow(sinter_dtype dtype, double shift) {
    return grid_matrix(dtype, (grid){40, .drift = 0.125, .shift = -shift});
}

static sinter_solver_setup with_budget(double entries, double fill_ratio) {
    sinter_solver_setup setup = DEFAULT_SETUP;
    setup.max_factor_entries = entries;
    setup.fill_ratio = fill_ratio;
    return setup;
}

BACKEND_TEST(automatic, goes_straight_to_lu_on_a_zero_diagonal) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix all[] = {saddle_matrix(dtype, 200),
                             with_rows_rotated(dominant_model(dtype, PLANE, 12), 5)};
        for (host_matrix *a = all; a < all + COUNT_OF(all); matrix_free(a++)) {
            const sinter_solve_report report = solve_by(ctx, a, DEFAULT_SETUP, "lu");
            cr_expect(report.iterations <= 2 && !report.lu_is_over_budget &&
                      report.setup_seconds > 0);
            cr_expect(report.lu_entries >= (double)a->entries &&
                      report.lu_entries >= (double)report.factors.entries / 2);
        }
    }
}

/* Such a matrix is its own factorization. */
BACKEND_TEST(automatic, estimates_a_permuted_triangle_exactly) {
    host_matrix a = with_rows_rotated(band_matrix(SINTER_F64, (band){10, 1, 0, 0}), 3);
    const sinter_solve_report report = solve_by(ctx, &a, DEFAULT_SETUP, "lu");
    cr_expect(report.lu_entries == (double)a.entries && report.lu_work >= 0,
              "%g entries and %g multiply-adds for %d entries", report.lu_entries, report.lu_work,
              (int)a.entries);
    matrix_free(&a);
}

BACKEND_TEST(automatic, factors_nothing_where_jacobi_is_enough) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix all[] = {model_matrix(dtype, POISSON, 10), dominant_model(dtype, PLANE, 30)};
        for (host_matrix *a = all; a < all + COUNT_OF(all); matrix_free(a++)) {
            const sinter_solve_report report = solve_by(ctx, a, DEFAULT_SETUP, "jacobi");
            cr_expect(report.factors.preconditioner == SINTER_PRECONDITIONER_NONE &&
                      report.factors.entries == 0);
            cr_expect(report.lu_entries == 0 && !report.lu_is_over_budget &&
                      report.singular_row == -1);
        }
    }
}

BACKEND_TEST(automatic, goes_on_to_a_cheap_lu_when_jacobi_is_slow) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = wave_in_a_flow(dtype, 1.25);
        cr_expect_eq(solve_by(ctx, &a, DEFAULT_SETUP, "jacobi lu").attempts[0].reason,
                     SINTER_TOO_SLOW);
        matrix_free(&a);
    }
}

/* In single precision, incomplete factors of these matrices are too unstable to finish the solve.
 */
BACKEND_TEST(automatic, takes_weaker_factors_as_the_budget_falls) {
    for (sinter_dtype dtype = SINTER_F64; dtype <= SINTER_C128; dtype += SINTER_C128 - SINTER_F64) {
        host_matrix mild = wave_in_a_flow(dtype, 0.3), hard = wave_in_a_flow(dtype, 1.25);
        const double complete = solve_by(ctx, &hard, DEFAULT_SETUP, "jacobi lu").lu_entries;
        const sinter_solve_report reports[] = {
            solve_by(ctx, &hard, with_budget(0.9 * complete, 4), "jacobi ilu ilut"),
            solve_by(ctx, &mild, with_budget(0.3 * complete, 4), "jacobi ilu")};
        for (size_t r = 0; r < COUNT_OF(reports); ++r)
            cr_expect(reports[r].lu_is_over_budget && reports[r].lu_entries == complete &&
                      (double)reports[r].factors.entries <= 0.9 * complete);
        matrix_free(&mild), matrix_free(&hard);
    }
}

BACKEND_TEST(automatic, starts_the_next_solve_with_what_worked) {
    host_matrix a = wave_in_a_flow(SINTER_F64, 0.3);
    const sinter_solver_setup setups[] = {DEFAULT_SETUP, with_budget(1e4, 4)};
    for (size_t s = 0; s < COUNT_OF(setups); ++s) {
        linear_system system = system_open_with(ctx, &a, NULL, setups[s]);
        sinter_solver_info info = SINTER_SOLVER_INFO_INIT;
        system_solve(&system, SINTER_CONVERGED);
        expect_path(&system, s ? "jacobi ilu" : "jacobi lu");
        OK(sinter_solver_get_info(system.solver, &info));
        cr_expect_eq(info.preconditioner, s ? ILU : LU);
        system_solve(&system, SINTER_CONVERGED);
        expect_path(&system, s ? "ilu" : "lu");
        cr_expect(system.report.setup_seconds == 0 &&
                  strstr(system.report.attempts->why, "earlier solve"));
        system_close(&system);
    }
    matrix_free(&a);
}

BACKEND_TEST(automatic, ends_with_advice_on_an_indefinite_cube_that_it_may_not_factor) {
    host_matrix a = helmholtz_matrix(SINTER_F64, 16, 2.25);
    for (int limits_work = 0; limits_work < 2; ++limits_work) {
        sinter_solver_setup setup = DEFAULT_SETUP;
        *(limits_work ? &setup.max_factor_work : &setup.max_factor_entries) = 1e5;
        linear_system system = open_system(ctx, &a, NULL, setup);
        const sinter_solve_report *report = &system.report;
        system.options.max_iterations = 200;
        system_solve(&system, SINTER_ITERATION_LIMIT);
        char estimate[64];
        snprintf(estimate, sizeof estimate, "about %.3g entries and %.3g", report->lu_entries,
                 report->lu_work);
        cr_expect(strstr(sinter_last_error(), estimate) &&
                      strstr(sinter_last_error(), "max_factor_entries"),
                  "%s", sinter_last_error());
        cr_expect(report->lu_is_over_budget && report->lu_entries > 1e5 && report->lu_work > 1e5 &&
                  !report->looks_singular);
        cr_expect(report->factors.entries <= 100000 && report->factors.preconditioner != LU);
        system_close(&system);

        setup.max_factor_entries = 1.5 * report->lu_entries,
        setup.max_factor_work = 1.5 * report->lu_work;
        system = open_system(ctx, &a, NULL, setup);
        system.options.max_iterations = 200;
        system_solve(&system, SINTER_CONVERGED);
        cr_expect(report->preconditioner == LU && !report->lu_is_over_budget);
        system_close(&system);
    }
    matrix_free(&a);
}

BACKEND_TEST(automatic, never_gives_minres_a_factorization) {
    host_matrix all[] = {helmholtz_matrix(SINTER_F64, 14, 2.25), saddle_matrix(SINTER_C128, 300)};
    int with_minres = 0, with_factors = 0;
    for (host_matrix *a = all; a < all + COUNT_OF(all); matrix_free(a++))
        for (int ratio = 1; ratio <= 64; ratio *= 4) {
            linear_system system =
                open_system(ctx, a, NULL, with_budget((double)(ratio * a->entries), 2));
            const sinter_solve_report *report = &system.report;
            system.options.max_iterations = 100;
            system_try(&system);
            for (const sinter_attempt *tried = report->attempts;
                 tried < report->attempts + report->attempt_count; ++tried) {
                with_minres += tried->method == SINTER_MINRES;
                with_factors += tried->preconditioner >= ILU;
                cr_expect(tried->method != SINTER_MINRES ||
                          tried->preconditioner == SINTER_PRECONDITIONER_JACOBI);
            }
            cr_expect_leq(report->factors.entries, ratio * a->entries);
            system_close(&system);
        }
    cr_expect(with_minres > 0 && with_factors > 0);
}

BACKEND_TEST(automatic, obeys_a_named_preconditioner_or_method) {
    host_matrix a = wave_in_a_flow(SINTER_F64, 1.25);
    static const sinter_preconditioner kinds[] = {SINTER_PRECONDITIONER_AUTO,
                                                  SINTER_PRECONDITIONER_JACOBI, BLOCK_JACOBI, ILU};
    for (size_t k = 0; k < COUNT_OF(kinds); ++k) {
        const bool names_method = kinds[k] == SINTER_PRECONDITIONER_AUTO;
        linear_system system =
            open_system(ctx, &a, NULL,
                        setup_with(kinds[k], names_method ? SINTER_BICGSTAB : SINTER_METHOD_AUTO));
        system.options.max_iterations = 300;
        system_try(&system);
        cr_expect_neq(system.report.reason, SINTER_CONVERGED);
        for (int t = 0; t < system.report.attempt_count; ++t) {
            const sinter_attempt *tried = &system.report.attempts[t];
            cr_expect(tried->preconditioner ==
                      (names_method ? SINTER_PRECONDITIONER_JACOBI : kinds[k]));
            cr_expect(!names_method || tried->method == SINTER_BICGSTAB);
        }
        system_close(&system);
    }
    matrix_free(&a);
}

BACKEND_TEST(automatic, keeps_to_one_attempt_for_a_fixed_count) {
    host_matrix a = wave_in_a_flow(SINTER_F64, 1.25);
    linear_system system = open_system(ctx, &a, NULL, DEFAULT_SETUP);
    system.options.tolerance = 0;
    system.options.max_iterations = 150;
    system_solve(&system, SINTER_ITERATION_LIMIT);
    expect_path(&system, "jacobi");
    cr_expect_eq(system.report.iterations, 150);
    system_close(&system);
    matrix_free(&a);
}
