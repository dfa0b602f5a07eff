/* Making a halo. halo_traffic.c has its use. */
#include "host/ranks/halo.h"

#include "host/core/buffers.h"
#include "host/transfer/transfer.h"

#include <inttypes.h>
#include <string.h>

static int list_runs(int ranks, const int64_t *counts, halo_run *runs) {
    int count = 0;
    int64_t first = 0;
    for (int rank = 0; rank < ranks; first += counts[rank++])
        if (counts[rank] > 0 && runs)
            runs[count++] = (halo_run){rank, first, counts[rank]};
        else
            count += counts[rank] > 0;
    return count;
}

static sinter_status take_runs(halo *self) {
    TRY(ARENA_TAKE(&self->memory, self->receive_count + self->send_count, self->runs));
    return ARENA_TAKE(&self->memory, self->receive_count + self->send_count, self->messages);
}

/* Both have labels. */
static sinter_status adopt_lists(halo *self, numbering own, rank_lists ghosts, rank_lists sent) {
    const int ranks = self->ctx->ranks->hooks.count;
    int64_t *labels;
    TRY(ARENA_TAKE(&self->memory, ghosts.total, labels));
    for (int64_t g = 0; g < ghosts.total; ++g)
        labels[g] = ((const int64_t *)ghosts.items)[g];
    self->items = own;
    numbering_set_ghosts(&self->items, labels, ghosts.total);
    TRY(ARENA_TAKE(&self->memory, sent.total, self->sent));
    for (self->sent_count = 0; self->sent_count < sent.total; ++self->sent_count)
        self->sent[self->sent_count] =
            numbering_index(&self->items, ((const int64_t *)sent.items)[self->sent_count]);
    self->receive_count = list_runs(ranks, ghosts.counts, NULL);
    self->send_count = list_runs(ranks, sent.counts, NULL);
    TRY(take_runs(self));
    list_runs(ranks, ghosts.counts, self->runs);
    list_runs(ranks, sent.counts, self->runs + self->receive_count);
    return SINTER_OK;
}

static sinter_status ask_owners(arena *scratch, const int64_t *starts, const numbering *items,
                                halo *self) {
    rank_lists wanted = {NULL, items->ghosts, items->below + items->above}, asked;
    TRY(ARENA_TAKE(scratch, self->ctx->ranks->hooks.count, wanted.counts));
    for (int64_t g = 0, rank = 0; g < wanted.total; ++g) {
        while (starts[rank + 1] <= items->ghosts[g])
            ++rank;
        ++wanted.counts[rank];
    }
    TRY(lists_swap(self->ctx, scratch, sizeof(int64_t), wanted, &asked));
    return adopt_lists(self, *items, wanted, asked);
}

sinter_status halo_open(sinter_context *ctx, const int64_t *starts, const numbering *items,
                        halo *self) {
    arena scratch = {0};
    self->ctx = ctx;
    return arena_clear(&scratch, ask_owners(&scratch, starts, items, self));
}

sinter_status halo_open_offered(sinter_context *ctx, numbering own, rank_lists offers, halo *self) {
    arena scratch = {0};
    rank_lists ghosts;
    self->ctx = ctx;
    const sinter_status status = lists_swap(ctx, &scratch, sizeof(int64_t), offers, &ghosts);
    return arena_clear(&scratch,
                       status == SINTER_OK ? adopt_lists(self, own, ghosts, offers) : status);
}

static void add_run(halo *self, int *count, halo_run run) {
    if (run.count > 0)
        self->runs[self->receive_count + self->send_count] = run;
    *count += run.count > 0;
}

