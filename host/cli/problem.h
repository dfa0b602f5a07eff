/* The system to solve, in host memory. */
#ifndef HOST_CLI_PROBLEM_H
#define HOST_CLI_PROBLEM_H

#include "host/cli/options.h"

#include <sinter/solver.h>

typedef struct problem {
    sinter_csr_arrays a;    /* this rank's rows, of one type with b */
    const void *b;          /* NULL for A times ones */
    int64_t columns, pitch; /* of b; the latter counts the elements from one to the next */
    int64_t all_rows, all_entries;
    /* These two are known on rank 0 alone. */
    int64_t zero_diagonal_row; /* from 0, or -1 */
    char asymmetry[320];       /* an entry that differs from the conjugate transpose, or "" */

    /* The owners of what `a` and `b` point to. */
    sinter_csr_arrays generated, matrix_file;
    sinter_tensor rhs_file;
    double *promoted_values, *promoted_rhs;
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
/* Points `values` at a complex copy of its real numbers, which the caller frees. */
bool promote_to_complex(const void **values, int64_t count, double **copy);

static inline const char *problem_field(const problem *task) {
    return task->a.dtype == SINTER_C128 ? "complex" : "real";
}

/* These keep the sizes and findings, and may be called twice. */
void problem_free_matrix(problem *task);
void problem_free(problem *task);

#endif
