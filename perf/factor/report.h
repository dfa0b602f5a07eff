/* The row of a factorization, with the details that the docs show. */
#ifndef PERF_FACTOR_REPORT_H
#define PERF_FACTOR_REPORT_H

#include "perf/factor/side.h"

typedef struct factor_row {
    int64_t rows;
    const char *baseline;
    factor_side own, peer;
    const char *failure; /* if not NULL, the case fails with this cause */
} factor_row;

void report_factors(const factor_row *row);

#endif
