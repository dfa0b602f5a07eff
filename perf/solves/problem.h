/* A model problem in host memory, and the check of its solutions, which uses none of Sinter. */
#ifndef PERF_SOLVES_PROBLEM_H
#define PERF_SOLVES_PROBLEM_H

#include "perf/solves/models.h"

#include <sinter/context.h>

#define SOLVE_TOLERANCE 1e-8

typedef struct problem problem;

/* The ranks that a problem is spread over. Its functions are collective. */
typedef struct problem_ranks {
    int rank, count;
    sinter_status (*create_context)(const char *device, sinter_context **ctx);
    void (*complete_x)(const problem *p); /* brings the other ranks' parts of it */
    double (*add_up)(double own);
} problem_ranks;

struct problem {
    const model *kind;
    node_grid grid;
    int64_t rows, entries; /* of this rank */
    int32_t *row_offsets, *columns;
    double *values, *b;
    double *x;                       /* where a solver leaves its solution */
    double *coordinates;             /* [nodes, AXES], or NULL if a node has one unknown */
    const problem_ranks *ranks;      /* or NULL */
    int64_t rows_before, rows_after; /* of the other ranks. x has room for theirs too. */
};

static inline int64_t problem_all_rows(const problem *p) {
    return p->rows_before + p->rows + p->rows_after;
}

/* The sum of a figure over the problem's ranks, if it has any. */
static inline double problem_total(const problem *p, double own) {
    return p->ranks ? p->ranks->add_up(own) : own;
}

/* False, with nothing to free, if the problem is too large for the host's memory. */
bool problem_generate(const model *kind, int side, problem *p);
/* Only this rank's rows, with global columns. `ranks` may be NULL. */
bool problem_generate_part(const model *kind, int side, const problem_ranks *ranks, problem *p);
void problem_free(problem *p);

double problem_matrix_bytes(const problem *p);

/* Scales each row and its column by a factor of their own, between 1 and 1.25. */
void problem_change_values(problem *p);

/* Whether the true residual of x meets the tolerance. It spoils x, so that a solver that writes
   nothing cannot pass on its predecessor's solution. */
bool problem_accepts_x(problem *p);

#endif
