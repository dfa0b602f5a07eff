/* Reductions over all ranks. Each rank's back end leaves its share unrounded, one gather brings all
   shares to all hosts, and each host merges them in rank order and finishes as a back end would.
   So all ranks get the same bits, and a single rank gets those of a context without ranks.

   A `status` is the rank's outcome so far. Whatever it is, the rank takes part in the gather. */
#ifndef HOST_RANKS_REDUCTIONS_H
#define HOST_RANKS_REDUCTIONS_H

#include "host/ops/block.h"
#include "host/ops/fused.h"
#include "host/ops/reducer.h"
#include "host/ranks/group.h"

/* A functor's sums between the two halves of their gather. */
typedef struct global_sums {
    gathering *room;
    const sinter_functor *functor;
    void *control; /* in host memory */
    double *result;
    bool to_host;
} global_sums;

global_sums global_sums_start(sinter_context *ctx, const fused_call *call, sinter_status status,
                              gathering *room, bool overlaps);
sinter_status global_sums_finish(sinter_context *ctx, const global_sums *sums);

sinter_status global_fused(sinter_context *ctx, const fused_call *call, sinter_status status);
sinter_status global_block_dot(sinter_context *ctx, const block_call *call, double *result,
                               sinter_status status);
sinter_status global_reducer(sinter_context *ctx, const reducer_call *call);

#endif
