/* A solve is judged by the exact residual. system_solve holds it against the oracle's. */
#include "tests/solvers/system.h"

/* x is (1/10, 1/10), which no float holds, yet A x rounds to b. */
BACKEND_TEST(true_residual, is_not_rounded_away) {
    FOR_EACH_METHOD(method) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            host_matrix a = tridiagonal_matrix(dtype, 2, (stencil){1, 9, 1, 0});
            linear_system system =
                system_open_with(ctx, &a, (number[]){1, 1}, setup_for(method, false));
            system.options.tolerance = epsilon_of(dtype) / 100;
            system_solve(&system, SINTER_ROUNDING_LEVEL);
            cr_assert(system.report.relative_residual > system.options.tolerance &&
                      system.report.relative_residual < epsilon_of(dtype));
            system.options.tolerance = epsilon_of(dtype);
            system_solve(&system, SINTER_CONVERGED);
            matrix_free(&a);
        }
    }
}

/* Rows on both sides of each length at which the order of additions changes. */
static host_matrix uneven_matrix(random_source *random, sinter_dtype dtype) {
    static const int64_t lengths[] = {0, 1, 63, 64, 65, 255, 256, 257, 700, 2048, 2049, 9000};
    enum { ROWS = 1500, SPACING = 110 };
    host_matrix a = matrix_begin(dtype, ROWS, ROWS, 20000);
    for (int64_t row = 0; row < ROWS; a.offsets[++row] = a.entries) {
        const size_t special = (size_t)(row % SPACING ? ROWS : row / SPACING);
        for (int64_t k = special < COUNT_OF(lengths) ? lengths[special] : 2; k > 0; --k)
            matrix_append(&a, random_below(random, ROWS), random_number(random, dtype, 3));
    }
    return a;
}

/* b is A x rounded, so all that is left of the residual is that rounding. */
static double residual_of_a_rounded_product(sinter_context *ctx, sinter_dtype dtype,
                                            sinter_dtype index_dtype) {
    random_source random = {35};
    host_matrix a = uneven_matrix(&random, dtype);
    number *x = random_numbers(&random, dtype, 0, a.rows), *b = must_allocate(a.rows, sizeof *b);
    for (int64_t row = 0; row < a.rows; ++row)
        b[row] = round_to(dtype, (number)exact_row(&a, row, x, &(double){0}));
    sinter_solver_setup setup = setup_for(SINTER_BICGSTAB, false);
    setup.matrix = matrix_upload(ctx, &a, index_dtype);
    linear_system system = system_open_with(ctx, &a, b, setup);
    system.x = place(ctx, dtype, dense(a.rows), x);
    system.options.use_guess = 1;
    system.options.tolerance = 0;
    system.options.max_iterations = 0;
    system_solve(&system, SINTER_ITERATION_LIMIT);
    matrix_free(&a);
    free(x);
    free(b);
    return system.report.residual;
}

BACKEND_TEST(true_residual, is_exact_on_rows_of_any_length) {
    sinter_context *rival = open_backend("cpu:3");
    FOR_EACH_FLOAT_TYPE(dtype) {
        cr_assert_eq(residual_of_a_rounded_product(ctx, dtype, dtype % 2 ? SINTER_I32 : SINTER_I64),
                     residual_of_a_rounded_product(rival, dtype, SINTER_I32));
    }
    sinter_context_destroy(rival);
}
