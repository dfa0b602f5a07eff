/* Systems that look hopeless for a while, and must not be given up on. */
#include "tests/solvers/system.h"

/* Five points on a square grid. A boundary point has `edge` on the diagonal. */
static host_matrix grid_matrix(sinter_dtype dtype, int64_t side, double drift, double edge,
                               number *b) {
    host_matrix a = matrix_begin(dtype, side * side, side * side, 5 * side * side);
    for (int64_t row = 0; row < a.rows; a.offsets[++row] = a.entries) {
        const int64_t i = row / side, j = row % side;
        const bool is_edge = i == 0 || j == 0 || i == side - 1 || j == side - 1;
        b[row] = !is_edge;
        matrix_append(&a, row, is_edge ? edge : 4);
        if (i > 0)
            matrix_append(&a, row - side, -1 - drift);
        if (j > 0)
            matrix_append(&a, row - 1, -1 - drift);
        if (j < side - 1)
            matrix_append(&a, row + 1, -1 + drift);
        if (i < side - 1)
            matrix_append(&a, row + side, -1 + drift);
    }
    return a;
}

static void assert_converges(sinter_context *ctx, sinter_method method, sinter_dtype dtype,
                             int64_t side, double drift, double edge) {
    number *b = must_allocate(side * side, sizeof *b);
    host_matrix a = grid_matrix(dtype, side, drift, edge, b);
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
    assert_converges(ctx, SINTER_BICGSTAB, SINTER_F32, 100, 0.5, 4);
}
