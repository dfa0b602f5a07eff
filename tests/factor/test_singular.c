/* Matrices that are singular by their pattern, or by their values. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/assembly.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum defect { EMPTY_ROW, EMPTY_COLUMN, THREE_ROWS_IN_TWO_COLUMNS, DEFECTS } defect;

/* The defect lies in rows 8 to 11, which no entry links to the others. */
static host_matrix defective(sinter_dtype dtype, defect kind, bool stores_zeros) {
    host_matrix whole = band_matrix(dtype, (band){20, 3, 3, 4});
    assembly parts = {.rows = whole.rows};
    for (int64_t row = 0; row < whole.rows; ++row)
        for (int64_t k = whole.offsets[row]; k < whole.offsets[row + 1]; ++k) {
            const int64_t column = whole.columns[k];
            const bool is_lost = kind == EMPTY_ROW      ? row == 9
                                 : kind == EMPTY_COLUMN ? column == 9
                                                        : row >= 8 && row <= 10 && column >= 10;
            if (!is_lost || stores_zeros)
                assembly_add(&parts, row, column, is_lost ? 0 : whole.values[k]);
        }
    matrix_free(&whole);
    return assembly_finish(&parts, dtype);
}

static bool is_to_blame(defect kind, int64_t row) {
    return kind == EMPTY_ROW ? row == 9 : row >= 8 && row <= (kind == EMPTY_COLUMN ? 11 : 10);
}

static const sinter_preconditioner MATCHING_KINDS[] = {SINTER_PRECONDITIONER_AUTO, ILUT, LU};

static double size_of_x(const linear_system *system) {
    number *x = fetch(&system->x);
    double size = 0;
    for (int64_t row = 0; row < system->a->rows; ++row)
        size = isnan(cabs(x[row])) ? INFINITY : fmax(size, cabs(x[row]));
    free(x);
    return size;
}

static void solve_defective(sinter_context *ctx, bool is_consistent) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int trial = 0; trial < 2 * DEFECTS; ++trial) {
            host_matrix a = defective(dtype, (defect)(trial / 2), trial % 2);
            number *b = is_consistent ? reachable_rhs(&a) : random_vector(&a);
            for (size_t k = 0; k < COUNT_OF(MATCHING_KINDS); ++k) {
                linear_system system = system_open_with(ctx, &a, b, setup_of(MATCHING_KINDS[k]));
                const sinter_solve_report *report = &system.report;
                char words[64];
                system_try(&system);
                snprintf(words, sizeof words, "in row %d (counted from 0)",
                         (int)report->singular_row);
                cr_expect(is_consistent
                              ? report->reason == SINTER_CONVERGED && size_of_x(&system) < 1e3
                              : report->looks_singular &&
                                    strstr(sinter_last_error(), "structurally singular") &&
                                    strstr(sinter_last_error(), words),
                          "trial %d with %s in %s: %s, with x up to %g", trial,
                          sinter_preconditioner_name(MATCHING_KINDS[k]), sinter_dtype_name(dtype),
                          sinter_reason_name(report->reason), size_of_x(&system));
                cr_expect(is_to_blame((defect)(trial / 2), report->singular_row),
                          "trial %d names row %d", trial, (int)report->singular_row);
                system_close(&system);
            }
            free(b);
            matrix_free(&a);
        }
    }
}

BACKEND_TEST(singular, by_its_pattern_is_named_with_a_row) {
    solve_defective(ctx, false);
}

BACKEND_TEST(singular, by_its_pattern_is_solved_for_a_b_that_it_reaches) {
    solve_defective(ctx, true);
}

BACKEND_TEST(singular, by_its_pattern_has_no_inverse_to_apply) {
    host_matrix a = defective(SINTER_F64, EMPTY_ROW, false);
    FOR_EACH_PIVOTED_KIND(kind) {
        sinter_solver_setup setup = setup_of(kind);
        sinter_precond *m = NULL;
        setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
        REFUSED(sinter_precond_create(ctx, &setup, &m), "in row 9 (counted from 0)");
        cr_expect_null(m);
    }
    matrix_free(&a);
}

