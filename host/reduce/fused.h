/* Validates and plans a call of any functor. */
#ifndef HOST_REDUCE_FUSED_H
#define HOST_REDUCE_FUSED_H

#include "host/core/scalar.h"

/* Runs in place of `original` when that functor's scalar number `coefficient` is a host 0. */
typedef struct overwriting_twin {
    const sinter_functor *original;
    int coefficient;
    const sinter_functor *functor;
} overwriting_twin;

/* The arrays are as long as the functor's signature says. */
typedef struct fused_call {
    const sinter_functor *functor;
    int64_t site_length;
    const sinter_scalar *scalars;
    const sinter_tensor *const *vectors;
    double *result;
    const int *skip;              /* see launch_io */
    void *control;                /* for the finish hook */
    const overwriting_twin *twin; /* or NULL */
    /* For a row functor only. */
    unsigned optional_mask; /* the vectors that may be NULL: see row_args */
    const float *stand_ins; /* or NULL for zeros */
    void *workspace;        /* if the caller has taken the context's */
} fused_call;

/* The SINTER_TYPE_ of a call, if the functor takes it, or an error. */
sinter_status functor_type_of(const sinter_functor *functor, const char *name, sinter_dtype dtype,
                              int *type);

/* For a functor without rows. */
sinter_status fused_plan(sinter_context *ctx, const fused_call *call, reduce_plan *plan);

/* Plans the call and hands it to the back end. With ranks, its sums are global. */
sinter_status fused_run(sinter_context *ctx, const fused_call *call);

#endif
