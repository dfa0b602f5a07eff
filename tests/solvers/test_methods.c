/* What all methods must do. system_solve holds each residual against the oracle's. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"
#include "tests/support/tally.h"

#include <inttypes.h>

/* For CG and MINRES, Hermitian. For the others, with the upper triangle turned and shrunk. */
static host_matrix example(sinter_method method, sinter_dtype dtype, int64_t rows, double scale) {
    host_matrix a = definite_matrix(&(random_source){31}, dtype, rows, scale);
    const number turn = is_complex_type(dtype) ? make_number(0.3, 0.8) : -0.6;
    for (int64_t row = 0; row < rows && !needs_hermitian(method); ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            a.values[k] = round_to(dtype, a.values[k] * (a.columns[k] > row ? turn : 1));
    return a;
}

static uint64_t solve_on_both(sinter_context *ctx, sinter_context *rival, const host_matrix *a,
                              sinter_solver_setup setup) {
    number *b = random_numbers(&(random_source){32}, a->dtype, 0, a->rows);
    linear_system own = system_open_with(ctx, a, b, setup),
                  other = system_open_with(rival, a, b, setup);
    own.options.tolerance = other.options.tolerance = 100 * epsilon_of(a->dtype);
    const uint64_t hash = system_solve(&own, SINTER_CONVERGED);
    cr_assert_eq(system_solve(&other, SINTER_CONVERGED), hash, "method %d, %s, %" PRId64 " rows",
                 setup.method, sinter_dtype_name(a->dtype), a->rows);
    cr_assert_eq(own.report.iterations, other.report.iterations);
    system_close(&own);
    system_close(&other);
    free(b);
    return hash;
}

BACKEND_TEST(methods, converge_in_every_type_with_the_same_bits_everywhere) {
    sinter_context *rival = open_backend("cpu:7");
    uint64_t all = 0;
    for (sinter_method method = SINTER_BICGSTAB; method <= SINTER_FGMRES; ++method) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            for (int jacobi = 0; jacobi < 2; ++jacobi) {
                host_matrix a = example(method, dtype, jacobi ? 5003 : 300, 1);
                sinter_solver_setup setup = setup_for(method, jacobi);
                setup.restart = jacobi ? 7 : 19;
                const uint64_t hash = solve_on_both(ctx, rival, &a, setup);
                all = hash_bytes(all, &hash, sizeof hash);
                matrix_free(&a);
            }
        }
    }
    sinter_context_destroy(rival);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    cr_assert_eq(all, UINT64_C(0x1d034c8e5d8bb0d2), "solutions changed: %#" PRIx64, all);
}

/* On a GPU: one block of one and of two tiles, several, several on each SM, and too many
   to stay. */
BACKEND_TEST(methods, cg_has_the_same_bits_at_every_size) {
    static const int64_t tiles[] = {1, 2, 3, 140, 300, 512, 513};
    sinter_context *rival = open_backend("cpu:2");
    for (size_t t = 0; t < 2 * COUNT_OF(tiles); ++t) {
        const sinter_dtype dtype = (sinter_dtype)(SINTER_F32 + (t + t / 4) % 4);
        host_matrix a =
            example(SINTER_CG, dtype,
                    tiles[t / 2] * 4096 / (int64_t)sinter_dtype_size(dtype) - (int64_t)(t % 3), 1);
        solve_on_both(ctx, rival, &a, setup_for(SINTER_CG, t % 2));
        matrix_free(&a);
    }
    sinter_context_destroy(rival);
}

BACKEND_TEST(methods, stop_at_exactly_the_iteration_that_converged) {
    enum { ROOM = 200 };
    FOR_EACH_METHOD(method) {
        /* All rows have one scale, so the two tests of convergence are one. */
        const double drift = needs_hermitian(method) ? 0 : 0.25;
        host_matrix a =
            tridiagonal_matrix(SINTER_F64, 600, (stencil){-1 - drift, 3, -1 + drift, 0});
        sinter_solver_setup setup = setup_for(method, false);
        setup.restart = 6;
        linear_system system = system_open_with(ctx, &a, NULL, setup);
        double history[ROOM] = {0};
        system.options.history = history;
        system.options.history_capacity = ROOM;
        const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
        const int64_t needed = system.report.iterations, allocations = usage_of(ctx).allocations;
        cr_assert(needed > 10 && history[0] == 1 && history[needed] <= 1e-8 &&
                  history[needed + 1] == 0);
        for (int64_t limit = 0; limit < needed; limit += limit < 8 || limit + 6 > needed ? 1 : 5) {
            system.options.max_iterations = limit;
            system_solve(&system, SINTER_ITERATION_LIMIT);
            cr_assert_eq(system.report.iterations, limit);
            cr_assert(fabs(history[limit] / system.report.relative_residual - 1) < 1e-6);
        }
        system.options.max_iterations = needed;
        cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
        cr_assert_eq(usage_of(ctx).allocations, allocations);

        placed on_device = place_doubles(ctx, 3, NULL);
        system.options.history = on_device.view.data;
        system.options.history_capacity = 3;
        system_solve(&system, SINTER_CONVERGED);
        double first[3];
        fetch_raw(&on_device, first);
        cr_assert(first[0] == 1 && first[1] == history[1] && first[2] == history[2]);

        system.options.use_guess = 1;
        cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
        cr_assert_eq(system.report.iterations, 0);
        system.options.tolerance = 0;
        system.options.absolute_tolerance = system.report.residual / 100;
        system_solve(&system, SINTER_CONVERGED);
        cr_assert(system.report.iterations > 0 && system.report.iterations < needed / 2);
        matrix_free(&a);
    }
}

