/* An exchange of lists between ranks, for making a partitioned matrix. */
#ifndef HOST_RANKS_EXCHANGE_H
#define HOST_RANKS_EXCHANGE_H

#include "host/ranks/group.h"

/* Items for one rank after another. Without `counts`, every rank has one. */
typedef struct rank_lists {
    const int64_t *counts;
    size_t item_bytes;
    void *items;
} rank_lists;

/* Makes a message of each other rank's list, from byte `done` of it on and as far as a message may
   be long. Returns how many there are. */
int address_messages(const sinter_ranks *hooks, rank_lists lists, size_t done,
                     sinter_message *messages);

/* `messages` has room for two for each rank. */
sinter_status exchange_lists(const sinter_ranks *hooks, rank_lists in, rank_lists out,
                             sinter_message *messages);

#endif
