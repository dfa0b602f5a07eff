/* What all reductions over ranks have in common. Each rank's back end leaves its share unrounded,
   one reduction merges all shares, and each host finishes as a back end would. Neither the order
   nor the grouping of the terms shows in the result, so no partition does. */
#ifndef HOST_RANKS_SHARES_H
#define HOST_RANKS_SHARES_H

#include "host/ranks/group.h"

/* Grows group->shares. */
sinter_status reserve_shares(sinter_context *ctx, size_t bytes);

/* Refuses a stream that is being captured. */
sinter_status check_may_reduce(const sinter_context *ctx);

/* For shares that a kernel leaves in group->shares. */
sinter_status await_shares(sinter_context *ctx);

/* The `label.items` sums of all ranks, rounded. The shares are not read if `label.count` is 0, and
   `sums` may take their place. Over BLOCK_RECORD_SUMS need room in group->own. */
sinter_status reduce_block(rank_group *group, sinter_status status, record_label label,
                           const rank_share *shares, double *sums);

/* Copies a result from host memory to where the caller wants it. */
sinter_status deliver_merged(sinter_context *ctx, const void *from, void *to, size_t bytes,
                             bool to_host);

#endif