sinter_status halo_open_entries(const halo *rows, const int32_t *offsets, halo *self) {
    const numbering *items = &rows->items;
    const int32_t own_first = offsets[items->below], own_end = offsets[items->below + items->own];
    int64_t sent_count = 0;
    *self =
        (halo){rows->ctx,
               {0, own_end - own_first, own_first, offsets[numbering_size(items)] - own_end, NULL},
               .receive_count = rows->receive_count,
               .send_count = rows->send_count};
    for (int64_t s = 0; s < rows->sent_count; ++s)
        sent_count += offsets[rows->sent[s] + 1] - offsets[rows->sent[s]];
    TRY(ARENA_TAKE(&self->memory, sent_count, self->sent));
    TRY(take_runs(self));
    self->receive_count = self->send_count = 0;
    const halo_run *run = rows->runs;
    for (; run < rows->runs + rows->receive_count; ++run) {
        const bool is_above = run->first >= items->below;
        const int32_t *from = offsets + run->first + (is_above ? items->own : 0);
        add_run(self, &self->receive_count,
                (halo_run){run->rank, *from - (is_above ? self->items.own : 0),
                           from[run->count] - *from});
    }
    for (; run < rows->runs + rows->receive_count + rows->send_count; ++run) {
        const int64_t first = self->sent_count;
        for (const int64_t *row = rows->sent + run->first;
             row < rows->sent + run->first + run->count; ++row)
            for (int32_t entry = offsets[*row]; entry < offsets[*row + 1]; ++entry)
                self->sent[self->sent_count++] = entry;
        add_run(self, &self->send_count, (halo_run){run->rank, first, self->sent_count - first});
    }
    return SINTER_OK;
}

/* ---- Room ---- */

static bool has_shareable_boxes(const halo *self) {
    return context_is_gpu(self->ctx) && self->ctx->ranks->hooks.exchanges_device_memory;
}

static void release_boxes(halo *self) {
    const backend *table = self->ctx->backend;
    if (self->boxes && !context_is_gpu(self->ctx))
        (void)buffer_free(self->ctx, self->boxes);
    else if (self->boxes)
        (has_shareable_boxes(self) ? table->release_shareable : table->release_host)(self->ctx,
                                                                                     self->boxes);
    self->boxes = NULL;
    self->box_bytes = 0;
}

static sinter_status upload_places(halo *self, arena *scratch) {
    const int64_t ghosts = self->items.below + self->items.above, count = self->sent_count + ghosts;
    int64_t *places;
    void *copy;
    TRY(ARENA_TAKE(scratch, count, places));
    memcpy(places, self->sent, (size_t)self->sent_count * sizeof *places);
    for (int64_t g = 0; g < ghosts; ++g)
        places[self->sent_count + g] = g < self->items.below ? g : g + self->items.own;
    TRY(buffer_allocate(self->ctx, count, sizeof *places, &copy));
    const sinter_status status =
        upload_bytes(self->ctx, places, copy, (size_t)count * sizeof *places);
    if (status == SINTER_OK)
        self->places = copy;
    else
        (void)buffer_free(self->ctx, copy);
    return status;
}

static sinter_status take_gpu_boxes(halo *self, size_t item_bytes, void **boxes) {
    const backend *table = self->ctx->backend;
    const int64_t items = self->sent_count + self->items.below + self->items.above;
    arena scratch = {0};
    if (!self->places)
        TRY(arena_clear(&scratch, upload_places(self, &scratch)));
    return (has_shareable_boxes(self) ? table->allocate_shareable : table->allocate_host)(
        self->ctx, (size_t)items * item_bytes, boxes);
}

sinter_status halo_check_messages(const halo *self, size_t item_bytes) {
    for (const halo_run *run = self->runs;
         run < self->runs + self->receive_count + self->send_count; ++run)
        if (run->count > INT32_MAX / (int64_t)item_bytes)
            return REFUSE("a message to or from rank %d would hold %" PRId64
                          " items of %zu bytes, but the limit is 2^31 - 1 bytes",
                          run->rank, run->count, item_bytes);
    return SINTER_OK;
}

sinter_status halo_reserve(halo *self, size_t item_bytes) {
    if (item_bytes <= self->box_bytes || self->receive_count + self->send_count == 0)
        return SINTER_OK;
    void *boxes;
    TRY(halo_check_messages(self, item_bytes));
    TRY(context_is_gpu(self->ctx)
            ? take_gpu_boxes(self, item_bytes, &boxes)
            : buffer_allocate(self->ctx, self->sent_count, item_bytes, &boxes));
    release_boxes(self);
    self->boxes = boxes;
    self->box_bytes = item_bytes;
    return SINTER_OK;
}

void halo_close(halo *self) {
    if (self->ctx) {
        release_boxes(self);
        (void)buffer_free(self->ctx, self->places);
    }
    (void)arena_clear(&self->memory, SINTER_OK);
    *self = (halo){0};
}
