/* Threshold ILU and complete LU: pivoting, ordering and dropping. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"

#include <math.h>

static sinter_solver_setup dropping(double tolerance, double fill_ratio) {
    sinter_solver_setup setup = setup_of(ILUT);
    setup.drop_tolerance = tolerance;
    setup.fill_ratio = fill_ratio;
    return setup;
}

BACKEND_TEST(pivoted, invert_a_matrix_with_zeros_on_its_diagonal_if_nothing_is_dropped) {
    const sinter_solver_setup setups[] = {setup_of(LU), dropping(0, INFINITY)};
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix all[] = {with_rows_rotated(dominant_model(dtype, PLANE, 10), 37),
                             with_rows_rotated(band_matrix(dtype, (band){50, 0, 0, 0}), 1),
                             with_rows_rotated(band_matrix(dtype, (band){50, 4, 0, 0}), 9),
                             saddle_matrix(dtype, 60)};
        for (host_matrix *a = all; a < all + COUNT_OF(all); matrix_free(a++))
            for (size_t s = 0; s < COUNT_OF(setups); ++s) {
                sinter_precond *m = precond_for(ctx, a, setups[s]);
                expect_oracle(ctx, m, a, 0, sinter_preconditioner_name(setups[s].preconditioner));
                cr_expect(factors_of(m).failed_pivots == 0 && factors_of(m).failed_row == -1);
                sinter_precond_destroy(m);
            }
    }
}

/* In A's own order, the factors would be dense. */
BACKEND_TEST(pivoted, order_a_hub_last) {
    host_matrix a = with_hub(band_matrix(SINTER_F64, (band){500, 0, 0, 0}), 0, 1);
    cr_expect_eq(factors_of(precond_for(ctx, &a, setup_of(LU))).entries, a.entries);
    matrix_free(&a);
}

BACKEND_TEST(pivoted, threshold_ilu_is_stronger_the_less_it_drops) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = model_matrix(dtype, CONVECTION, 9);
        sinter_solve_report before = {.iterations = INT64_MAX};
        for (int digits = 1; digits <= 5; digits += 2) {
            linear_system system = open_system(ctx, &a, NULL, dropping(pow(10, -digits), INFINITY));
            system_solve(&system, SINTER_CONVERGED);
            cr_expect_gt(system.report.factors.entries, before.factors.entries);
            cr_expect_lt(system.report.iterations, before.iterations);
            before = system.report;
            system_close(&system);
        }
        matrix_free(&a);
    }
}

BACKEND_TEST(pivoted, threshold_ilu_keeps_to_its_fill_ratio) {
    for (int is_hermitian = 0; is_hermitian < 2; ++is_hermitian) {
        host_matrix a = model_matrix(SINTER_F64, is_hermitian ? POISSON : CONVECTION, 10);
        for (int ratio = 1; ratio <= 4; ++ratio) {
            sinter_solver_setup setup = dropping(0, ratio);
            setup.method = is_hermitian ? SINTER_CG : setup.method;
            const int64_t entries = factors_of(precond_for(ctx, &a, setup)).entries;
            cr_expect(entries <= ratio * a.entries && entries > ratio * a.entries / 4,
                      "%d entries for %d times %d", (int)entries, ratio, (int)a.entries);
        }
        matrix_free(&a);
    }
}

/* In the units of its unknowns, the matrix is [1 1 0; 1 2 0; 0 1 1]. */
BACKEND_TEST(pivoted, drop_no_pivot_because_a_column_is_large) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const double unit = epsilon_of(dtype) > 1e-10 ? 0x1p30 : 0x1p70;
        host_matrix a = dense_matrix(dtype, 3, (number[]){unit, 1, 0, unit, 2, 0, 0, 1, 1});
        FOR_EACH_PIVOTED_KIND(kind) {
            linear_system system = system_open_with(ctx, &a, (number[]){2, 3, 2}, setup_of(kind));
            system_try(&system);
            const double error = system_error(&system, (number[]){1 / unit, 1, 1});
            cr_expect(system.report.reason == SINTER_CONVERGED &&
                          system.report.factors.failed_pivots == 0 && error < 1e-5,
                      "%s in %s: %s with %d failed pivots, and an error of %g",
                      sinter_preconditioner_name(kind), sinter_dtype_name(dtype),
                      sinter_reason_name(system.report.reason),
                      (int)system.report.factors.failed_pivots, error);
            system_close(&system);
        }
        matrix_free(&a);
    }
}
