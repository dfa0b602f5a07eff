/* The defaults on the model problems, in every type and with every method. */
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"

static int64_t iterations_on(sinter_context *ctx, model kind, int64_t side, const char *about) {
    host_matrix a = model_matrix(SINTER_F64, kind, side);
    number *b = constant_vector(a.rows, 1);
    const sinter_solve_report report =
        solve_within(ctx, &a, b, multigrid_setup(SINTER_METHOD_AUTO), MOST_ITERATIONS, about);
    cr_expect_eq(report.attempt_count, 1, "%s", about);
    cr_expect_geq(report.hierarchy.levels, 2, "%s", about);
    matrix_free(&a);
    free(b);
    return report.iterations;
}

BACKEND_TEST(models, take_few_iterations) {
    iterations_on(ctx, LAYERS, 24, "layers");
    iterations_on(ctx, BOX, 16, "box");
    iterations_on(ctx, JUMPS, 32, "jumps");
    iterations_on(ctx, CONVECTION, 24, "convection");
}

BACKEND_TEST(models, iterations_grow_by_half_at_most_for_64_times_the_rows) {
    const int64_t small_cube = iterations_on(ctx, POISSON, 12, "poisson 12"),
                  large_cube = iterations_on(ctx, POISSON, 48, "poisson 48"),
                  small_plane = iterations_on(ctx, PLANE, 40, "plane 40"),
                  large_plane = iterations_on(ctx, PLANE, 320, "plane 320");
    cr_expect_leq(2 * large_cube, 3 * small_cube, "%d and %d", (int)small_cube, (int)large_cube);
    cr_expect_leq(2 * large_plane, 3 * small_plane, "%d and %d", (int)small_plane,
                  (int)large_plane);
}

BACKEND_TEST(models, suit_every_method_in_every_type) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix hermitian = is_complex_type(dtype) ? magnetic_matrix(dtype, 40, 1e-3)
                                                       : model_matrix(dtype, PLANE, 40),
                    unsymmetric = model_matrix(dtype, CONVECTION, 10);
        FOR_EACH_METHOD(method) {
            const sinter_solver_setup setup = multigrid_setup(method);
            cr_expect_eq(
                solve_within(ctx, &hermitian, NULL, setup, MOST_ITERATIONS, "plane").method,
                method);
            if (!needs_hermitian(method))
                solve_within(ctx, &unsymmetric, NULL, setup, MOST_ITERATIONS, "convection");
        }
        matrix_free(&hermitian);
        matrix_free(&unsymmetric);
    }
}

BACKEND_TEST(models, a_magnetic_field_weak_or_strong) {
    expect_easy(ctx, magnetic_matrix(SINTER_C128, 64, 1e-3), "a weak field");
    expect_easy(ctx, magnetic_matrix(SINTER_C128, 64, 0.3), "a strong field");
}

BACKEND_TEST(models, a_complex_shift_or_phase) {
    const number changes[][2] = {{0.01 * I, 1}, {-0.01 + 0.01 * I, 1}, {0, I}, {0, 0.6 - 0.8 * I}};
    for (size_t c = 0; c < COUNT_OF(changes); ++c) {
        host_matrix a = model_matrix(SINTER_C128, PLANE, 48);
        shift_diagonal(&a, changes[c][0]);
        scale_matrix(&a, changes[c][1]);
        solve_within(ctx, &a, NULL, multigrid_setup(SINTER_METHOD_AUTO), MOST_ITERATIONS,
                     c < 2 ? "a complex shift" : "a complex factor");
        matrix_free(&a);
    }
}

BACKEND_TEST(models, graphs_with_hubs_and_several_components) {
    expect_easy(ctx, network_with_hubs(SINTER_F64, 6000, 1, 1e-4), "one network");
    expect_easy(ctx, network_with_hubs(SINTER_F64, 6000, 7, 1e-4), "seven networks");
    expect_easy(ctx, network_with_hubs(SINTER_F64, 6000, 1000, 1e-4), "many small networks");
}

BACKEND_TEST(models, rows_of_thousands_of_entries) {
    expect_easy(ctx, plane_with_long_rows(SINTER_F64, 64, 2, 1e-3), "weak long rows");
    expect_easy(ctx, plane_with_long_rows(SINTER_F64, 64, 1, 1), "a strong long row");
}

/* MINRES needs a definite M, whatever A is. */
BACKEND_TEST(models, an_indefinite_matrix_with_minres) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 40);
    shift_diagonal(&a, -0.04);
    solve_within(ctx, &a, NULL, multigrid_setup(SINTER_MINRES), 3 * MOST_ITERATIONS, "indefinite");
    matrix_free(&a);
}
