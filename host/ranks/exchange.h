/* Lists that ranks send each other while they set something up. */
#ifndef HOST_RANKS_EXCHANGE_H
#define HOST_RANKS_EXCHANGE_H

#include "host/core/arena.h"
#include "host/ranks/group.h"

/* Items for one other rank after another, or from them, in host memory. */
typedef struct rank_lists {
    int64_t *counts; /* for each rank */
    void *items;
    int64_t total;
} rank_lists;

/* Sends `out`, and makes `in` of what comes. Collective. */
sinter_status lists_swap(sinter_context *ctx, arena *memory, size_t item_bytes, rank_lists out,
                         rank_lists *in);

/* `messages` has the receives, and then the sends. */
sinter_status exchange_start(const sinter_ranks *hooks, int receives, int sends,
                             const sinter_message *messages);
sinter_status exchange_finish(const sinter_ranks *hooks);

#endif
