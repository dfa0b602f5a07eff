/* The finest level of a partitioned matrix. No node may be cut between two ranks, and a matrix that
   is to be inverted must be on one, so its rows may have to move. */
#include "host/multigrid/stages.h"

static csr_view as_csr(const sinter_csr *like, bsr_pattern pattern, const void *values) {
    return (csr_view){pattern.offsets, pattern.columns,          values, pattern.rows, pattern.rows,
                      pattern.entries, .type = like->arrays.type};
}

static sinter_status fetch_mirrors(shelf *scratch, const sinter_csr *a, ghosted_pattern *nearby,
                                   csr_view *view) {
    const halo *rows = &a->part->columns;
    const bsr_matrix own = part_as_blocks(a);
    bsr_matrix whole = {0};
    TRY(ghosted_pattern_make(scratch, &own.pattern, &rows->items, rows, true, nearby));
    TRY(ghosted_matrix_fill(scratch, nearby, &own, &whole));
    *view = as_csr(a, whole.pattern, whole.values);
    return SINTER_OK;
}

sinter_status finest_prepare_votes(shelf *scratch, const sinter_csr *a, import_plan *plan) {
    const numbering *rows = &a->part->columns.items;
    plan->own = (index_range){(int32_t)rows->below, (int32_t)(rows->below + rows->own)};
    TRY(upload_labels(scratch, rows, &plan->labels));
    if (plan->questions >> VOTE_SCALED_ROWS & 1) {
        ghosted_pattern nearby = {0};
        const sinter_status status = fetch_mirrors(scratch, a, &nearby, &plan->matrix);
        halo_close(&nearby.entries);
        return status;
    }
    const bsr_matrix own = part_as_blocks(a);
    bsr_pattern padded;
    TRY(pattern_pad(scratch, &own.pattern, rows, &padded));
    plan->matrix = as_csr(a, padded, own.values);
    return SINTER_OK;
}

static sinter_status spread_modes(hierarchy *self, shelf *scratch) {
    moved_matrix *moved = &self->moved;
    level *finest = self->levels;
    const size_t row_bytes =
        (size_t)finest->kind.modes * number_bytes(finest->kind.is_complex, false);
    void *own = self->given.values;
    if (moved->vectors.moves) {
        row_move *there = &direct_trip(&moved->vectors)->there;
        TRY(spread_over(scratch, &there->rows, own, row_bytes, &own));
        own = moved_rows(there, own, row_bytes);
    }
    return spread_over(&self->memory, &finest->nodes, own, (size_t)finest->kind.block * row_bytes,
                       &self->given.values);
}

sinter_status finest_open(hierarchy *self) {
    const sinter_csr *a = self->aim.matrix;
    const sinter_ranks *hooks = &self->ranks->hooks;
    level *finest = self->levels;
    moved_matrix *moved = &self->moved;
    const int block = finest->kind.block;
    TRY(moved_matrix_open(a, self->aim.rows <= COARSEST_ROWS, block, moved));
    TRY(ARENA_TAKE(&self->host_memory, hooks->count + 1, finest->starts));
    for (int rank = 0; rank <= hooks->count; ++rank)
        finest->starts[rank] = moved->starts[rank] / block;
    square_pattern square = {numbering_of_rank(finest->starts, hooks->rank), .first_entry = 0};
    TRY(pattern_square(&self->memory, &self->host_memory, &moved->rows.pattern, &moved->columns,
                       block, &square));
    TRY(halo_open(a->child.ctx, finest->starts, &square.nodes, &finest->nodes));
    TRY(moved_matrix_follow_values(moved));
    self->source = as_csr(a, square.pattern,
                          square.pattern.entries > 0
                              ? (char *)moved->rows.values +
                                    (size_t)square.first_entry * block_bytes(&moved->rows)
                              : NULL);
    shelf scratch = {.ctx = a->child.ctx};
    return self->aim.modes->count > 0 ? shelf_clear(&scratch, spread_modes(self, &scratch))
                                      : SINTER_OK;
}
