#include "host/ranks/exchange.h"

static const size_t LONGEST_MESSAGE = INT32_MAX;

sinter_status exchange_start(const sinter_ranks *hooks, int receives, int sends,
                             const sinter_message *messages) {
    return hook_status(
        hooks->start_exchange(hooks->user, receives, messages, sends, messages + receives),
        "exchange");
}

sinter_status exchange_finish(const sinter_ranks *hooks) {
    return hook_status(hooks->finish_exchange(hooks->user), "exchange");
}

/* Tells each rank its count, in a message for each binary digit of the ranks' count, after Bruck
   and others. A count that has to go `distance` ranks up takes a hop for each bit of that. `room`
   holds two for each rank. */
static sinter_status swap_counts(const sinter_ranks *hooks, const int64_t *out, int64_t *in,
                                 int64_t *room) {
    const int ranks = hooks->count, rank = hooks->rank;
    int64_t *leaving = room, *coming = room + ranks;
    const int last = rank + ranks; /* a count waits in `in` at (last - distance) % ranks */
    for (int distance = 0; distance < ranks; ++distance)
        in[(last - distance) % ranks] = out[(rank + distance) % ranks];
    for (int hop = 1; hop < ranks; hop *= 2) {
        size_t count = 0;
        for (int distance = hop; distance < ranks; ++distance)
            if (distance & hop)
                leaving[count++] = in[(last - distance) % ranks];
        const sinter_message messages[] = {{(last - hop) % ranks, coming, count * sizeof *in},
                                           {(rank + hop) % ranks, leaving, count * sizeof *in}};
        TRY(exchange_start(hooks, 1, 1, messages));
        TRY(exchange_finish(hooks));
        for (int distance = ranks - 1; distance >= hop; --distance)
            if (distance & hop)
                in[(last - distance) % ranks] = coming[--count];
    }
    return SINTER_OK;
}

/* Makes a message of each list, from byte `done` of it on and as far as a message may be long.
   Returns how many there are. */
static int address_messages(int ranks, rank_lists lists, size_t item_bytes, size_t done,
                            sinter_message *messages) {
    char *list = lists.items;
    int made = 0;
    for (int rank = 0; rank < ranks; ++rank) {
        const size_t bytes = (size_t)lists.counts[rank] * item_bytes;
        if (bytes > done)
            messages[made++] = (sinter_message){
                rank, list + done, bytes - done < LONGEST_MESSAGE ? bytes - done : LONGEST_MESSAGE};
        list += bytes;
    }
    return made;
}

static sinter_status swap_items(const sinter_ranks *hooks, size_t item_bytes, rank_lists out,
                                rank_lists in, sinter_message *messages) {
    for (size_t done = 0;; done += LONGEST_MESSAGE) {
        const int receives = address_messages(hooks->count, in, item_bytes, done, messages);
        const int sends =
            address_messages(hooks->count, out, item_bytes, done, messages + receives);
        if (receives + sends == 0)
            return SINTER_OK;
        TRY(exchange_start(hooks, receives, sends, messages));
        TRY(exchange_finish(hooks));
    }
}

static sinter_status swap(sinter_context *ctx, arena *memory, arena *scratch, size_t item_bytes,
                          rank_lists out, rank_lists *in) {
    const sinter_ranks *hooks = &ctx->ranks->hooks;
    int64_t *room;
    sinter_message *messages;
    TRY(ARENA_TAKE(memory, hooks->count, in->counts));
    TRY(ARENA_TAKE(scratch, 2 * (int64_t)hooks->count, room));
    TRY(ARENA_TAKE(scratch, 2 * (int64_t)hooks->count, messages));
    TRY(ranks_agree(ctx, SINTER_OK));
    TRY(swap_counts(hooks, out.counts, in->counts, room));
    in->total = 0;
    for (int rank = 0; rank < hooks->count; ++rank)
        in->total += in->counts[rank];
    TRY(arena_take(memory, in->total, item_bytes, &in->items));
    TRY(ranks_agree(ctx, SINTER_OK));
    return swap_items(hooks, item_bytes, out, *in, messages);
}

sinter_status lists_swap(sinter_context *ctx, arena *memory, size_t item_bytes, rank_lists out,
                         rank_lists *in) {
    arena scratch = {0};
    return arena_clear(&scratch, swap(ctx, memory, &scratch, item_bytes, out, in));
}
