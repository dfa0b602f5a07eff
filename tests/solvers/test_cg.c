#include "tests/solvers/system.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static host_matrix example(sinter_dtype dtype, int64_t rows, double scale) {
    return definite_matrix(&(random_source){31}, dtype, rows, scale);
}

BACKEND_TEST(cg, converges_in_every_type_with_the_same_bits_everywhere) {
    sinter_context *rival = open_backend("cpu:7");
    uint64_t all = 0;
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int variant = 0; variant < 4; ++variant) {
            host_matrix a = example(dtype, variant / 2 ? 20011 : 300, 1);
            number *b = random_numbers(&(random_source){32}, dtype, 0, a.rows);
            linear_system own = system_open(ctx, &a, b, variant % 2),
                          other = system_open(rival, &a, b, variant % 2);
            own.options.tolerance = other.options.tolerance = 100 * epsilon_of(dtype);
            const uint64_t hash = system_solve(&own, SINTER_CONVERGED);
            cr_assert_eq(system_solve(&other, SINTER_CONVERGED), hash);
            cr_assert_eq(own.report.iterations, other.report.iterations);
            all = hash_bytes(all, &hash, sizeof hash);
            system_close(&own);
            system_close(&other);
            matrix_free(&a);
            free(b);
        }
    }
    sinter_context_destroy(rival);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    cr_assert_eq(all, UINT64_C(0x955fc6992845f0d4), "solutions changed: %#" PRIx64, all);
}

/* In exact arithmetic CG takes one step for each distinct eigenvalue, and one with Jacobi. */
BACKEND_TEST(cg, takes_one_step_for_each_eigenvalue) {
    double diagonal[60];
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int i = 0; i < 60; ++i)
            diagonal[i] = sign * (1 + i % 5);
        host_matrix a = diagonal_matrix(SINTER_F64, 60, diagonal);
        for (int jacobi = 0; jacobi < 2; ++jacobi) {
            linear_system system = system_open(ctx, &a, NULL, jacobi);
            system_solve(&system, SINTER_CONVERGED);
            cr_assert_eq(system.report.iterations, jacobi ? 1 : 5);
        }
        matrix_free(&a);
    }
}

BACKEND_TEST(cg, stops_at_exactly_the_iteration_that_converged) {
    host_matrix a = example(SINTER_F64, 2000, 1);
    linear_system system = system_open(ctx, &a, NULL, false);
    const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
    const int64_t needed = system.report.iterations, allocations = usage_of(ctx).allocations;
    cr_assert_gt(needed, 20);
    for (int64_t limit = 0; limit < needed; ++limit) {
        system.options.max_iterations = limit;
        system_solve(&system, SINTER_ITERATION_LIMIT);
        cr_assert_eq(system.report.iterations, limit);
    }
    system.options.max_iterations = needed;
    cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
    cr_assert_eq(usage_of(ctx).allocations, allocations);

    system.options.use_guess = 1;
    cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
    cr_assert_eq(system.report.iterations, 0);
    system.options.tolerance = 0;
    system.options.absolute_tolerance = system.report.residual / 100;
    system_solve(&system, SINTER_CONVERGED);
    cr_assert(system.report.iterations > 0 && system.report.iterations < needed / 2);
    matrix_free(&a);
}

BACKEND_TEST(cg, does_not_mind_the_scale) {
    static const double scales[] = {1, 1e50, 1e-50};
    int64_t iterations[2] = {0, 0};
    for (int variant = 0; variant < 6; ++variant) {
        host_matrix a = example(SINTER_F64, 500, scales[variant / 2]);
        linear_system system = system_open(ctx, &a, NULL, variant % 2);
        system_solve(&system, SINTER_CONVERGED);
        if (variant < 2)
            iterations[variant] = system.report.iterations;
        cr_assert_leq(llabs(system.report.iterations - iterations[variant % 2]), 1);
        matrix_free(&a);
    }
}

static sinter_solve_report solve_diagonal(sinter_context *ctx, const double diagonal[3],
                                          const number b[3], bool uses_jacobi,
                                          sinter_reason expected) {
    host_matrix a = diagonal_matrix(SINTER_F64, 3, diagonal);
    linear_system system = system_open(ctx, &a, b, uses_jacobi);
    system_solve(&system, expected);
    cr_assert_leq(system.report.iterations, 3);
    matrix_free(&a);
    return system.report;
}

BACKEND_TEST(cg, names_the_reason_when_it_cannot_converge) {
    const number ones[] = {1, 1, 1};
    solve_diagonal(ctx, (double[]){3, 1, -2}, ones, false, SINTER_INDEFINITE);
    solve_diagonal(ctx, (double[]){1, 1, -2}, ones, false, SINTER_INDEFINITE);
    solve_diagonal(ctx, (double[]){1, 1, 0}, ones, false, SINTER_INDEFINITE);
    solve_diagonal(ctx, (double[]){2, 2, -1}, ones, true, SINTER_BREAKDOWN);
    solve_diagonal(ctx, (double[]){1, NAN, 1}, ones, false, SINTER_NOT_FINITE);
    solve_diagonal(ctx, (double[]){1, 2, 3}, (number[]){1, NAN, 1}, true, SINTER_NOT_FINITE);
    solve_diagonal(ctx, (double[]){1, 2, 3}, (number[]){1, INFINITY, 1}, false, SINTER_NOT_FINITE);
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = example(dtype, 500, 1);
        linear_system system = system_open(ctx, &a, NULL, true);
        OK(sinter_scale(ctx, sinter_real(1 / 3.0), &system.b.view));
        system.options.tolerance = 1e-30;
        system_solve(&system, SINTER_STAGNATION);
        cr_assert(system.report.iterations < 300 &&
                  system.report.relative_residual < 4 * epsilon_of(dtype));
        matrix_free(&a);
    }
}

BACKEND_TEST(cg, zero_gives_zero_whatever_the_guess) {
    for (int64_t rows = 0; rows <= 40; rows += 40) {
        host_matrix a = example(SINTER_C64, rows, 1);
        linear_system system = system_open(ctx, &a, (number[40]){0}, true);
        system.options.use_guess = 1;
        cr_assert_eq(system_solve(&system, SINTER_CONVERGED),
                     hash_bytes(0, (number[40]){0}, (size_t)rows * sizeof(number)));
        cr_assert(system.report.iterations == 0 && system.report.relative_residual == 0);
        matrix_free(&a);
    }
}

typedef struct listener {
    int64_t calls, stop_at;
    double latest;
} listener;

static int listen_in(void *user, int64_t iterations, double relative_residual) {
    listener *heard = user;
    cr_assert_eq(iterations, 3 * ++heard->calls);
    heard->latest = relative_residual;
    return iterations == heard->stop_at;
}

BACKEND_TEST(cg, a_monitor_changes_no_bit_and_can_stop_the_solve) {
    host_matrix a = example(SINTER_F64, 2000, 1);
    linear_system system = system_open(ctx, &a, NULL, true);
    const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
    listener heard = {0};
    system.options.monitor = listen_in;
    system.options.monitor_user = &heard;
    system.options.monitor_every = 3;
    cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
    cr_assert_eq(heard.calls, (system.report.iterations - 1) / 3);
    heard = (listener){.stop_at = 6};
    system_solve(&system, SINTER_STOPPED);
    cr_assert_eq(system.report.iterations, 6);
    cr_assert(fabs(heard.latest / system.report.relative_residual - 1) < 1e-9);
    matrix_free(&a);
}
