/* Validates and runs block dots and block updates. */
#ifndef HOST_REDUCE_BLOCK_H
#define HOST_REDUCE_BLOCK_H

#include "host/core/scalar.h"

typedef struct block_call {
    int nx, ny;
    const sinter_tensor *x, *y;
    int parts;       /* doubles in an entry of the matrix */
    const int *skip; /* see launch_io */
    const int *live; /* see block_plan; only for contiguous vectors */
} block_call;

sinter_status block_dot(sinter_context *ctx, const block_call *call, double *result);

typedef struct block_summary {
    int sums, type; /* the former counts the doubles in the result */
    int64_t length;
    bool to_host;
} block_summary;

/* For a context with ranks: checks a block dot, and submits this rank's share of it to the group's
   `shares`. An empty block leaves `summary` as it is. */
sinter_status block_dot_share(sinter_context *ctx, const block_call *call, const double *result,
                              block_summary *summary);

sinter_status block_axpy(sinter_context *ctx, const block_call *call, sinter_scalar alpha,
                         const double *a);

#endif
