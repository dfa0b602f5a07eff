/* A preconditioner that is no linear map: a few iterations in single precision. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

static int solve_in_single(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    linear_system *inner = user;
    (void)stream;
    return sinter_copy(inner->ctx, x, &inner->b.view) ||
           sinter_solve(inner->ctx, inner->solver, &inner->options, &inner->b.view, &inner->x.view,
                        &inner->report) ||
           sinter_copy(inner->ctx, &inner->x.view, y);
}

static uint64_t solve_nested(sinter_context *ctx, sinter_method method, bool is_complex,
                             double drift) {
    const grid shape = {24, .drift = drift};
    host_matrix a = grid_matrix(is_complex ? SINTER_C128 : SINTER_F64, shape),
                rough = grid_matrix(is_complex ? SINTER_C64 : SINTER_F32, shape);
    number *x = random_numbers(&(random_source){49}, a.dtype, 0, a.rows), *b = product_of(&a, x);
    linear_system inner = system_open_with(ctx, &rough, NULL, setup_for(SINTER_BICGSTAB, true));
    inner.options.tolerance = 0;
    inner.options.max_iterations = 8;
    sinter_solver_setup setup = DEFAULT_SETUP;
    setup.method = method;
    setup.precondition = solve_in_single;
    setup.precondition_user = &inner;
    linear_system outer = system_open_with(ctx, &a, b, setup);
    outer.options.tolerance = 1e-13;
    const uint64_t hash = system_solve(&outer, SINTER_CONVERGED);
    cr_assert(system_error(&outer, x) < 1e-10 &&
                  (method != SINTER_FGMRES || outer.report.iterations < 25),
              "%d iterations", (int)outer.report.iterations);
    matrix_free(&a);
    matrix_free(&rough);
    free(x);
    free(b);
    return hash;
}

BACKEND_TEST(flexible_gmres, reaches_double_precision_with_the_same_bits_everywhere) {
    sinter_context *rival = open_backend("cpu:3");
    for (int is_complex = 0; is_complex < 2; ++is_complex)
        cr_assert_eq(solve_nested(ctx, SINTER_FGMRES, is_complex, 0.25),
                     solve_nested(rival, SINTER_FGMRES, is_complex, 0.25));
    sinter_context_destroy(rival);
}

BACKEND_TEST(flexible_gmres, the_default_method_copes_with_an_inner_solve_too) {
    solve_nested(ctx, SINTER_METHOD_AUTO, false, 0);
    solve_nested(ctx, SINTER_METHOD_AUTO, false, 0.25);
}
