/* What holds for block Jacobi, ILU, threshold ILU and complete LU alike. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/rewrites.h"

#include <math.h>

BACKEND_TEST(each_kind, serves_every_method_better_than_jacobi) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = is_complex_type(dtype) ? magnetic_matrix(dtype, 12, 0.2)
                                               : model_matrix(dtype, PLANE, 12);
        FOR_EACH_METHOD(method) {
            linear_system plain = open_system(ctx, &a, NULL, setup_for(method, true));
            plain.options.tolerance = 1e-4;
            system_solve(&plain, SINTER_CONVERGED);
            FOR_EACH_KIND(kind) {
                sinter_solver_setup setup = setup_with(kind, method);
                setup.block_size *= 6; /* a line of the grid */
                linear_system system = open_system(ctx, &a, NULL, setup);
                system.options = plain.options;
                system_solve(&system, SINTER_CONVERGED);
                const sinter_solve_report *report = &system.report;
                REQUIRE(report->attempt_count == 1 && report->method == method &&
                            report->preconditioner == kind &&
                            report->factors.preconditioner == kind,
                        "the setup was not obeyed");
                cr_expect_lt(report->iterations, kind == LU ? 3 : plain.report.iterations,
                             "%s with %s took %d", sinter_method_name(method),
                             sinter_preconditioner_name(kind), (int)report->iterations);
                system_close(&system);
            }
            system_close(&plain);
        }
        matrix_free(&a);
    }
}

BACKEND_TEST(each_kind, takes_unsorted_rows_repeats_and_wide_indices) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix tidy = dominant_model(dtype, POISSON, 6),
                    messy = dominant_model(dtype, POISSON, 6);
        number *x = random_vector(&tidy);
        for (int step = 0; step < 3; ++step) {
            if (step == 2)
                repeat_entries(&messy);
            if (step > 0)
                shuffle_rows_entries(&messy);
            FOR_EACH_KIND(kind) {
                sinter_solver_setup setup = setup_of(kind);
                number *wanted = apply_once(ctx, &tidy, setup, x);
                setup.matrix = matrix_upload(ctx, &messy, step == 1 ? SINTER_I32 : SINTER_I64);
                number *got = apply_once(ctx, &messy, setup, x);
                expect_near(&tidy, got, wanted, 64, sinter_preconditioner_name(kind));
                free(wanted), free(got);
            }
        }
        free(x);
        matrix_free(&tidy), matrix_free(&messy);
    }
}

static void expect_units_not_to_matter(sinter_context *ctx, sinter_dtype dtype,
                                       sinter_preconditioner kind, double unit) {
    host_matrix a = dominant_model(dtype, PLANE, 8);
    sinter_solver_setup setup = setup_of(kind);
    setup.drop_tolerance = 0, setup.fill_ratio = INFINITY;
    scale_matrix(&a, unit);
    expect_oracle(ctx, precond_for(ctx, &a, setup), &a, setup.block_size,
                  sinter_preconditioner_name(kind));
    linear_system system = system_open_with(ctx, &a, NULL, setup_of(kind));
    system_solve(&system, SINTER_CONVERGED);
    cr_expect(system.report.attempt_count == 1 && system.report.factors.failed_pivots == 0);
    cr_expect_lt(system_error(&system, NULL), 100 * system.report.tolerance);
    system_close(&system);
    matrix_free(&a);
}

BACKEND_TEST(each_kind, works_in_any_units) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const double unit = epsilon_of(dtype) > 1e-10 ? 1e25 : 1e200;
        FOR_EACH_KIND(kind) {
            expect_units_not_to_matter(ctx, dtype, kind, unit);
            expect_units_not_to_matter(ctx, dtype, kind, 1 / unit);
        }
    }
}

BACKEND_TEST(each_kind, changes_no_digit_of_x_when_a_is_scaled_by_a_power_of_two) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const int exponent = epsilon_of(dtype) > 1e-10 ? 61 : 601;
        FOR_EACH_KIND(kind) {
            uint64_t hashes[3];
            for (int side = 0; side < 3; ++side) {
                host_matrix a = dominant_model(dtype, PLANE, 8);
                scale_matrix(&a, ldexp(1, (side - 1) * exponent));
                linear_system system = system_open_with(ctx, &a, NULL, setup_of(kind));
                hashes[side] = system_solve(&system, SINTER_CONVERGED);
                system_close(&system);
                matrix_free(&a);
            }
            cr_expect(hashes[0] == hashes[1] && hashes[2] == hashes[1], "%s in %s",
                      sinter_preconditioner_name(kind), sinter_dtype_name(dtype));
        }
    }
}

BACKEND_TEST(each_kind, gives_back_its_memory) {
    host_matrix a = dominant_model(SINTER_F64, POISSON, 8);
    const int64_t before = usage_of(ctx).bytes_in_use;
    FOR_EACH_KIND(kind) {
        sinter_precond *m = precond_for(ctx, &a, setup_of(kind));
        cr_expect(factors_of(m).bytes > 0 &&
                  factors_of(m).bytes <= usage_of(ctx).bytes_in_use - before);
        sinter_precond_destroy(m);
        cr_expect_eq(usage_of(ctx).bytes_in_use, before);
    }
    matrix_free(&a);
}
