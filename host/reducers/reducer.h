/* Validates and plans a call of any reducer. */
#ifndef HOST_REDUCERS_REDUCER_H
#define HOST_REDUCERS_REDUCER_H

#include "host/reducers/kinds.h"

typedef struct reducer_call {
    reducer_kind kind;
    const sinter_tensor *x;
    void *pointers[REDUCER_WORDS]; /* the results of a whole tensor */
    bool along_axes;               /* then the rest counts instead */
    int axis_count;
    const int *axes;
    const sinter_tensor *tensors[REDUCER_WORDS];
} reducer_call;

sinter_status reducer_make_plan(const sinter_context *ctx, const reducer_call *call,
                                reducer_plan *plan);

/* Plans the call and hands it to the back end. */
sinter_status reducer_run(sinter_context *ctx, const reducer_call *call);

/* global.c. reducer_run for a whole tensor on a context with ranks. */
sinter_status global_reducer(sinter_context *ctx, const reducer_call *call);

#endif