BACKEND_TEST(methods, zero_gives_zero_whatever_the_guess) {
    FOR_EACH_METHOD(method) {
        for (int variant = 0; variant < 3; ++variant) {
            host_matrix a = example(method, SINTER_C64, variant ? 40 : 0, 1);
            linear_system system =
                system_open_with(ctx, &a, (number[40]){0}, setup_for(method, true));
            system.options.use_guess = variant < 2;
            cr_assert_eq(system_solve(&system, SINTER_CONVERGED),
                         hash_bytes(0, (number[40]){0}, (size_t)a.rows * sizeof(number)));
            cr_assert(system.report.iterations == 0 && system.report.relative_residual == 0);
            matrix_free(&a);
        }
    }
}

static int64_t iterations_to(sinter_context *ctx, sinter_method method, host_matrix a,
                             const number *b, sinter_reason reason) {
    linear_system system = system_open_with(ctx, &a, b, setup_for(method, false));
    system_solve(&system, reason);
    if (reason == SINTER_NOT_FINITE && b) { /* what it left in its vectors does no harm */
        OK(sinter_fill(ctx, sinter_real(1), &system.b.view));
        system_solve(&system, SINTER_CONVERGED);
    }
    system_close(&system);
    matrix_free(&a);
    return system.report.iterations;
}

#define DIAGONAL(...) diagonal_matrix(SINTER_F64, 3, (double[]){__VA_ARGS__})

BACKEND_TEST(methods, end_promptly_with_the_right_reason) {
    static const sinter_reason on_a_null_vector[] = {SINTER_INDEFINITE, SINTER_BREAKDOWN,
                                                     SINTER_BREAKDOWN,  SINTER_INDEFINITE,
                                                     SINTER_BREAKDOWN,  SINTER_BREAKDOWN};
    number *b = random_numbers(&(random_source){33}, SINTER_F64, 0, 100);
    FOR_EACH_METHOD(method) {
        cr_assert_leq(iterations_to(ctx, method, DIAGONAL(1, NAN, 1), NULL, SINTER_NOT_FINITE), 1);
        cr_assert_leq(
            iterations_to(ctx, method, DIAGONAL(1, 2, 3), (number[]){1, NAN, 1}, SINTER_NOT_FINITE),
            3);
        cr_assert_leq(iterations_to(ctx, method, DIAGONAL(1, 2, 3), (number[]){1, INFINITY, 1},
                                    SINTER_NOT_FINITE),
                      3);
        cr_assert_leq(iterations_to(ctx, method, DIAGONAL(3, 1, -2), (number[]){1, 1, 1},
                                    is_a_cg(method) ? SINTER_INDEFINITE : SINTER_CONVERGED),
                      3);
        cr_assert_eq(iterations_to(ctx, method, DIAGONAL(1, 2, 0), (number[]){0, 0, 1},
                                   on_a_null_vector[method]),
                     0);
        cr_assert_eq(iterations_to(ctx, method, DIAGONAL(2, 2, 2), NULL, SINTER_CONVERGED), 1);

        /* A rod with free ends, and a load that does not balance. */
        host_matrix rod = tridiagonal_matrix(SINTER_F64, 100, (stencil){-1, 2, -1, 0});
        rod.values[0] = rod.values[rod.entries - 1] = 1;
        cr_assert_lt(iterations_to(ctx, method, rod, b, SINTER_STAGNATION), 700, "method %d",
                     method);

        FOR_EACH_FLOAT_TYPE(dtype) {
            host_matrix a = example(method, dtype, 500, 1);
            linear_system system = system_open_with(ctx, &a, NULL, setup_for(method, true));
            OK(sinter_scale(ctx, sinter_real(1 / 3.0), &system.b.view));
            system.options.tolerance = 1e-30;
            system_solve(&system, SINTER_ROUNDING_LEVEL);
            cr_assert(system.report.iterations < 300 &&
                      system.report.relative_residual < 4 * epsilon_of(dtype));
            matrix_free(&a);
        }
    }
    free(b);
    /* <r, A r> is 0 for a skew-symmetric matrix, whatever the shadow. GMRES does not mind. */
    const stencil skew = {-1, 0, 1, 0};
    cr_assert_leq(iterations_to(ctx, SINTER_BICGSTAB, tridiagonal_matrix(SINTER_F64, 20, skew),
                                NULL, SINTER_BREAKDOWN),
                  5);
    cr_assert_leq(iterations_to(ctx, SINTER_GMRES, tridiagonal_matrix(SINTER_F64, 20, skew), NULL,
                                SINTER_CONVERGED),
                  20);
}

