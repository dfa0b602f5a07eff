/* A reducer's call as plain data: all that a back end needs to run it. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_PLAN_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_PLAN_H

#include "device/reducers/formulas/order.h"
#include "device/reducers/formulas/partial.h"

/* Where one word of each answer goes. */
typedef struct reducer_target {
    void *data; /* NULL if it is not wanted */
    int bytes;
    /* Only with a single output. A kernel then writes the word's halves to two int64_t, so that
       neither can look like the mailbox's empty marker. */
    bool to_host;
} reducer_target;

typedef struct reducer_args {
    const int *skip;       /* as in launch_io */
    sinter_pair *partials; /* likewise */
    const void *x;
    reducer_method method;
    reducer_order order;
    reducer_target targets[REDUCER_WORDS];
    /* If given, the single output is one rank's share, and goes here instead, unfinished. */
    reducer_partial *share;
} reducer_args;

enum { REDUCER_VIEWS = 1 + REDUCER_WORDS };

typedef struct reducer_plan {
    reducer_args args;
    bool by_columns; /* in memory, neighbouring outputs are closer than one output's elements */
    joint_layout reduced; /* of x alone */
    joint_layout kept;    /* of x, and then of each target. The targets' strides count bytes. */
} reducer_plan;

/* See host/backend/operations.h. */
#define REDUCERS_OPERATIONS(PLAIN, HOSTED) HOSTED(reducer, reducer_plan)

#endif
