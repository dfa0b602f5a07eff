/* A system solves alike in any units. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

enum { ROWS = 200 };

typedef struct solved {
    int64_t iterations;
    number *x; /* in the first units */
} solved;

static solved solve_in_units(sinter_context *ctx, sinter_method method, sinter_dtype dtype,
                             bool uses_jacobi, double a_unit, double b_unit) {
    const double drift = needs_hermitian(method) ? 0 : 0.25;
    stencil weights = {(-1 - drift) * a_unit, 3 * a_unit, (-1 + drift) * a_unit, 0};
    host_matrix a = tridiagonal_matrix(dtype, ROWS, weights);
    number *b = random_numbers(&(random_source){42}, dtype, 0, ROWS);
    for (int row = 0; row < ROWS; ++row)
        b[row] = round_to(dtype, b[row] * b_unit);
    sinter_solver_setup setup = setup_for(method, uses_jacobi);
    linear_system system = system_open_with(ctx, &a, b, setup);
    system_solve(&system, SINTER_CONVERGED);
    const solved result = {system.report.iterations, fetch(&system.x)};
    for (int row = 0; row < ROWS; ++row)
        result.x[row] = result.x[row] * (a_unit / b_unit);
    system_close(&system);
    matrix_free(&a);
    free(b);
    return result;
}

static void assert_alike(sinter_context *ctx, sinter_method method, sinter_dtype dtype,
                         bool uses_jacobi, double large, bool is_exact) {
    const double small = 1 / large, closeness = is_exact                    ? 0
                                                : epsilon_of(dtype) > 1e-10 ? 1e-4
                                                                            : 1e-7;
    const double units[][2] = {{large, 1}, {small, 1},     {1, large},
                               {1, small}, {large, large}, {small, small}};
    const solved plain = solve_in_units(ctx, method, dtype, uses_jacobi, 1, 1);
    for (size_t u = 0; u < COUNT_OF(units); ++u) {
        const solved other =
            solve_in_units(ctx, method, dtype, uses_jacobi, units[u][0], units[u][1]);
        double gap = 0;
        for (int row = 0; row < ROWS; ++row)
            gap = fmax(gap, cabs(other.x[row] - plain.x[row]));
        cr_assert(llabs(other.iterations - plain.iterations) <= !is_exact && gap <= closeness,
                  "%s, %s, Jacobi %d, A times %g and b times %g: %d iterations against %d, and x "
                  "off by %g",
                  sinter_method_name(method), sinter_dtype_name(dtype), uses_jacobi, units[u][0],
                  units[u][1], (int)other.iterations, (int)plain.iterations, gap);
        free(other.x);
    }
    free(plain.x);
}

BACKEND_TEST(units, change_nothing_and_powers_of_two_no_bit) {
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            const bool is_single = epsilon_of(dtype) > 1e-10;
            const bool uses_jacobi = ((int)method + (int)dtype) % 2;
            assert_alike(ctx, method, dtype, uses_jacobi, is_single ? 1e25 : 1e200, false);
            assert_alike(ctx, method, dtype, !uses_jacobi, is_single ? 0x1p83 : 0x1p665, true);
            assert_alike(ctx, method, dtype, uses_jacobi, 0x1p21, true);
        }
    }
}

/* Nothing is known of them until the first step. */
BACKEND_TEST(units, of_callbacks_are_found_out) {
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method) {
        for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_F64; ++dtype) {
            const double large = dtype == SINTER_F32 ? 1e25 : 1e200;
            for (int variant = 0; variant < 8; ++variant) {
                const double unit = variant % 2 ? large : 1 / large;
                const double drift =
                    needs_hermitian(method) || method == SINTER_METHOD_AUTO ? 0 : 0.25;
                stencil weights = {(-1 - drift) * unit, 3 * unit, (-1 + drift) * unit, 0};
                stencil inverse = {0, variant / 2 == 1 ? 1 / unit : 1, 0, 0};
                host_matrix a = tridiagonal_matrix(dtype, ROWS, weights);
                sinter_solver_setup setup = DEFAULT_SETUP;
                setup.method = method;
                setup.dtype = dtype;
                setup.rows = ROWS;
                setup.apply = variant / 2 < 3 ? stencil_apply : NULL;
                setup.apply_user = &weights;
                setup.precondition = variant / 2 > 0 ? stencil_apply : NULL;
                setup.precondition_user = &inverse;
                linear_system system = system_open_with(ctx, &a, NULL, setup);
                system_solve(&system, SINTER_CONVERGED);
                cr_assert(system.report.iterations < 25 && system_error(&system, NULL) < 1e-3,
                          "%s, %s, variant %d: %d iterations", sinter_method_name(method),
                          sinter_dtype_name(dtype), variant, (int)system.report.iterations);
                system_close(&system);
                matrix_free(&a);
            }
        }
    }
}
