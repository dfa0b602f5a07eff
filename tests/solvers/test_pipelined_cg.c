/* What pipelined CG does beside all that test_methods.c asks of every method. */
#include "tests/solvers/system.h"

#include <inttypes.h>

/* In exact arithmetic its iterates are CG's. */
BACKEND_TEST(pipelined_cg, follows_cg_with_the_same_bits_everywhere) {
    enum { ROOM = 100 };
    uint64_t all = 0;
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int jacobi = 0; jacobi < 2; ++jacobi) {
            host_matrix a = definite_matrix(&(random_source){35}, dtype, jacobi ? 5003 : 300, 1);
            linear_system own = system_open_with(ctx, &a, NULL,
                                                 setup_for(SINTER_PIPELINED_CG, jacobi)),
                          plain = system_open(ctx, &a, NULL, jacobi);
            double history[ROOM], plain_history[ROOM];
            own.options.tolerance = plain.options.tolerance = 10 * sqrt(epsilon_of(dtype));
            own.options.history_capacity = plain.options.history_capacity = ROOM;
            own.options.history = history;
            plain.options.history = plain_history;
            const uint64_t hash = system_solve(&own, SINTER_CONVERGED);
            system_solve(&plain, SINTER_CONVERGED);
            cr_assert(own.report.iterations == plain.report.iterations &&
                      own.report.iterations < ROOM);
            for (int64_t i = 0; i <= own.report.iterations; ++i)
                cr_assert(fabs(history[i] / plain_history[i] - 1) < 0.01, "iteration %" PRId64, i);
            all = hash_bytes(all, &hash, sizeof hash);
            system_close(&own);
            system_close(&plain);
            matrix_free(&a);
        }
    }
    cr_assert_eq(all, UINT64_C(0x0ff250754683a6a4), "solutions changed: %#" PRIx64, all);
}

/* On this rod the recurrences go astray long before the tolerance, in either sign. */
BACKEND_TEST(pipelined_cg, restarts_when_rounding_misleads_it) {
    enum { ROWS = 120 };
    for (int sign = -1; sign <= 1; sign += 2) {
        host_matrix a = tridiagonal_matrix(SINTER_F32, ROWS, (stencil){-sign, 2 * sign, -sign, 0});
        linear_system system =
            system_open_with(ctx, &a, NULL, setup_for(SINTER_PIPELINED_CG, sign > 0));
        system.options.tolerance = 1e-5;
        system_solve(&system, SINTER_CONVERGED);
        cr_assert(system.report.iterations > ROWS / 2 && system.report.iterations < 5 * ROWS,
                  "%" PRId64, system.report.iterations);
        matrix_free(&a);
    }
}
