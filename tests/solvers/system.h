/* A linear system in a context, and the oracle's view of a solution. */
#ifndef TESTS_SOLVERS_SYSTEM_H
#define TESTS_SOLVERS_SYSTEM_H

#include "tests/support/matrices.h"
#include "tests/support/tally.h"

#define FOR_EACH_METHOD(method) \
    for (sinter_method method = SINTER_CG; (method) < SINTER_METHOD_AUTO; ++(method))

static inline bool is_a_cg(sinter_method method) {
    return method == SINTER_CG || method == SINTER_PIPELINED_CG;
}

static inline bool is_a_gmres(sinter_method method) {
    return method == SINTER_GMRES || method == SINTER_FGMRES;
}

static inline bool needs_hermitian(sinter_method method) {
    return is_a_cg(method) || method == SINTER_MINRES;
}

#define DEFAULT_SETUP ((sinter_solver_setup)SINTER_SOLVER_SETUP_INIT)

/* The defaults, but with no budget for threshold ILU or complete LU. */
static inline sinter_solver_setup iterative_setup(void) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.max_factor_entries = 0;
    return setup;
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

/* Norms, in long double. The scaled ones are relative to the scaled b. */
typedef struct residuals {
    long double b, plain, beyond_rounding, terms, scaled, scaled_terms;
} residuals;

residuals measure_residuals(const host_matrix *a, bool is_matrix_free, const number *b,
                            const number *x);

/* Solves, and asserts that the reported residuals are the true ones, and that the reason and the
   status agree with them. Returns a hash of x. */
uint64_t system_try(linear_system *system);
/* The same for a solve that has just ended with `status`. */
uint64_t system_judge(const linear_system *system, sinter_status status);
/* Also asserts the reason. */
uint64_t system_solve(linear_system *system, sinter_reason expected);

/* x's largest difference from `solution`, over that one's largest entry. NULL means ones. */
double system_error(const linear_system *system, const number *solution);

/* Solves, and returns what a listener heard. */
tally tally_solve(linear_system *system);

#endif