/* Nothing holds the grid. Its diagonal is rounded, so the matrix is only nearly singular. */
static host_matrix floating_grid(sinter_dtype dtype, int64_t side) {
    random_source random = {8};
    assembly parts = {.rows = side * side};
    for (int64_t point = 0; point < parts.rows; ++point) {
        if (point % side > 0)
            assembly_link(&parts, point, point - 1,
                          1.1 + creal(random_number(&random, SINTER_F64, 0)));
        if (point >= side)
            assembly_link(&parts, point, point - side,
                          1.1 + creal(random_number(&random, SINTER_F64, 0)));
    }
    return assembly_finish(&parts, dtype);
}

/* With each preconditioner that needs no callback. An x that fits b has elements of about 1. */
static void expect_no_huge_x(sinter_context *ctx, const host_matrix *a, const number *b,
                             double tolerance, bool is_reachable) {
    FOR_KINDS_FROM(SINTER_PRECONDITIONER_NONE, kind) {
        if (kind == SINTER_PRECONDITIONER_CALLBACK)
            continue;
        linear_system system = system_open_with(ctx, a, b, setup_of(kind));
        system.options.tolerance = tolerance;
        system.options.max_iterations = 400;
        system_try(&system);
        cr_expect(system.report.reason == SINTER_CONVERGED ? size_of_x(&system) < 1e3
                                                           : !is_reachable,
                  "%s on %d rows of %s, for a tolerance of %g: %s with %s, and x up to %g",
                  sinter_preconditioner_name(kind), (int)a->rows, sinter_dtype_name(a->dtype),
                  tolerance, sinter_reason_name(system.report.reason),
                  sinter_method_name(system.report.method), size_of_x(&system));
        system_close(&system);
    }
}

static void solve_floating(sinter_context *ctx, double imbalance, double tolerance) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = floating_grid(dtype, is_complex_type(dtype) ? 6 : 14);
        number *b = reachable_rhs(&a);
        for (int64_t row = 0; row < a.rows; ++row)
            b[row] = round_to(dtype, b[row] + imbalance);
        expect_no_huge_x(ctx, &a, b, tolerance, imbalance == 0);
        free(b);
        matrix_free(&a);
    }
}

BACKEND_TEST(singular, by_its_values_is_solved_for_a_balanced_b) {
    solve_floating(ctx, 0, SINTER_DEFAULT_TOLERANCE);
}

BACKEND_TEST(singular, by_its_values_gives_no_huge_x_for_a_slight_imbalance) {
    solve_floating(ctx, 1e-6, SINTER_DEFAULT_TOLERANCE);
    solve_floating(ctx, 1e-3, 1e-4);
    solve_floating(ctx, 1e-3, 1e-2);
}

BACKEND_TEST(singular, by_its_values_gives_no_huge_x_for_a_gross_imbalance) {
    solve_floating(ctx, 1, SINTER_DEFAULT_TOLERANCE);
    solve_floating(ctx, 1, 0.1);
}

/* x = (1 - 1/ε, 1/ε) leaves no residual at all, yet one rounding of A would make it singular. */
BACKEND_TEST(singular, but_for_its_last_bit_gives_no_huge_x) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = dense_matrix(dtype, 2, (number[]){1, 1, 1, 1 + epsilon_of(dtype)});
        expect_no_huge_x(ctx, &a, (number[]){1, 2}, SINTER_DEFAULT_TOLERANCE, false);
        matrix_free(&a);
    }
}

BACKEND_TEST(singular, by_its_values_costs_complete_lu_one_pivot) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = floating_grid(dtype, 14);
        number *b = constant_vector(a.rows, 1);
        linear_system system = system_open_with(ctx, &a, b, setup_of(LU));
        const sinter_solve_report *report = &system.report;
        system_try(&system);
        cr_expect(report->reason != SINTER_CONVERGED && report->looks_singular &&
                  report->singular_row == -1);
        cr_expect(report->factors.failed_pivots == 1 && report->factors.failed_row >= 0);
        system_close(&system);
        free(b);
        matrix_free(&a);
    }
}
