/* What is particular to conjugate gradients. */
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
    cr_assert_eq(all, UINT64_C(0x254d4cc65688bd79), "solutions changed: %#" PRIx64, all);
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
    solve_diagonal(ctx, (double[]){1, 1, -2}, ones, false, SINTER_INDEFINITE);
    solve_diagonal(ctx, (double[]){1, 1, 0}, ones, false, SINTER_INDEFINITE);
    solve_diagonal(ctx, (double[]){2, 2, -1}, ones, true, SINTER_BREAKDOWN);
    solve_diagonal(ctx, (double[]){1, NAN, 1}, ones, false, SINTER_NOT_FINITE);
}
