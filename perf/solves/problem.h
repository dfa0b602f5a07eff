/* A model problem in host memory, and the check of its solutions, which uses none of Sinter. */
#ifndef PERF_SOLVES_PROBLEM_H
#define PERF_SOLVES_PROBLEM_H

#include "perf/solves/models.h"

#define SOLVE_TOLERANCE 1e-8

typedef struct problem {
    const model *kind;
    node_grid grid;
    int64_t rows, entries;
    int32_t *row_offsets, *columns;
    double *values, *b;
    double *x;           /* where a solver leaves its solution */
    double *coordinates; /* [nodes, AXES], or NULL if a node has one unknown */
} problem;

/* False, with nothing to free, if the problem is too large for the host's memory. */
bool problem_generate(const model *kind, int side, problem *p);
void problem_free(problem *p);

double problem_matrix_bytes(const problem *p);

/* Scales each row and its column by a factor of their own, between 1 and 1.25. */
void problem_change_values(problem *p);

/* Whether the true residual of x meets the tolerance. It spoils x, so that a solver that writes
   nothing cannot pass on its predecessor's solution. */
bool problem_accepts_x(problem *p);

#endif
