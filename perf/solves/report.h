/* The row of a whole solve, with the details that the docs show. */
#ifndef PERF_SOLVES_REPORT_H
#define PERF_SOLVES_REPORT_H

#include "perf/bench.h"
#include "perf/solves/outcome.h"

enum { MAX_SIDES = 4 };

/* One solver's run. Its name is a key in the JSON. */
typedef struct solve_side {
    const char *name;
    const solve_run *run;
    const history *residuals; /* may be NULL or empty */
} solve_side;

typedef struct solve_row {
    measurement times;
    int64_t rows;
    double matrix_bytes, peak_bytes;
    solve_side sides[MAX_SIDES]; /* those without a name are unused */
} solve_row;

void report_solve(const solve_row *row);

/* If the outcome is a failure, skips or fails the case that has begun, and returns false. */
bool can_report(const outcome *result);

#endif
