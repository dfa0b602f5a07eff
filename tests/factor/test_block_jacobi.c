/* Block Jacobi against a dense solve with each block. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"

static sinter_solver_setup blocks_of(int size) {
    sinter_solver_setup setup = setup_of(BLOCK_JACOBI);
    setup.block_size = size;
    return setup;
}

BACKEND_TEST(block_jacobi, inverts_blocks_of_every_size) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int size = 1; size <= SINTER_MAX_JACOBI_BLOCK; ++size) {
            host_matrix a = band_matrix(dtype, (band){(size < 4 ? 301 : 9) * size, 20, 31, 0});
            sinter_precond *m = precond_for(ctx, &a, blocks_of(size));
            number *x = random_vector(&a), *y = apply(ctx, m, &a, x);
            expect_oracle(ctx, m, &a, size, "a band");
            expect_same_bits(ctx, &a, blocks_of(size), x, y, "a band");
            REQUIRE(factors_of(m).entries == a.rows * size && factors_of(m).failed_pivots == 0,
                    "blocks of %d", size);
            free(x), free(y);
            sinter_precond_destroy(m);
            matrix_free(&a);
        }
    }
}

BACKEND_TEST(block_jacobi, pivots_within_a_block) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = with_rows_rotated(band_matrix(dtype, (band){12, 1, 1, 0}), 5);
        expect_oracle(ctx, precond_for(ctx, &a, blocks_of(12)), &a, 12, "a zero diagonal");
        matrix_free(&a);
    }
}

BACKEND_TEST(block_jacobi, reports_a_singular_block_and_gets_past_it) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a =
            dense_matrix(dtype, 4, (number[]){2, 1, 1, 0, 0, 3, 0, 0, 1, 0, 1, 2, 0, 1, 2, 4});
        linear_system system = system_open_with(ctx, &a, NULL, blocks_of(2));
        system_solve(&system, SINTER_CONVERGED);
        cr_expect(system.report.factors.failed_pivots == 1 &&
                  system.report.factors.failed_row / 2 == 1);
        system_close(&system);
        matrix_free(&a);
    }
}

/* The methods then solve scaled equations, and M must follow. */
BACKEND_TEST(block_jacobi, is_exact_on_a_block_diagonal_with_rows_of_any_scale) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = band_matrix(dtype, (band){60, 3, 3, 4});
        for (int64_t row = 0; row < a.rows; row += 3)
            scale_row(&a, row, 1e9);
        linear_system system = system_open_with(ctx, &a, NULL, blocks_of(4));
        system_solve(&system, SINTER_CONVERGED);
        cr_expect_eq(system.report.iterations, 1);
        system_close(&system);
        matrix_free(&a);
    }
}
