/* The matrices that are factored, each with b = A 1. problem_free frees them. Those that are not
   from a model have no kind and no grid. */
#ifndef PERF_FACTOR_SYSTEMS_H
#define PERF_FACTOR_SYSTEMS_H

#include "perf/solves/problem.h"

/* A symmetric matrix with -1 beside a diagonal that dominates it. Its rows are the cells of lines,
   and each is joined to its neighbours in its line. */
typedef struct chain {
    const char *name;
    int32_t rows, line_length;
    int32_t reach;   /* if not 0, rows that are this far apart are joined too */
    bool has_border; /* the last row is joined to all others */
} chain;

problem system_of_model(const model *kind, int side);
problem system_of_chain(const chain *shape);

/* From NAME.mtx among the tests' matrices. False, with nothing to free, if it is not there. */
bool system_read(const char *name, problem *p);

#endif
