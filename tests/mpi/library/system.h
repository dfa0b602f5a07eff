/* A linear system whose rows are spread over the ranks, and the oracle's view of a solution. */
#ifndef TESTS_MPI_LIBRARY_SYSTEM_H
#define TESTS_MPI_LIBRARY_SYSTEM_H

#include "tests/mpi/library/launch.h"

/* A callback's state: y = A x by a collective product, or else y = d x, which is local. */
typedef struct callback {
    sinter_context *ctx;
    const sinter_csr *matrix;
    const sinter_tensor *diagonal;
    int calls, failing_call; /* calls count from 1 */
    bool takes_block_dot;    /* first, as one more collective call */
    bool fails_late;         /* after its work, not instead of it */
} callback;

/* A sinter_apply, which shows in the traffic as P. */
int apply_callback(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream);

typedef struct spread_system {
    sinter_context *ctx;
    host_matrix a;
    number *whole_b;
    part rows;
    sinter_csr *matrix;
    placed b, x, diagonal, inverse_diagonal;
    callback product, preconditioner;
    sinter_solver_setup setup;
    sinter_solver *solver;
    sinter_solve_options options;
    sinter_solve_report report;
} spread_system;

/* Hermitian and definite for the two CGs and MINRES, and else not symmetric. */
host_matrix example_for(sinter_method method, sinter_dtype dtype, int64_t rows);
/* With `rows` different eigenvalues, so that no method is done in a few steps. */
host_matrix graded_diagonal(int64_t rows);

/* This rank's rows of `a`. */
sinter_csr *spread_matrix(sinter_context *ctx, const host_matrix *a, part rows,
                          sinter_dtype index_dtype);

/* Takes over `a`. b is random, and x is a strided view that starts as NaN. */
spread_system system_open(sinter_context *ctx, host_matrix a, split kind, sinter_method method);
void system_close(spread_system *system);

/* Changes to the setup, before the first solve. Only a diagonal matrix has a local product. */
void use_product_callback(spread_system *system, bool is_local);
void use_preconditioner_callback(spread_system *system);

void set_b(spread_system *system, int64_t row, number value);

/* Makes the solver if there is none yet, and solves. */
sinter_status try_solve(spread_system *system);

/* Requires the reason, the same report on all ranks, and that its residual is the true one. Returns
   a hash of the whole x. */
uint64_t system_solve(spread_system *system, sinter_reason expected);

#endif
