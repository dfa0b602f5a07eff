/* The test of a recorded loop. */
#ifndef SINTER_DEVICE_GRAPH_FORMULAS_LOOP_H
#define SINTER_DEVICE_GRAPH_FORMULAS_LOOP_H

#include "reductions/plan.h"

/* What decides whether a loop makes another trip. Pointers are in the back end's memory. */
typedef struct loop_test {
    /* A solver's loop runs until this is nonzero, and has none of the rest. Its body takes the flag
       as its skip flag, so a back end may run a trip too many. */
    const int *stop;
    scalar_program value, limit;
    int64_t max_trips;
    int64_t *counter, *trips; /* the latter may be NULL */
} loop_test;

SINTER_INLINE bool loop_goes_on(const loop_test *test, bool is_first) {
    if (test->stop)
        return !*test->stop;
    const int64_t done = is_first ? 0 : *test->counter + 1;
    const bool goes_on = done < test->max_trips && scalar_evaluate(&test->value, false).re >
                                                       scalar_evaluate(&test->limit, false).re;
    *test->counter = done;
    if (test->trips && !goes_on)
        *test->trips = done;
    return goes_on;
}

#endif
