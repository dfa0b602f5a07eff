/* The work on the device. What it allocates there lives until the context is destroyed. */
#ifndef HOST_CLI_SOLVE_H
#define HOST_CLI_SOLVE_H

#include "host/cli/history.h"
#include "host/cli/problem.h"

/* Starts with its first three fields set. */
typedef struct solve_state {
    sinter_context *ctx;
    const options *chosen;
    problem *task;
    sinter_csr *matrix;
    sinter_solver *solver;
    sinter_solver_info first; /* what the first solve starts with */
    double creation_seconds;  /* count as the first solve's, since a set-up may come in either */
    sinter_tensor b, x;       /* this rank's parts of one column */
} solve_state;

/* Starts zeroed. */
typedef struct outcome {
    sinter_solve_report *reports; /* one for each column */
    int64_t failures;
    int64_t worst; /* the column with the largest scaled residual, of the failures if any */
    double seconds, last_seconds; /* for all columns, and for the latest */
    double setup_seconds;         /* the part of `seconds` that went into multigrid and factors */
    double error_against_ones;    /* with the default b */
    int64_t peak_memory_bytes;    /* resident, on the rank with the most */
    char *solution; /* with --output: all columns on rank 0, and elsewhere its part of one */
    residual_history history; /* with --history */
} outcome;

/* All ranks return false on an error, but not when a solve fails to converge. They show progress if
   standard error is a terminal. */

/* Makes the matrix and the solver, and frees the problem's copy of the matrix. */
bool solve_prepare(solve_state *state, outcome *result);

bool solve_column(const solve_state *state, int64_t column, outcome *result);

void outcome_free(outcome *result);

#endif
