/* Systems that look hopeless for a while, and must not be given up on. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

static void assert_converges(sinter_context *ctx, sinter_method method, sinter_dtype dtype,
                             int64_t side, double drift, double edge) {
    host_matrix a = grid_matrix(dtype, (grid){side, .drift = drift, .penalty = edge});
    number *b = grid_load(side);
    linear_system system = system_open_with(ctx, &a, b, setup_for(method, false));
    system.options.tolerance = dtype == SINTER_F32 ? 1e-3 : 1e-8;
    system_solve(&system, SINTER_CONVERGED);
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(hard, penalty_boundaries_are_not_taken_for_a_singular_matrix) {
    assert_converges(ctx, SINTER_CG, SINTER_F64, 16, 0, 1e30);
    assert_converges(ctx, SINTER_CG, SINTER_F32, 16, 0, 1e12);
    assert_converges(ctx, SINTER_BICGSTAB, SINTER_F64, 16, 0, 1e18);
    assert_converges(ctx, SINTER_BICGSTAB, SINTER_F32, 16, 0, 1e8);
}

BACKEND_TEST(hard, bicgstab_outlasts_the_hump_of_a_convection_problem) {
    assert_converges(ctx, SINTER_BICGSTAB, SINTER_F32, 100, 0.5, 0);
}
