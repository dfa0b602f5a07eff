#include "host/ranks/relocation.h"

#include "host/graph/submit.h"

#include <string.h>

static sinter_status open_move(sinter_context *ctx, arena *scratch, const int64_t *from,
                               const int64_t *to, row_move *move) {
    const int rank = ctx->ranks->hooks.rank;
    numbering before = numbering_of_rank(from, rank);
    int64_t *gained, count = 0;
    move->count = to[rank + 1] - to[rank];
    TRY(ARENA_TAKE(scratch, move->count, gained));
    for (int64_t label = to[rank]; label < to[rank + 1]; ++label)
        if (!numbering_owns(&before, label))
            gained[count++] = label;
    numbering_set_ghosts(&before, gained, count);
    move->first = move->count > 0 ? numbering_index(&before, to[rank]) : 0;
    return halo_open(ctx, from, &before, &move->rows);
}

sinter_status relocation_open(sinter_context *ctx, const int64_t *from, const int64_t *to,
                              size_t element_bytes, relocation *self) {
    arena scratch = {0};
    self->moves = memcmp(from, to, (size_t)ctx->ranks->hooks.count * sizeof *from) != 0;
    if (!self->moves)
        return SINTER_OK;
    TRY(arena_clear(&scratch, open_move(ctx, &scratch, from, to, &self->there)));
    TRY(arena_clear(&scratch, open_move(ctx, &scratch, to, from, &self->back)));
    TRY(halo_reserve(&self->there.rows, element_bytes));
    return halo_reserve(&self->back.rows, element_bytes);
}

void relocation_close(relocation *self) {
    halo_close(&self->there.rows);
    halo_close(&self->back.rows);
    self->moves = false;
}

sinter_status relocate(const relocation *self, vector_address vector, size_t element_bytes,
                       void *room) {
    const halo *rows = &self->there.rows;
    sinter_status status = halo_place(rows->ctx, rows, vector, room, element_bytes);
    GO_ON(status, halo_fill(rows, room, element_bytes));
    return status;
}

sinter_status relocate_back(const relocation *self, void *room, size_t element_bytes,
                            vector_address vector) {
    const row_move *back = &self->back;
    TRY(halo_fill(&back->rows, room, element_bytes));
    const indexed_copy_plan plan = {{{moved_rows(back, room, element_bytes), 1}, NULL},
                                    {vector, NULL},
                                    back->count,
                                    (int)element_bytes};
    return back->count > 0 ? submit_copy_indexed(back->rows.ctx, &plan) : SINTER_OK;
}
