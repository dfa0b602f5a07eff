/* A matrix and a random vector x in a context's memory, with room for y = M x. */
#ifndef PERF_FACTOR_GPU_PLACED_H
#define PERF_FACTOR_GPU_PLACED_H

#include "perf/solves/problem.h"

#include <sinter/sinter.h>

typedef struct placed_system {
    sinter_context *ctx;
    int64_t rows, entries;
    sinter_tensor row_offsets, columns, values, x, y;
} placed_system;

/* x depends only on the count of rows. */
placed_system placed_open(sinter_context *ctx, const problem *p);
void placed_close(placed_system *placed);

/* A copy of y, which the caller frees. Clears y, so that a call that writes nothing cannot pass on
   its predecessor's result. */
double *placed_take_y(placed_system *placed);

/* Whether y, taken likewise, is `expected` but for rounding. */
bool placed_y_is_near(placed_system *placed, const double *expected);

#endif
