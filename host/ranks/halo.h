/* Who sends which items to whom, so that each rank's ghosts take their owners' values. An *array*
   has an item of some bytes, an even number, for each index of the numbering. */
#ifndef HOST_RANKS_HALO_H
#define HOST_RANKS_HALO_H

#include "host/ranks/exchange.h"
#include "host/ranks/numbering.h"

/* One message: some adjacent ghosts, or some adjacent entries of `sent`. */
typedef struct halo_run {
    int rank;
    int64_t first, count;
} halo_run;

/* Starts zeroed. Close it even if opening it fails. */
typedef struct halo {
    sinter_context *ctx; /* NULL if no other rank takes part */
    numbering items;
    int receive_count, send_count;
    halo_run *runs; /* the receives, then the sends */
    sinter_message *messages;
    int64_t sent_count, *sent; /* indices, which rise within each run */
    arena memory;

    /* Where a GPU finds `sent`, and then the ghosts' indices. */
    int64_t *places;
    /* What is sent, and on a GPU then what is received, for items of up to `box_bytes`. */
    char *boxes;
    size_t box_bytes;
} halo;

/* For a rank that holds all items. */
static inline halo halo_of_all(int64_t count) {
    return (halo){.items.own = count};
}

/* The owners learn what to send. `starts` is as in numbering.h. Collective. */
sinter_status halo_open(sinter_context *ctx, const int64_t *starts, const numbering *items,
                        halo *self);

/* The ranks learn their ghosts from the labels that each `offers` to the others. Collective. */
sinter_status halo_open_offered(sinter_context *ctx, numbering own, rank_lists offers, halo *self);

/* For the entries of rows that `rows` moves. The offsets are in host memory, and cover the ghosts.
   Its numbering has no labels. */
sinter_status halo_open_entries(const halo *rows, const int32_t *offsets, halo *self);

void halo_close(halo *self);

/* Both are for items of up to that size. */
sinter_status halo_check_messages(const halo *self, size_t item_bytes);
sinter_status halo_reserve(halo *self, size_t item_bytes);

/* Fill the ghosts of an array in the context's memory, for which room has been reserved. Only
   neighbours take part. Their messages travel even after a failure, so that none is left waiting.
   Until the finish, the array must not change. *is_under_way says if one is needed, and then the
   start has waited for all earlier work. */
sinter_status halo_start(const halo *self, void *array, size_t item_bytes, bool *is_under_way);
sinter_status halo_finish(const halo *self, void *array, size_t item_bytes);
sinter_status halo_fill(const halo *self, void *array, size_t item_bytes);

/* For set-up: these find their own room, and are collective. */
sinter_status halo_share(halo *self, void *array, size_t item_bytes);
sinter_status halo_share_on_host(const halo *self, void *array, size_t item_bytes);

/* Copies the own items from an array that has only those. */
sinter_status halo_place(sinter_context *ctx, const halo *self, vector_address own, void *array,
                         size_t item_bytes);

/* Where the own items begin. */
static inline void *halo_own(const halo *self, const void *array, size_t item_bytes) {
    return array ? (char *)array + (size_t)self->items.below * item_bytes : NULL;
}

/* Runs a step whatever has failed before, and keeps the first failure in `status`. */
#define GO_ON(status, step)                                    \
    do {                                                       \
        const sinter_status latest_ = (step);                  \
        (status) = (status) == SINTER_OK ? latest_ : (status); \
    } while (0)

#endif
