/* What all reductions over ranks have in common. Each rank's back end leaves its share unrounded,
   one gather brings all shares to all hosts, and each host merges them in rank order and finishes
   as a back end would. So all ranks get the same bits, and a single rank gets those of a context
   without ranks. */
#ifndef HOST_RANKS_SHARES_H
#define HOST_RANKS_SHARES_H

#include "host/ranks/group.h"

/* Grows group->shares. */
sinter_status reserve_shares(sinter_context *ctx, size_t bytes);

/* Refuses a stream that is being captured. */
sinter_status check_may_gather(const sinter_context *ctx);

/* For shares that a kernel leaves in group->shares. */
sinter_status await_shares(sinter_context *ctx);

/* Merges a sum of each rank that has elements. Rank r's is `pitch` bytes past that of rank r - 1.
 */
sinter_pair merge_ranks(const rank_group *group, const gathering *room, sinter_combine kind,
                        const sinter_pair *first, size_t pitch);

/* Merges and rounds adjacent `sums` of the gather in group->own, which are laid out likewise. */
void merge_block(const rank_group *group, int sums, const sinter_pair *first, size_t pitch,
                 double *results);

/* Copies a result from host memory to where the caller wants it. */
sinter_status deliver_merged(sinter_context *ctx, const void *from, void *to, size_t bytes,
                             bool to_host);

#endif
