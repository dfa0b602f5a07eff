/* The system to solve, in host memory, and the way to solve it. */
#ifndef HOST_CLI_PROBLEM_H
#define HOST_CLI_PROBLEM_H

#include "host/cli/options.h"

#include <sinter/solver.h>

typedef struct problem {
    sinter_csr_arrays a; /* of one type with b */
    const void *b;       /* NULL for A times ones */
    sinter_method method;
    sinter_preconditioner preconditioner;
    int64_t zero_diagonal_row; /* from 0, or -1 */
    char asymmetry[320];       /* an entry that differs from the conjugate transpose, or "" */

    /* The owners of what `a` and `b` point to. */
    sinter_csr_arrays generated, matrix_file;
    sinter_tensor rhs_file;
    double *promoted;
} problem;

/* Complains and returns false on bad input. `on_cpu` says that the solver's copy of the matrix will
   be in host memory too. `task` starts zeroed; free it even if this fails. */
bool problem_load(const options *chosen, bool on_cpu, problem *task);

/* Frees the arrays, and keeps the sizes and findings. May be called twice. */
void problem_free_arrays(problem *task);

#endif
