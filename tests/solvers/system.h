/* A linear system in a context, and the oracle's view of a solution. */
#ifndef TESTS_SOLVERS_SYSTEM_H
#define TESTS_SOLVERS_SYSTEM_H

#include "tests/support/matrices.h"
#include "tests/support/tally.h"

#define FOR_EACH_METHOD(method) \
    for (sinter_method method = SINTER_CG; (method) <= SINTER_PIPELINED_CG; ++(method))

static inline bool is_a_cg(sinter_method method) {
    return method == SINTER_CG || method == SINTER_PIPELINED_CG;
}

typedef struct linear_system {
    sinter_context *ctx;
    const host_matrix *a;
    sinter_solver *solver;
    placed b, x;
    sinter_solve_options options;
    sinter_solve_report report;
    bool is_matrix_free;
} linear_system;

sinter_solver_setup setup_for(sinter_method method, bool uses_jacobi);

/* x is a strided view that starts as NaN. A NULL `b` means A times ones. A setup without an
   operator gets a copy of `a`. */
linear_system system_open_with(sinter_context *ctx, const host_matrix *a, const number *b,
                               sinter_solver_setup setup);
/* For CG. */
linear_system system_open(sinter_context *ctx, const host_matrix *a, const number *b,
                          bool uses_jacobi);
void system_close(linear_system *system);

/* Asserts the reason, and that a reported residual is the true one. Returns a hash of x. */
uint64_t system_solve(linear_system *system, sinter_reason expected);

/* Solves, and returns what a listener heard. */
tally tally_solve(linear_system *system);

#endif
