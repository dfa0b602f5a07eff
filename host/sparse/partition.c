/* Makes a partitioned matrix. Each rank numbers its columns anew, and tells the owners of those
   that it lacks what to send. */
#include "host/common/indices.h"
#include "host/core/buffers.h"
#include "host/ranks/counts.h"
#include "host/sparse/checks.h"
#include "host/sparse/part.h"
#include "host/sparse/rebase.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct partition {
    sinter_context *ctx;
    sinter_csr_arrays given;
    void *rebased;         /* its indices, if the caller's are one-based */
    sinter_csr_arrays own; /* the same rows, by the rank's numbering */
    arena memory;
    csr_part *part;
    sinter_csr *matrix;
} partition;

static sinter_status check_arguments(partition *self, const sinter_csr_arrays *given,
                                     sinter_csr *const *out) {
    const rank_group *ranks = self->ctx->ranks;
    TRY(csr_check_arguments(self->ctx, "host", given, out, &self->given));
    if (ranks && ranks->hooks.count > 1 && !ranks->hooks.start_exchange)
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

static sinter_status find_ghosts(partition *self, numbering *columns) {
    const sinter_csr_arrays *a = &self->given;
    int64_t *labels, count = 0;
    for (int64_t entry = 0; entry < a->entries; ++entry)
        count += !numbering_owns(columns, index_at(a, a->columns, entry));
    TRY(ARENA_TAKE(&self->memory, count, labels));
    for (int64_t entry = 0, found = 0; found < count; ++entry)
        if (!numbering_owns(columns, index_at(a, a->columns, entry)))
            labels[found++] = index_at(a, a->columns, entry);
    numbering_set_ghosts(columns, labels, count);
    return SINTER_OK;
}

/* With the narrowest indices that serve, whatever the whole matrix needs. */
static sinter_status renumber(partition *self, const numbering *items) {
    const sinter_csr_arrays *a = &self->given;
    const bool wide = numbering_size(items) > INT32_MAX || a->entries > INT32_MAX;
    void *offsets, *columns;
    self->own.index_dtype = wide ? SINTER_I64 : SINTER_I32;
    TRY(arena_take(&self->memory, a->rows + 1, sinter_dtype_size(self->own.index_dtype), &offsets));
    TRY(arena_take(&self->memory, a->entries, sinter_dtype_size(self->own.index_dtype), &columns));
    for (int64_t row = 1; row <= a->rows; ++row)
        store_index(offsets, wide, row, index_at(a, a->row_offsets, row));
    for (int64_t entry = 0; entry < a->entries; ++entry)
        store_index(columns, wide, entry, numbering_index(items, index_at(a, a->columns, entry)));
    self->own.row_offsets = offsets;
    self->own.columns = columns;
    self->own.cols = numbering_size(items);
    return SINTER_OK;
}

static bool needs_a_ghost(const partition *self, int64_t row) {
    const sinter_csr_arrays *a = &self->given;
    for (int64_t entry = index_at(a, a->row_offsets, row);
         entry < index_at(a, a->row_offsets, row + 1); ++entry)
        if (!numbering_owns(&self->part->columns.items, index_at(a, a->columns, entry)))
            return true;
    return false;
}

static sinter_status make_piece(const partition *self, int which, int64_t first, int64_t end) {
    const sinter_csr_arrays *a = &self->own;
    const size_t skipped = (size_t)first * sinter_dtype_size(a->index_dtype);
    csr_piece *piece = &self->part->pieces[which];
    if (first == end)
        return SINTER_OK;
    *piece = (csr_piece){first, self->matrix->arrays};
    piece->rows.offsets = (const char *)piece->rows.offsets + skipped;
    piece->rows.rows = end - first;
    piece->rows.entries = index_at(a, a->row_offsets, end) - index_at(a, a->row_offsets, first);
    piece->rows.schedule = (csr_schedule){0};
    return context_is_gpu(self->ctx)
               ? csr_make_schedule(self->ctx, &piece->rows, (const char *)a->row_offsets + skipped)
               : SINTER_OK;
}

static sinter_status cut_pieces(const partition *self) {
    int64_t first = 0, end = 0;
    for (int64_t row = 0, since = 0; row < self->own.rows; ++row)
        if (needs_a_ghost(self, row)) {
            since = row + 1;
        } else if (row + 1 - since > end - first) {
            first = since;
            end = row + 1;
        }
    TRY(make_piece(self, PIECE_INNER, first, end));
    TRY(make_piece(self, PIECE_BEFORE, 0, first));
    return make_piece(self, PIECE_AFTER, end, self->own.rows);
}

static sinter_status prepare_products(const partition *self) {
    halo *columns = &self->part->columns;
    const size_t bytes = sinter_dtype_size(self->given.dtype);
    if (columns->receive_count + columns->send_count == 0)
        return SINTER_OK;
    TRY(halo_reserve(columns, bytes));
    TRY(buffer_allocate(self->ctx, self->own.cols, bytes, &self->part->x));
    return cut_pieces(self);
}

static sinter_status build(partition *self, const sinter_csr_arrays *given,
                           sinter_csr *const *out) {
    sinter_context *ctx = self->ctx;
    TRY(check_arguments(self, given, out));
    if (!ctx->ranks) {
        TRY(check_square(self, self->given.rows));
        return csr_make(ctx, &self->given, true, &self->matrix);
    }
    csr_part *part = self->part = calloc(1, sizeof *part);
    if (!part)
        return OUT_OF_HOST_MEMORY();
    TRY(reduce_record(ctx->ranks, SINTER_OK,
                      (record_label){scope_name(), .variant = self->given.dtype}));
    TRY(ranks_find_starts(ctx->ranks, self->given.rows, &part->starts));
    TRY(check_square(self, part->starts[ctx->ranks->hooks.count]));
    numbering columns = numbering_of_rank(part->starts, ctx->ranks->hooks.rank);
    self->own = self->given;
    self->own.cols = self->own.rows;
    if (ctx->backend->runs) {
        TRY(find_ghosts(self, &columns));
        TRY(renumber(self, &columns));
        TRY(halo_open(ctx, part->starts, &columns, &part->columns));
    }
    TRY(csr_make(ctx, &self->own, true, &self->matrix));
    self->matrix->part = part;
    if (!ctx->backend->runs)
        return SINTER_OK;
    /* The arena goes first, so that the survey adds nothing to the peak of memory. */
    TRY(arena_clear(&self->memory, prepare_products(self)));
    return part_survey(self->matrix);
}

static sinter_status create(sinter_context *ctx, const sinter_csr_arrays *given, sinter_csr **out) {
    partition self = {.ctx = ctx};
    const int64_t mark = ranks_mark(ctx);
    const sinter_status status = ranks_conclude(ctx, mark, build(&self, given, out));
    free(self.rebased);
    if (status == SINTER_OK && self.part)
        self.part->serial = ++ctx->ranks->objects;
    if (status == SINTER_OK)
        *out = self.matrix;
    else if (self.matrix)
        csr_release(self.matrix);
    else
        part_free(ctx, self.part);
    return arena_clear(&self.memory, status);
}

sinter_status sinter_csr_create_partitioned(sinter_context *ctx, const sinter_csr_arrays *host,
                                            sinter_csr **matrix) {
    RETURN_CALL(ctx, context_count_handle(ctx, create(ctx, host, matrix)));
}
