/* The wall clock around a call and a wait, for work that cannot be recorded in a graph. */
#ifndef PERF_FACTOR_GPU_WAITED_H
#define PERF_FACTOR_GPU_WAITED_H

#include "perf/bench.h"

/* The median of at least `fewest` calls, and of more if they are short. The first only warms up,
   unless it stays alone. `prepare` may be NULL. It runs before each call, and is not timed. */
double waited_microseconds(sinter_context *ctx, timed_call prepare, timed_call call, void *argument,
                           int fewest);

#endif