/* From b = (1, 0, 0), the first step leaves a residual at right angles to it. */
BACKEND_TEST(methods, bicgstab_restarts_when_it_loses_its_shadow) {
    cr_assert_leq(iterations_to(ctx, SINTER_BICGSTAB,
                                tridiagonal_matrix(SINTER_F64, 3, (stencil){1, 2, 0, 0}),
                                (number[]){1, 0, 0}, SINTER_CONVERGED),
                  3);
}

/* For b = (1, 0), <r, A r> is 0 at the very start. */
BACKEND_TEST(methods, bicgstab_takes_a_new_shadow_after_a_breakdown) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = dense_matrix(dtype, 2, (number[]){0, 1, 2, 5});
        linear_system system =
            system_open_with(ctx, &a, (number[]){1, 0}, setup_for(SINTER_BICGSTAB, false));
        system_solve(&system, SINTER_CONVERGED);
        cr_assert_lt(system_error(&system, (number[]){-2.5, 1}), 1e-5);
        matrix_free(&a);
    }
}

typedef struct watcher {
    int64_t calls, stop_at;
    double latest;
} watcher;

static int watch(void *user, int64_t iterations, double relative_residual) {
    watcher *seen = user;
    REQUIRE(iterations == 3 * ++seen->calls, "called after %" PRId64, iterations);
    seen->latest = relative_residual;
    return iterations == seen->stop_at;
}

BACKEND_TEST(methods, a_monitor_changes_no_bit_and_can_stop_the_solve) {
    FOR_EACH_METHOD(method) {
        host_matrix a = example(method, SINTER_F64, 2000, 1);
        sinter_solver_setup setup = setup_for(method, method != SINTER_BICGSTAB);
        setup.restart = 6; /* so some pauses fall on a restart */
        linear_system system = system_open_with(ctx, &a, NULL, setup);
        const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
        watcher seen = {0};
        system.options.monitor = watch;
        system.options.monitor_user = &seen;
        system.options.monitor_every = 3;
        cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
        cr_assert_eq(seen.calls, system.report.iterations / 3);
        for (int64_t stop_at = 6; stop_at <= 9; stop_at += 3) {
            seen = (watcher){.stop_at = stop_at};
            system_solve(&system, SINTER_STOPPED);
            cr_assert_eq(system.report.iterations, stop_at);
            cr_assert(fabs(seen.latest / system.report.relative_residual - 1) < 1e-9);
        }
        matrix_free(&a);
    }
}

/* With all that costs a wait: a history, and a matrix whose values may have changed. */
BACKEND_TEST(methods, a_long_solve_waits_three_times_and_allocates_nothing) {
    enum { ROWS = 1500, ITERATIONS = 200 };
    host_matrix a = tridiagonal_matrix(SINTER_F64, ROWS, (stencil){-1, 2, -1, 0});
    sinter_csr_arrays host = matrix_arrays(&a, SINTER_I32), arrays = host;
    arrays.row_offsets = place_raw(ctx, SINTER_I32, dense(ROWS + 1), host.row_offsets).view.data;
    arrays.columns = place_raw(ctx, SINTER_I32, dense(a.entries), host.columns).view.data;
    arrays.values = place_raw(ctx, SINTER_F64, dense(a.entries), host.values).view.data;
    FOR_EACH_METHOD(method) {
        sinter_solver_setup setup = setup_for(method, true);
        OK(sinter_csr_wrap(ctx, &arrays, &setup.matrix));
        linear_system system = system_open_with(ctx, &a, NULL, setup);
        double history[ITERATIONS + 1];
        system.options.history = history;
        system.options.history_capacity = ITERATIONS + 1;
        system.options.max_iterations = ITERATIONS;
        system.options.tolerance = 2; /* a first solve, which makes the history's buffer */
        system_solve(&system, SINTER_CONVERGED);
        system.options.tolerance = 1e-8;
        const tally events = tally_solve(&system);
        cr_assert_eq(system.report.iterations, ITERATIONS);
        cr_assert_eq(events.heard[SINTER_EVENT_WAIT_BEGUN], is_gpu(ctx) ? 3 : 0);
        cr_assert_eq(events.heard[SINTER_EVENT_BUFFER_ALLOCATED], 0);
        const int64_t held = usage_of(ctx).bytes_in_use;
        sinter_solver_destroy(system.solver);
        if (method == SINTER_CG)
            cr_assert_lt(held - usage_of(ctx).bytes_in_use, 8 * ROWS * 8 + 4096,
                         "over eight vectors");
    }
    arrays_free(&host);
    matrix_free(&a);
}
