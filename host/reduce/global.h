/* Functors and block dots over all ranks, in the way of host/ranks/shares.h.

   A `status` is the rank's outcome so far. Whatever it is, the rank takes part in the reduction. */
#ifndef HOST_REDUCE_GLOBAL_H
#define HOST_REDUCE_GLOBAL_H

#include "host/ranks/shares.h"
#include "host/reduce/block.h"
#include "host/reduce/fused.h"

/* A functor's sums on their way. */
typedef struct global_sums {
    const sinter_functor *functor;
    void *control; /* in host memory */
    double *result;
    bool to_host;
    sinter_status status;
    bool have_arrived; /* the caller has waited since the launch */
    bool is_expected;  /* every rank is known to be in this call, so the record may be short */
    int type;
    int64_t sites;
    reduction *room;
} global_sums;

/* The launch does not wait, so that more work can follow it before the reduction starts. */
global_sums global_sums_launch(sinter_context *ctx, const fused_call *call, sinter_status status);
void global_sums_start(sinter_context *ctx, global_sums *sums, reduction *room, bool overlaps);
sinter_status global_sums_finish(sinter_context *ctx, const global_sums *sums);

sinter_status global_fused(sinter_context *ctx, const fused_call *call, sinter_status status);
sinter_status global_block_dot(sinter_context *ctx, const block_call *call, double *result,
                               sinter_status status);

#endif
