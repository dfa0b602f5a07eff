#include "host/ranks/exchange.h"

static const size_t LONGEST_MESSAGE = INT32_MAX;

int address_messages(const sinter_ranks *hooks, rank_lists lists, size_t done,
                     sinter_message *messages) {
    char *list = lists.items;
    int made = 0;
    for (int rank = 0; rank < hooks->count; ++rank) {
        const size_t bytes = (size_t)(lists.counts ? lists.counts[rank] : 1) * lists.item_bytes;
        if (bytes == 0)
            continue;
        if (rank != hooks->rank && bytes > done)
            messages[made++] = (sinter_message){
                rank, list + done, bytes - done < LONGEST_MESSAGE ? bytes - done : LONGEST_MESSAGE};
        list += bytes;
    }
    return made;
}

sinter_status exchange_lists(const sinter_ranks *hooks, rank_lists in, rank_lists out,
                             sinter_message *messages) {
    for (size_t done = 0;; done += LONGEST_MESSAGE) {
        const int receives = address_messages(hooks, in, done, messages);
        const int sends = address_messages(hooks, out, done, messages + receives);
        if (receives + sends == 0)
            return SINTER_OK;
        TRY(hook_status(
            hooks->start_exchange(hooks->user, receives, messages, sends, messages + receives),
            "exchange"));
        TRY(hook_status(hooks->finish_exchange(hooks->user), "exchange"));
    }
}
