#include "host/factor/factored_rows.h"

#include "host/graph/submit.h"
#include "host/transfer/staging.h"

/* The arrays of the matrix, in host memory. */
typedef struct kept_entries {
    int32_t *offsets, *columns;
    int64_t *sources;
} kept_entries;

/* Counts the entries that stay, and lists them too if it is given room. */
static int32_t keep_entries(const factored_rows *self, const staged_rows *staged,
                            const numbering *own, const kept_entries *room) {
    int32_t count = 0;
    for (int32_t row = 0; row < own->own; ++row) {
        for (int32_t entry = staged->offsets[row]; entry < staged->offsets[row + 1]; ++entry) {
            const int64_t label =
                numbering_label(&self->moved.columns, staged->columns[entry - staged->first_entry]);
            const bool is_own = numbering_owns(own, label);
            if (!is_own && !self->keeps_whole_rows)
                continue;
            if (room) {
                room->columns[count] = is_own ? (int32_t)(label - own->first) : -1;
                room->sources[count] = entry;
            }
            ++count;
        }
        if (room)
            room->offsets[row + 1] = count;
    }
    return count;
}

static sinter_status upload(shelf *memory, const void *host, int64_t count, size_t bytes,
                            const void **array) {
    TRY(shelf_take(memory, count, bytes, array));
    return stage_out(memory->ctx, host, (void *)*array, (size_t)count * bytes);
}

static sinter_status cut_out(factored_rows *self, arena *scratch) {
    sinter_context *ctx = self->memory.ctx;
    const numbering own = numbering_of_rank(self->moved.starts, ctx->ranks->hooks.rank);
    csr_view *a = &self->matrix;
    staged_rows staged;
    kept_entries kept;
    TRY(stage_rows(ctx, scratch, &self->moved.rows.pattern, &staged));
    *a = (csr_view){.rows = own.own,
                    own.own,
                    keep_entries(self, &staged, &own, NULL),
                    self->source->arrays.type};
    TRY(ARENA_TAKE(scratch, a->rows + 1, kept.offsets));
    TRY(ARENA_TAKE(scratch, a->entries, kept.columns));
    TRY(ARENA_TAKE(scratch, a->entries, kept.sources));
    keep_entries(self, &staged, &own, &kept);
    TRY(upload(&self->memory, kept.offsets, a->rows + 1, sizeof *kept.offsets, &a->offsets));
    TRY(upload(&self->memory, kept.columns, a->entries, sizeof *kept.columns, &a->columns));
    TRY(upload(&self->memory, kept.sources, a->entries, sizeof *kept.sources,
               (const void **)&self->kept));
    return shelf_take(&self->memory, a->entries, csr_element_bytes(a), &a->values);
}

static sinter_status follow(factored_rows *self) {
    sinter_context *ctx = self->source->child.ctx;
    const csr_view *a = &self->matrix;
    vector_address weights = address_of(&self->weights);
    if (!self->memory.ctx) {
        arena scratch = {0};
        self->memory.ctx = ctx;
        TRY(moved_matrix_open(self->source, self->gathers, self->block, &self->moved));
        TRY(arena_clear(&scratch, cut_out(self, &scratch)));
    }
    TRY(moved_matrix_follow_values(&self->moved));
    TRY(moved_vector(&self->moved, self->moved.weights, &weights));
    self->weights = sinter_vector(weights.data, self->source->dtype, a->rows);
    const indexed_copy_plan plan = {{{self->moved.rows.values, 1}, self->kept},
                                    {{(void *)a->values, 1}, NULL},
                                    a->entries,
                                    (int)csr_element_bytes(a)};
    return a->entries > 0 ? submit_copy_indexed(ctx, &plan) : SINTER_OK;
}

sinter_status factored_rows_follow(factored_rows *self, uint64_t fingerprint,
                                   const sinter_tensor *weights) {
    sinter_context *ctx = self->source->child.ctx;
    const bool is_new = !self->memory.ctx;
    if (self->is_current && self->fingerprint == fingerprint)
        return SINTER_OK;
    self->weights = *weights;
    if (!csr_ranks(self->source)) {
        self->matrix = self->source->arrays;
        return SINTER_OK;
    }
    const int64_t mark = ranks_mark(ctx);
    const sinter_status status = ranks_conclude(ctx, mark, follow(self));
    self->is_current = status == SINTER_OK;
    self->fingerprint = fingerprint;
    if (status != SINTER_OK && is_new)
        factored_rows_close(self);
    return status;
}

void factored_rows_close(factored_rows *self) {
    moved_matrix_close(&self->moved);
    (void)shelf_clear(&self->memory, SINTER_OK);
    self->memory.ctx = NULL;
}
