/* Makes a partitioned matrix. Each rank splits its rows, and tells the owners of the columns that
   it lacks what to send. The ranks agree before each exchange, so none waits for one that has
   failed. */
#include "host/core/buffers.h"
#include "host/ranks/counts.h"
#include "host/ranks/exchange.h"
#include "host/sparse/checks.h"
#include "host/sparse/partition_survey.h"
#include "host/sparse/rebase.h"
#include "host/sparse/split.h"
#include "host/transfer/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

/* A message holds these elements or their 64-bit numbers, in under 2^31 bytes. */
enum { MAX_MESSAGE_ELEMENTS = INT32_MAX / sizeof(sinter_c128) };

typedef struct partition {
    sinter_context *ctx;
    const sinter_ranks *hooks;
    sinter_csr_arrays given;
    void *rebased;          /* its indices, if the caller's are one-based */
    int64_t *starts, first; /* each rank's first row and then the count of all; this rank's */
    row_split split;
    int64_t *incoming, *outgoing; /* for each rank, the elements in a product's message */
    int64_t *sent, sent_count;    /* which elements go out */
    csr_halo *halo;
    sinter_csr *matrix;
} partition;

static sinter_status check_arguments(partition *self, const sinter_csr_arrays *given,
                                     sinter_csr *const *out) {
    TRY(csr_check_arguments(self->ctx, "host", given, out, &self->given));
    if (self->hooks && self->hooks->count > 1 && !self->hooks->start_exchange)
        return REFUSE("the context's ranks have no start_exchange, which such a matrix needs");
    TRY(csr_rebase(self->ctx, true, &self->given, &self->rebased));
    return csr_check_on_host(self->ctx, &self->given);
}

static sinter_status check_square(const partition *self, int64_t rows) {
    if (rows == self->given.cols)
        return SINTER_OK;
    return REFUSE("the ranks have %" PRId64 " rows in all and cols is %" PRId64
                  ", but the matrix must be square",
                  rows, self->given.cols);
}

static sinter_status count_incoming(const partition *self) {
    const row_split *split = &self->split;
    int64_t column = 0;
    for (int rank = 0; rank < self->hooks->count; ++rank) {
        const int64_t past = self->starts[rank + 1];
        for (; column < split->foreign_columns && split->columns[column] < past; ++column)
            ++self->incoming[rank];
        if (self->incoming[rank] > MAX_MESSAGE_ELEMENTS)
            return REFUSE("the rows need %" PRId64 " elements of rank %d, but the limit is %d",
                          self->incoming[rank], rank, MAX_MESSAGE_ELEMENTS);
    }
    return SINTER_OK;
}

static sinter_status split_own_rows(partition *self) {
    const size_t ranks = (size_t)self->hooks->count;
    TRY(check_square(self, self->starts[ranks]));
    self->first = self->starts[self->hooks->rank];
    self->incoming = calloc(3 * ranks + 1, sizeof *self->incoming);
    self->halo = calloc(1, sizeof *self->halo);
    if (!self->incoming || !self->halo ||
        !(self->halo->messages = calloc(2 * ranks, sizeof *self->halo->messages)))
        return OUT_OF_HOST_MEMORY();
    self->outgoing = self->incoming + ranks;
    if (!self->ctx->backend->runs)
        return SINTER_OK;
    TRY(split_rows(&self->given, self->first, &self->split));
    return count_incoming(self);
}

static sinter_status exchange_numbers(const partition *self, const int64_t *in_counts, int64_t *in,
                                      const int64_t *out_counts, int64_t *out) {
    return exchange_lists(self->hooks, (rank_lists){in_counts, sizeof *in, in},
                          (rank_lists){out_counts, sizeof *out, out}, self->halo->messages);
}

