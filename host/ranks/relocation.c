#include "host/ranks/relocation.h"

#include "host/graph/submit.h"
#include "reductions/counts.h"

#include <stdlib.h>
#include <string.h>

enum { BRANCHES = 4 }; /* of the tree */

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

static sinter_status open_trip(sinter_context *ctx, const int64_t *from, const int64_t *to,
                               round_trip *trip) {
    arena scratch = {0};
    TRY(arena_clear(&scratch, open_move(ctx, &scratch, from, to, &trip->there)));
    return arena_clear(&scratch, open_move(ctx, &scratch, to, from, &trip->back));
}

/* The first of each `span` ranks takes the rows of them all. */
static void merge_parts(const int64_t *starts, int ranks, int64_t span, int64_t *merged) {
    for (int rank = 0; rank <= ranks; ++rank)
        merged[rank] = starts[least_of(divide_up(rank, span) * span, ranks)];
}

/* Or 0, if vectors go straight there. */
static int depth_of_tree(int ranks, const int64_t *to) {
    int depth = 0;
    if (ranks > BRANCHES && to[1] == to[ranks])
        for (int64_t span = 1; span < ranks; span *= BRANCHES)
            ++depth;
    return depth;
}

/* A rank only ever gains the rows that follow its own, so all stay at the start of one room. */
static sinter_status open_step(sinter_context *ctx, arena *scratch, const int64_t *from,
                               int64_t span, round_trip *trip) {
    const int ranks = ctx->ranks->hooks.count;
    int64_t *before, *after;
    TRY(ARENA_TAKE(scratch, ranks + 1, before));
    TRY(ARENA_TAKE(scratch, ranks + 1, after));
    merge_parts(from, ranks, span, before);
    merge_parts(from, ranks, span * BRANCHES, after);
    return open_trip(ctx, before, after, trip);
}

static int first_trip_of_vectors(const relocation *self) {
    return self->trip_count > 1 ? 1 : 0;
}

static sinter_status reserve(row_move *move, size_t element_bytes, int64_t *room) {
    const int64_t rows = numbering_size(&move->rows.items);
    *room = rows > *room ? rows : *room;
    return halo_reserve(&move->rows, element_bytes);
}

sinter_status relocation_open(sinter_context *ctx, const int64_t *from, const int64_t *to,
                              size_t element_bytes, relocation *self) {
    const int ranks = ctx->ranks->hooks.count, trips = 1 + depth_of_tree(ranks, to);
    arena scratch = {0};
    self->moves = memcmp(from, to, (size_t)ranks * sizeof *from) != 0;
    if (!self->moves)
        return SINTER_OK;
    self->trips = calloc((size_t)trips, sizeof *self->trips);
    if (!self->trips)
        return OUT_OF_HOST_MEMORY();
    self->trip_count = trips;
    TRY(open_trip(ctx, from, to, direct_trip(self)));
    for (int64_t t = 1, span = 1; t < trips; ++t, span *= BRANCHES)
        TRY(arena_clear(&scratch, open_step(ctx, &scratch, from, span, &self->trips[t])));
    for (int t = first_trip_of_vectors(self); t < trips; ++t) {
        TRY(reserve(&self->trips[t].there, element_bytes, &self->room));
        TRY(reserve(&self->trips[t].back, element_bytes, &self->room));
    }
    return SINTER_OK;
}

void relocation_close(relocation *self) {
    for (int t = 0; t < self->trip_count; ++t) {
        halo_close(&self->trips[t].there.rows);
        halo_close(&self->trips[t].back.rows);
    }
    free(self->trips);
    *self = (relocation){0};
}

sinter_status relocate(const relocation *self, vector_address vector, size_t element_bytes,
                       void *room) {
    const halo *rows = &direct_trip(self)->there.rows;
    sinter_status status = halo_place(rows->ctx, rows, vector, room, element_bytes);
    for (int t = first_trip_of_vectors(self); t < self->trip_count; ++t)
        GO_ON(status, halo_fill(&self->trips[t].there.rows, room, element_bytes));
    return status;
}

sinter_status relocate_back(const relocation *self, void *room, size_t element_bytes,
                            vector_address vector) {
    const row_move *back = &direct_trip(self)->back;
    sinter_status status = SINTER_OK;
    for (int t = self->trip_count - 1; t >= first_trip_of_vectors(self); --t)
        GO_ON(status, halo_fill(&self->trips[t].back.rows, room, element_bytes));
    TRY(status);
    const indexed_copy_plan plan = {{{moved_rows(back, room, element_bytes), 1}, NULL},
                                    {vector, NULL},
                                    back->count,
                                    (int)element_bytes};
    return back->count > 0 ? submit_copy_indexed(back->rows.ctx, &plan) : SINTER_OK;
}
