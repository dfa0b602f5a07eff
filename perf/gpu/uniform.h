/* Long random inputs for the reducers, whose sums are known exactly. */
#ifndef PERF_GPU_UNIFORM_H
#define PERF_GPU_UNIFORM_H

#include "perf/bench.h"
#include "tests/reference/numbers.h"

/* A new F32 or F64 vector that holds the start of one endless random sequence in [-1, 1). Its
   numbers are multiples of 2^-23, so a double holds any sum of fewer than 2^30 of them. */
sinter_tensor uniform_vector(sinter_context *ctx, sinter_dtype dtype, int64_t length);

typedef struct uniform_summary {
    double sum, max;
    int64_t max_index; /* the first, counted in steps */
} uniform_summary;

uniform_summary uniform_summarize(int64_t first, int64_t step, int64_t count);

#endif
