/* The small operations that steer work on the device, as plain data, with what all back
   ends share. */
#ifndef SINTER_DEVICE_COMMON_CONTROL_H
#define SINTER_DEVICE_COMMON_CONTROL_H

#include "reductions/plan.h"

typedef struct scalar_store_plan {
    launch_io io;
    scalar_program scalar;
} scalar_store_plan;

/* An upload that is short enough to be a kernel's parameter, so it never waits. */
enum { SHORT_STORE_WORDS = 192 };
typedef struct short_store {
    uint32_t *to;
    int count;
    uint32_t words[SHORT_STORE_WORDS];
} short_store;

typedef struct vector_address {
    void *data;
    int64_t stride;
} vector_address;

/* A copy between vectors whose addresses are read when it runs, so that one recording
   serves many. */
typedef struct indirect_copy {
    const int *skip; /* see launch_io */
    const vector_address *from, *to;
    int64_t count;
    int element_bytes;
} indirect_copy;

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
