/* Rows of very different sizes: no false "converged", and no method stalls. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

enum { SIDE = 10, POINTS = SIDE * SIDE };

static bool is_single(sinter_dtype dtype) {
    return epsilon_of(dtype) > 1e-10;
}

static void assert_finds(sinter_context *ctx, const host_matrix *a, const number *x,
                         sinter_solver_setup setup) {
    number *b = product_of(a, x);
    linear_system system = system_open_with(ctx, a, b, setup);
    system_solve(&system, SINTER_CONVERGED);
    cr_assert(system.report.iterations < 150 &&
                  system_error(&system, x) < 100 * system.report.tolerance,
              "%s in %s: %d iterations, error %g", sinter_method_name(setup.method),
              sinter_dtype_name(a->dtype), (int)system.report.iterations, system_error(&system, x));
    system_close(&system);
    free(b);
}

/* If the edge is held at 0, b is small there, and the plain test is the harder one. */
BACKEND_TEST(row_scales, a_penalty_of_1e30_stalls_no_method) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = grid_matrix(dtype, (grid){SIDE, .penalty = 1e30});
        for (int variant = 0; variant < 4; ++variant) {
            number x[POINTS];
            for (int point = 0; point < POINTS; ++point)
                x[point] = variant / 2 && grid_is_edge(SIDE, point) ? 0 : 1 + point % SIDE;
            FOR_EACH_METHOD(method) {
                assert_finds(ctx, &a, x, setup_for(method, variant % 2));
            }
            assert_finds(ctx, &a, x, DEFAULT_SETUP);
        }
        matrix_free(&a);
    }
}

BACKEND_TEST(row_scales, every_row_may_have_units_of_its_own) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        random_source random = {41};
        host_matrix a = grid_matrix(dtype, (grid){SIDE, .drift = 0.25});
        number *x = random_numbers(&random, dtype, 0, POINTS);
        for (int64_t row = 0; row < POINTS; ++row)
            scale_row(
                &a, row,
                pow(10, (double)(random_below(&random, 31) - 15) * (is_single(dtype) ? 1 : 9)));
        assert_finds(ctx, &a, x, DEFAULT_SETUP);
        for (int jacobi = 0; jacobi < 2; ++jacobi) {
            assert_finds(ctx, &a, x, setup_for(SINTER_BICGSTAB, jacobi));
            assert_finds(ctx, &a, x, setup_for(SINTER_GMRES, jacobi));
        }
        matrix_free(&a);
        free(x);
    }
}

static int divide_by(void *diagonal, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    const placed *d = diagonal;
    (void)stream;
    return (int)sinter_divide(d->ctx, x, &d->view, y);
}

BACKEND_TEST(row_scales, the_callers_preconditioner_sees_the_rows_as_given) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){SIDE, .penalty = 1e30});
    number x[POINTS], diagonal[POINTS];
    for (int point = 0; point < POINTS; ++point) {
        x[point] = 1 + point % 7;
        diagonal[point] = a.values[a.offsets[point + 1] - 1];
    }
    placed d = place(ctx, SINTER_F64, dense(POINTS), diagonal);
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method) {
        sinter_solver_setup setup = DEFAULT_SETUP;
        setup.method = method;
        setup.precondition = divide_by;
        setup.precondition_user = &d;
        assert_finds(ctx, &a, x, setup);
    }
    matrix_free(&a);
}

/* No x makes 1e20 (x0 - x1) equal to 1, since both are near 1. */
BACKEND_TEST(row_scales, a_rows_own_rounding_is_excused_in_the_plain_test_alone) {
    host_matrix a = dense_matrix(SINTER_F64, 2, (number[]){1e20, -1e20, 1, 2});
    linear_system system = system_open_with(ctx, &a, (number[]){1, 3}, DEFAULT_SETUP);
    system_solve(&system, SINTER_CONVERGED);
    cr_assert(system.report.relative_residual > 0.1 && system_error(&system, NULL) < 1e-8);
    system.options.tolerance = 1e-25;
    system_solve(&system, SINTER_ROUNDING_LEVEL);
    matrix_free(&a);
}

BACKEND_TEST(row_scales, the_absolute_tolerance_is_enough) {
    host_matrix a = diagonal_matrix(SINTER_F64, 2, (double[]){1, 1e-20});
    linear_system system = system_open_with(ctx, &a, NULL, DEFAULT_SETUP);
    system.x = place_doubles(ctx, 2, (double[]){1, 0});
    system.options.use_guess = 1;
    system.options.absolute_tolerance = 1e-19;
    system_solve(&system, SINTER_CONVERGED);
    cr_assert(system.report.iterations == 0 && system.report.scaled_residual > 0.7);
    system.options.absolute_tolerance = 1e-21;
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_lt(system_error(&system, NULL), 1e-15);
    matrix_free(&a);
}

