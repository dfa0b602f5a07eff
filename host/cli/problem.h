/* The system to solve, in host memory, and the way to solve it. */
#ifndef HOST_CLI_PROBLEM_H
#define HOST_CLI_PROBLEM_H

#include "host/cli/options.h"

#include <sinter/solver.h>

typedef struct problem {
    sinter_csr_arrays a; /* this rank's rows, of one type with b */
    const void *b;       /* NULL for A times ones */
    int64_t all_rows, all_entries;
    sinter_method method;
    sinter_preconditioner preconditioner;
    int64_t zero_diagonal_row; /* from 0, or -1 */
    char asymmetry[320];       /* an entry that differs from the conjugate transpose, or "" */

    /* The owners of what `a` and `b` point to. */
    sinter_csr_arrays generated, matrix_file;
    sinter_tensor rhs_file;
    double *promoted;
    void *received_rhs;
} problem;

/* Which rows of a Poisson matrix to build, and how many times the whole will be in this machine's
   memory. */
typedef struct poisson_share {
    int part, parts;
    double copies;
} poisson_share;

/* These complain and return false on bad input. Files are read whole. `task` starts zeroed; free it
   even if they fail. */
bool problem_load(const options *chosen, poisson_share share, problem *task);
bool problem_make_complex(problem *task); /* its real matrix */

/* Frees the arrays, and keeps the sizes and findings. May be called twice. */
void problem_free_arrays(problem *task);

#endif
