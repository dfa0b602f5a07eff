/* Filling ghosts. The host receives in place, and sends from where the items lie if they are
   adjacent. A GPU's messages pass through the boxes, with one launch each way. */
#include "host/graph/graph.h"
#include "host/graph/submit.h"
#include "host/ranks/halo.h"

#include <string.h>

static const sinter_ranks *hooks_of(const halo *self) {
    return &self->ctx->ranks->hooks;
}

static bool is_silent(const halo *self) {
    return self->receive_count + self->send_count == 0;
}

static sinter_message message_of(const halo_run *run, char *items, int64_t first,
                                 size_t item_bytes) {
    return (sinter_message){run->rank, items + (size_t)first * item_bytes,
                            (size_t)run->count * item_bytes};
}

static void pick(const int64_t *indices, int64_t count, const char *array, size_t item_bytes,
                 char *to) {
    if (item_bytes == sizeof(float)) /* a constant size is one instruction */
        for (int64_t i = 0; i < count; ++i)
            memcpy(to + (size_t)i * sizeof(float), array + (size_t)indices[i] * sizeof(float),
                   sizeof(float));
    else if (item_bytes == sizeof(double))
        for (int64_t i = 0; i < count; ++i)
            memcpy(to + (size_t)i * sizeof(double), array + (size_t)indices[i] * sizeof(double),
                   sizeof(double));
    else
        for (int64_t i = 0; i < count; ++i)
            memcpy(to + (size_t)i * item_bytes, array + (size_t)indices[i] * item_bytes,
                   item_bytes);
}

static sinter_status start_on_host(const halo *self, char *array, size_t item_bytes, char *outbox) {
    for (int r = 0; r < self->receive_count; ++r) {
        const halo_run *run = &self->runs[r];
        self->messages[r] = message_of(
            run, array, run->first + (run->first < self->items.below ? 0 : self->items.own),
            item_bytes);
    }
    for (int r = self->receive_count; r < self->receive_count + self->send_count; ++r) {
        const halo_run *run = &self->runs[r];
        const int64_t *sent = self->sent + run->first;
        const bool are_adjacent = sent[run->count - 1] - *sent == run->count - 1;
        self->messages[r] = are_adjacent ? message_of(run, array, *sent, item_bytes)
                                         : message_of(run, outbox, run->first, item_bytes);
        if (!are_adjacent)
            pick(sent, run->count, array, item_bytes, self->messages[r].data);
    }
    return exchange_start(hooks_of(self), self->receive_count, self->send_count, self->messages);
}

static char *inbox_of(const halo *self) {
    return self->boxes + (size_t)self->sent_count * self->box_bytes;
}

static sinter_status copy(sinter_context *ctx, int64_t count, size_t item_bytes,
                          indexed_vector from, indexed_vector to) {
    return count > 0
               ? submit_copy_indexed(ctx, &(indexed_copy_plan){from, to, count, (int)item_bytes})
               : SINTER_OK;
}

/* The wait also sees the last reader done with the inbox. */
static sinter_status fill_outbox(const halo *self, void *array, size_t item_bytes) {
    for (int r = 0; r < self->receive_count + self->send_count; ++r)
        self->messages[r] =
            message_of(&self->runs[r], r < self->receive_count ? inbox_of(self) : self->boxes,
                       self->runs[r].first, item_bytes);
    TRY(copy(self->ctx, self->sent_count, item_bytes, (indexed_vector){{array, 1}, self->places},
             (indexed_vector){{self->boxes, 1}, NULL}));
    return context_wait(self->ctx);
}

sinter_status halo_start(const halo *self, void *array, size_t item_bytes, bool *is_under_way) {
    *is_under_way = false;
    if (is_silent(self))
        return SINTER_OK;
    const bool is_gpu = context_is_gpu(self->ctx);
    const sinter_status status = is_gpu ? fill_outbox(self, array, item_bytes) : SINTER_OK;
    TRY(is_gpu
            ? exchange_start(hooks_of(self), self->receive_count, self->send_count, self->messages)
            : start_on_host(self, array, item_bytes, self->boxes));
    *is_under_way = true;
    return status;
}

sinter_status halo_finish(const halo *self, void *array, size_t item_bytes) {
    TRY(exchange_finish(hooks_of(self)));
    if (!context_is_gpu(self->ctx))
        return SINTER_OK;
    return copy(self->ctx, self->items.below + self->items.above, item_bytes,
                (indexed_vector){{inbox_of(self), 1}, NULL},
                (indexed_vector){{array, 1}, self->places + self->sent_count});
}

sinter_status halo_fill(const halo *self, void *array, size_t item_bytes) {
    bool is_under_way;
    sinter_status status = halo_start(self, array, item_bytes, &is_under_way);
    if (is_under_way)
        GO_ON(status, halo_finish(self, array, item_bytes));
    return status;
}

sinter_status halo_share(halo *self, void *array, size_t item_bytes) {
    if (!self->ctx)
        return SINTER_OK;
    TRY(halo_reserve(self, item_bytes));
    TRY(ranks_agree(self->ctx, SINTER_OK));
    return halo_fill(self, array, item_bytes);
}

static sinter_status share_through(arena *scratch, const halo *self, void *array,
                                   size_t item_bytes) {
    char *outbox;
    TRY(halo_check_messages(self, item_bytes));
    TRY(arena_take(scratch, self->sent_count, item_bytes, &outbox));
    TRY(ranks_agree(self->ctx, SINTER_OK));
    if (is_silent(self))
        return SINTER_OK;
    TRY(start_on_host(self, array, item_bytes, outbox));
    return exchange_finish(hooks_of(self));
}

sinter_status halo_share_on_host(const halo *self, void *array, size_t item_bytes) {
    arena scratch = {0};
    return arena_clear(&scratch, share_through(&scratch, self, array, item_bytes));
}

sinter_status halo_place(sinter_context *ctx, const halo *self, vector_address own, void *array,
                         size_t item_bytes) {
    return copy(ctx, self->items.own, item_bytes, (indexed_vector){own, NULL},
                (indexed_vector){{halo_own(self, array, item_bytes), 1}, NULL});
}