BACKEND_TEST(row_scales, a_residual_far_below_b_still_counts_against_the_absolute_tolerance) {
    host_matrix a = diagonal_matrix(SINTER_F64, 2, (double[]){1e170, 1});
    linear_system system = system_open_with(ctx, &a, NULL, DEFAULT_SETUP);
    system.x = place_doubles(ctx, 2, (double[]){1, 0});
    system.options.use_guess = 1;
    system.options.absolute_tolerance = 1e-10;
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_lt(system_error(&system, NULL), 1e-10);
    matrix_free(&a);
}

BACKEND_TEST(row_scales, an_empty_row_has_scale_1_and_repeats_add_up) {
    host_matrix a = matrix_begin(SINTER_F64, 3, 3, 4);
    matrix_append(&a, 0, 1e6);
    matrix_append(&a, 0, 8 - 1e6);
    a.offsets[1] = a.offsets[2] = a.entries;
    matrix_append(&a, 2, 0.25);
    a.offsets[3] = a.entries;
    linear_system system = system_open_with(ctx, &a, (number[]){8, 3, 1}, DEFAULT_SETUP);
    system_try(&system);
    cr_assert(system.report.reason != SINTER_CONVERGED && system.report.looks_singular);
    cr_assert_float_eq(system.report.scaled_residual, 3 / sqrt(1 + 9 + 16), 1e-6);
    matrix_free(&a);
}

BACKEND_TEST(row_scales, of_a_wrapped_matrix_are_found_anew_at_each_solve) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){SIDE, .penalty = 4});
    host_matrix held = grid_matrix(SINTER_F64, (grid){SIDE, .penalty = 1e30});
    host_matrix drifting = grid_matrix(SINTER_F64, (grid){SIDE, .drift = 0.5, .penalty = 1e200});
    sinter_csr_arrays host = matrix_arrays(&a, SINTER_I64), arrays = host;
    placed values = place(ctx, SINTER_F64, dense(a.entries), a.values);
    arrays.row_offsets = place_raw(ctx, SINTER_I64, dense(POINTS + 1), host.row_offsets).view.data;
    arrays.columns = place_raw(ctx, SINTER_I64, dense(a.entries), host.columns).view.data;
    arrays.values = values.view.data;
    sinter_solver_setup setup = DEFAULT_SETUP;
    OK(sinter_csr_wrap(ctx, &arrays, &setup.matrix));
    linear_system system = system_open_with(ctx, &a, NULL, setup);
    const host_matrix *const turns[4] = {&a, &held, &drifting, &a};
    for (size_t t = 0; t < 4; ++t) {
        const placed fresh = place(ctx, SINTER_F64, dense(a.entries), turns[t]->values);
        OK(sinter_copy(ctx, &fresh.view, &values.view));
        OK(sinter_fill(ctx, sinter_real(1), &system.x.view));
        OK(sinter_csr_multiply(ctx, setup.matrix, &system.x.view, &system.b.view));
        system.a = turns[t];
        system_solve(&system, SINTER_CONVERGED);
        cr_assert_lt(system_error(&system, NULL), 1e-6);
        cr_assert_eq(system.report.method, turns[t] == &drifting ? SINTER_BICGSTAB : SINTER_CG);
    }
    arrays_free(&host);
    matrix_free(&a);
    matrix_free(&held);
    matrix_free(&drifting);
}

/* On a GPU: the resident kernel with one tile, two and many blocks, and then separate launches. */
BACKEND_TEST(row_scales, give_the_same_bits_and_history_everywhere) {
    enum { ROOM = 21 };
    static const int64_t sides[] = {10, 30, 200, 600};
    sinter_context *rival = open_backend("cpu:3");
    for (size_t s = 0; s < COUNT_OF(sides); ++s) {
        host_matrix a = grid_matrix(SINTER_F64, (grid){sides[s], .shift = 1, .penalty = 1e12});
        linear_system own = system_open_with(ctx, &a, NULL, DEFAULT_SETUP),
                      other = system_open_with(rival, &a, NULL, DEFAULT_SETUP);
        double history[ROOM] = {0}, other_history[ROOM] = {0};
        const uint64_t hash = system_solve(&own, SINTER_CONVERGED);
        own.options.history = history;
        other.options.history = other_history;
        own.options.history_capacity = other.options.history_capacity = ROOM;
        cr_assert(system_solve(&own, SINTER_CONVERGED) == hash &&
                  system_solve(&other, SINTER_CONVERGED) == hash);
        cr_assert_arr_eq(history, other_history, sizeof history);
        system_close(&own);
        system_close(&other);
        matrix_free(&a);
    }
    sinter_context_destroy(rival);
}
