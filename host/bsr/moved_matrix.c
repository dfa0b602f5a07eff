#include "host/bsr/moved_matrix.h"

#include "reductions/counts.h"

#include <stdlib.h>

static size_t element_bytes(const moved_matrix *self) {
    return sinter_dtype_size(self->source->dtype);
}

bsr_matrix part_as_blocks(const sinter_csr *a) {
    const csr_view *rows = &a->arrays;
    const bsr_pattern pattern = {(int32_t *)rows->offsets, (int32_t *)rows->columns,
                                 (int32_t)rows->rows,      (int32_t)rows->cols,
                                 (int32_t)rows->entries,   0};
    return (bsr_matrix){
        pattern, (void *)rows->values, 0, 1, 1, csr_is_complex(rows), csr_is_single(rows)};
}

static sinter_status choose_starts(bool gathers, int block, moved_matrix *self) {
    const int ranks = self->memory.ctx->ranks->hooks.count;
    const int64_t *before = self->source->part->starts;
    self->starts = calloc((size_t)ranks + 1, sizeof *self->starts);
    if (!self->starts)
        return OUT_OF_HOST_MEMORY();
    for (int rank = 1; rank <= ranks; ++rank)
        self->starts[rank] = gathers ? before[ranks] : divide_up(before[rank], block) * block;
    return SINTER_OK;
}

sinter_status moved_matrix_open(const sinter_csr *a, bool gathers, int block, moved_matrix *self) {
    *self = (moved_matrix){a, .rows = part_as_blocks(a), a->part->columns.items,
                           .memory.ctx = a->child.ctx};
    TRY(choose_starts(gathers, block, self));
    TRY(relocation_open(a->child.ctx, a->part->starts, self->starts, element_bytes(self),
                        &self->vectors));
    if (!self->vectors.moves)
        return SINTER_OK;
    const row_move *there = &direct_trip(&self->vectors)->there;
    TRY(ghosted_pattern_make(&self->memory, &self->rows.pattern, &self->columns, &there->rows,
                             false, &self->gained));
    self->columns = self->gained.columns;
    self->rows.pattern = pattern_rows(self->gained.pattern, there->first, there->count);
    TRY(shelf_take(&self->memory, self->vectors.room, element_bytes(self), &self->input));
    TRY(shelf_take(&self->memory, self->vectors.room, element_bytes(self), &self->weights));
    return shelf_take(&self->memory, self->vectors.room, element_bytes(self), &self->output);
}

sinter_status moved_matrix_follow_values(moved_matrix *self) {
    const bsr_matrix own = part_as_blocks(self->source);
    if (!self->vectors.moves)
        return SINTER_OK;
    TRY(ghosted_matrix_fill(&self->memory, &self->gained, &own, &self->with_gained));
    self->rows.values = self->with_gained.values;
    return SINTER_OK;
}

void moved_matrix_close(moved_matrix *self) {
    relocation_close(&self->vectors);
    halo_close(&self->gained.entries);
    (void)shelf_clear(&self->memory, SINTER_OK);
    free(self->starts);
    *self = (moved_matrix){0};
}

sinter_status moved_vector(const moved_matrix *self, void *room, vector_address *vector) {
    const vector_address given = *vector;
    if (!self->vectors.moves)
        return SINTER_OK;
    *vector = (vector_address){
        moved_rows(&direct_trip(&self->vectors)->there, room, element_bytes(self)), 1};
    return relocate(&self->vectors, given, element_bytes(self), room);
}

vector_address moved_result(const moved_matrix *self, vector_address y) {
    if (!self->vectors.moves)
        return y;
    const halo *back = &direct_trip(&self->vectors)->back.rows;
    return (vector_address){halo_own(back, self->output, element_bytes(self)), 1};
}

sinter_status moved_deliver(const moved_matrix *self, vector_address y) {
    return self->vectors.moves ? relocate_back(&self->vectors, self->output, element_bytes(self), y)
                               : SINTER_OK;
}
