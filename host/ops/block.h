/* Validates and runs block dots and block updates. */
#ifndef HOST_OPS_BLOCK_H
#define HOST_OPS_BLOCK_H

#include "host/ops/scalar.h"

typedef struct block_call {
    int nx, ny;
    const sinter_tensor *x, *y;
    int parts;       /* doubles in an entry of the matrix */
    const int *skip; /* see launch_io */
    const int *live; /* see block_tile; only for contiguous vectors */
} block_call;

sinter_status block_dot(sinter_context *ctx, const block_call *call, double *result);
sinter_status block_axpy(sinter_context *ctx, const block_call *call, sinter_scalar alpha,
                         const double *a);

#endif
