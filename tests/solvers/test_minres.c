/* What MINRES does beside all that test_methods.c asks of every method. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

/* Both make the residual as small as the Krylov space allows, by quite different sums. */
BACKEND_TEST(minres, follows_gmres_on_an_indefinite_matrix) {
    enum { STEPS = 12 };
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = grid_matrix(dtype, (grid){9, .shift = -1.3});
        number *b = random_numbers(&(random_source){48}, dtype, 0, a.rows);
        double history[2][STEPS + 1];
        for (int is_gmres = 0; is_gmres < 2; ++is_gmres) {
            linear_system system = system_open_with(
                ctx, &a, b, setup_for(is_gmres ? SINTER_GMRES : SINTER_MINRES, false));
            system.options.max_iterations = STEPS;
            system.options.history = history[is_gmres];
            system.options.history_capacity = STEPS + 1;
            system_solve(&system, SINTER_ITERATION_LIMIT);
        }
        for (int i = 0; i <= STEPS; ++i)
            cr_assert_float_eq(history[0][i], history[1][i], 1000 * epsilon_of(dtype));
        matrix_free(&a);
        free(b);
    }
}

BACKEND_TEST(minres, its_jacobi_takes_magnitudes_and_stands_in_for_zeros) {
    host_matrix a = diagonal_matrix(SINTER_F64, 5, (double[]){3, -700, 0.01, -5, 40});
    linear_system system = system_open_with(ctx, &a, NULL, setup_for(SINTER_MINRES, true));
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_eq(system.report.iterations, 2, "M A has the eigenvalues 1 and -1");
    matrix_free(&a);

    a = dense_matrix(SINTER_C128, 3, (number[]){2, 0, I, 0, 3, 1, -I, 1, 0});
    system = system_open_with(ctx, &a, NULL, setup_for(SINTER_MINRES, true));
    system_solve(&system, SINTER_CONVERGED);
    cr_assert(system.report.iterations <= 3 && system_error(&system, NULL) < 1e-12);
    matrix_free(&a);
}

BACKEND_TEST(minres, takes_a_definite_preconditioner_of_either_sign_and_no_other) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, 60, (stencil){-1, 1.2, -1, 0});
    stencil choices[] = {{1, 4, 1, 0}, {-1, -4, -1, 0}, {1, 0.1, 1, 0}};
    uint64_t hashes[COUNT_OF(choices)];
    for (size_t c = 0; c < COUNT_OF(choices); ++c) {
        sinter_solver_setup setup = DEFAULT_SETUP;
        setup.method = SINTER_MINRES;
        setup.precondition = stencil_apply;
        setup.precondition_user = &choices[c];
        linear_system system = system_open_with(ctx, &a, NULL, setup);
        hashes[c] = system_solve(&system, c < 2 ? SINTER_CONVERGED : SINTER_INDEFINITE);
    }
    cr_assert_eq(hashes[0], hashes[1]);
    matrix_free(&a);
}