static sinter_status learn_what_to_send(partition *self) {
    TRY(exchange_numbers(self, NULL, self->outgoing, NULL, self->incoming));
    for (int rank = 0; rank < self->hooks->count; ++rank)
        self->sent_count += self->outgoing[rank];
    self->sent = calloc((size_t)self->sent_count + 1, sizeof *self->sent);
    return self->sent ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

static sinter_status upload_list(sinter_context *ctx, const int64_t *indices, int64_t count,
                                 index_list *list) {
    void *copy;
    TRY(buffer_allocate(ctx, count, sizeof *indices, &copy));
    *list = (index_list){count, copy};
    return upload_bytes(ctx, indices, copy, (size_t)count * sizeof *indices);
}

static sinter_status allocate_boxes(const partition *self, size_t element_bytes) {
    sinter_context *ctx = self->ctx;
    csr_halo *halo = self->halo;
    void *outbox;
    if (context_is_gpu(ctx)) {
        const backend *gpu = ctx->backend;
        const bool on_device = self->hooks->exchanges_device_memory;
        const size_t bytes = (size_t)(self->sent_count + halo->received + 1) * element_bytes;
        TRY((on_device ? gpu->allocate_shareable : gpu->allocate_host)(ctx, bytes, &outbox));
        halo->release_boxes = on_device ? gpu->release_shareable : gpu->release_host;
        halo->inbox = (char *)outbox + (size_t)self->sent_count * element_bytes;
    } else {
        TRY(buffer_allocate(ctx, self->sent_count, element_bytes, &outbox));
        halo->inbox = halo->x;
    }
    halo->outbox = outbox;
    return SINTER_OK;
}

static sinter_status make_boxes(const partition *self, size_t element_bytes) {
    csr_halo *halo = self->halo;
    TRY(allocate_boxes(self, element_bytes));
    halo->receive_count = address_messages(
        self->hooks, (rank_lists){self->incoming, element_bytes, halo->inbox}, 0, halo->messages);
    halo->send_count =
        address_messages(self->hooks, (rank_lists){self->outgoing, element_bytes, halo->outbox}, 0,
                         halo->messages + halo->receive_count);
    return SINTER_OK;
}

static sinter_status fill_halo(partition *self) {
    sinter_context *ctx = self->ctx;
    csr_halo *halo = self->halo;
    const row_split *split = &self->split;
    const size_t element_bytes = sinter_dtype_size(self->given.dtype);
    TRY(exchange_numbers(self, self->outgoing, self->sent, self->incoming, split->columns));
    for (int64_t i = 0; i < self->sent_count; ++i)
        self->sent[i] -= self->first;
    halo->received = split->foreign_columns;
    TRY(csr_make(ctx, &split->border, true, &halo->border));
    TRY(buffer_allocate(ctx, split->border.cols, element_bytes, &halo->x));
    TRY(buffer_allocate(ctx, split->border.rows, element_bytes, &halo->y));
    TRY(buffer_allocate(ctx, split->border.rows, element_bytes, &halo->terms));
    TRY(upload_list(ctx, split->columns + halo->received, split->border.cols - halo->received,
                    &halo->kept));
    TRY(upload_list(ctx, split->rows, split->border.rows, &halo->rows));
    TRY(upload_list(ctx, self->sent, self->sent_count, &halo->sent));
    return make_boxes(self, element_bytes);
}

/* The interior comes last, so that a context that is destroyed frees it before its border. */
static sinter_status make_matrix(partition *self) {
    sinter_csr_arrays unread = self->given;
    unread.cols = unread.rows;
    if (!self->ctx->backend->runs)
        return csr_make(self->ctx, &unread, true, &self->matrix);
    TRY(fill_halo(self));
    return csr_make(self->ctx, &self->split.interior, true, &self->matrix);
}

static sinter_status build(partition *self, const sinter_csr_arrays *given, sinter_csr **out) {
    sinter_context *ctx = self->ctx;
    const sinter_status status = check_arguments(self, given, out);
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    if (!self->hooks) {
        TRY(check_square(self, self->given.rows));
        return csr_make(ctx, &self->given, true, out);
    }
    TRY(reduce_record(ctx->ranks, status,
                      (record_label){scope_name(), .variant = self->given.dtype}));
    TRY(ranks_find_starts(ctx->ranks, self->given.rows, &self->starts));
    TRY(ranks_agree_on(ctx, split_own_rows(self)));
    TRY(ranks_agree_on(ctx, learn_what_to_send(self)));
    TRY(ranks_agree_on(ctx, make_matrix(self)));
    split_free(&self->split); /* first, so that the survey adds nothing to the peak of memory */
    self->split = (row_split){0};
    if (ctx->backend->runs)
        TRY(survey_partition(ctx, &self->given, self->starts, self->halo));
    self->halo->serial = ++ctx->ranks->objects;
    self->matrix->halo = self->halo;
    *out = self->matrix;
    return SINTER_OK;
}

static sinter_status create(sinter_context *ctx, const sinter_csr_arrays *given, sinter_csr **out) {
    partition self = {.ctx = ctx, .hooks = ctx->ranks ? &ctx->ranks->hooks : NULL};
    const sinter_status status = build(&self, given, out);
    if (status != SINTER_OK) {
        if (self.matrix)
            csr_release(self.matrix);
        halo_free(ctx, self.halo);
    }
    split_free(&self.split);
    free(self.incoming);
    free(self.starts);
    free(self.sent);
    free(self.rebased);
    return status;
}

sinter_status sinter_csr_create_partitioned(sinter_context *ctx, const sinter_csr_arrays *host,
                                            sinter_csr **matrix) {
    RETURN_CALL(ctx, context_count_handle(ctx, create(ctx, host, matrix)));
}
