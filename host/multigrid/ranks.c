/* What a level on ranks needs beside the passes: who owns each aggregate, and who must hear of each
   node. None of it changes a value. */
#include "host/multigrid/stages.h"
#include "host/transfer/staging.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"

#include <stdlib.h>

/* With fewer rows than this, a rank would mostly wait for messages. */
enum { LEAST_ROWS_OF_A_RANK = 512 };

_Static_assert((int)LEAST_ROWS_OF_A_RANK >= COARSEST_ROWS,
               "a level that is inverted is on one rank");

static sinter_status write_labels(sinter_context *ctx, arena *scratch, const numbering *items,
                                  int32_t *labels) {
    const size_t bytes = (size_t)numbering_size(items) * sizeof *labels;
    int32_t *host;
    TRY(stage_blank(ctx, scratch, labels, bytes, &host));
    for (int64_t index = 0; index < numbering_size(items); ++index)
        host[index] = (int32_t)numbering_label(items, index);
    return stage_out(ctx, host, labels, bytes);
}

sinter_status upload_labels(shelf *memory, const numbering *items, int32_t **labels) {
    arena scratch = {0};
    TRY(SHELF_TAKE(memory, numbering_size(items), *labels));
    return arena_clear(&scratch, write_labels(memory->ctx, &scratch, items, *labels));
}

sinter_status raise_peaks(sinter_context *ctx, rank_group *ranks, int count, uint32_t *peaks) {
    uint32_t own[RECORD_WORDS] = {0};
    int64_t all[RECORD_WORDS];
    if (!ranks)
        return SINTER_OK;
    sinter_status status =
        peaks ? download_bytes(ctx, peaks, own, (size_t)count * sizeof *own) : SINTER_OK;
    for (int p = 0; p < count; ++p)
        all[p] = own[p];
    GO_ON(status, ranks_raise(ranks, count, all));
    for (int p = 0; p < count; ++p)
        own[p] = (uint32_t)all[p];
    return status == SINTER_OK && peaks ? store_words(ctx, own, peaks, (size_t)count * sizeof *own)
                                        : status;
}

sinter_status spread_over(shelf *memory, halo *items, void *own, size_t item_bytes, void **array) {
    *array = own;
    if (!items->ctx)
        return SINTER_OK;
    TRY(shelf_take(memory, numbering_size(&items->items), item_bytes, array));
    TRY(halo_place(memory->ctx, items, (vector_address){own, 1}, *array, item_bytes));
    return halo_share(items, *array, item_bytes);
}

/* ---- Aggregates ---- */

/* An aggregate goes to the rank of its root, or if that would leave the ranks too little, to the
   first of some adjacent ranks. */
static void gather_ranks(int ranks, int64_t coarse_rows, const int64_t *by_roots, int64_t *starts) {
    int64_t together = 1;
    while (together < ranks && divide_up(ranks, together) * LEAST_ROWS_OF_A_RANK > coarse_rows)
        together *= 2;
    for (int rank = 0; rank <= ranks; ++rank)
        starts[rank] = by_roots[least_of(divide_up(rank, together) * together, ranks)];
}

typedef struct root_count {
    arena memory;
    int64_t *starts; /* of the ranks' roots, among all roots */
    halo roots;      /* the rank's own nodes, and the other roots of those that it holds */
} root_count;

/* Each of the level's `owners` goes from the label of a root to its place among all roots. */
static sinter_status count_roots(const level_work *work, root_count *count, int32_t *owners) {
    const level *own = work->own;
    const numbering *nodes = &own->nodes.items;
    rank_group *ranks = work->whole->ranks;
    numbering roots = numbering_of_rank(own->starts, ranks->hooks.rank);
    int32_t *places;
    int64_t own_roots = 0;
    TRY(numbering_extend(&count->memory, &roots, owners, numbering_size(nodes)));
    TRY(halo_open(own->memory.ctx, own->starts, &roots, &count->roots));
    for (int64_t node = 0; node < nodes->own; ++node)
        own_roots += owners[nodes->below + node] == nodes->first + node;
    TRY(ranks_find_starts(ranks, own_roots, &count->starts));
    TRY(ARENA_TAKE(&count->memory, numbering_size(&roots), places));
    for (int64_t node = 0, place = count->starts[ranks->hooks.rank]; node < nodes->own; ++node) {
        places[roots.below + node] = (int32_t)place;
        place += owners[nodes->below + node] == nodes->first + node;
    }
    TRY(halo_share_on_host(&count->roots, places, sizeof *places));
    numbering_find_all(&roots, owners, numbering_size(nodes));
    for (int64_t node = 0; node < numbering_size(nodes); ++node)
        owners[node] = owners[node] < 0 ? -1 : places[owners[node]];
    return SINTER_OK;
}

static sinter_status place_aggregates(level_work *work, root_count *count) {
    hierarchy *whole = work->whole;
    level *own = work->own, *next = own + 1;
    level_transfer *down = &own->down;
    sinter_context *ctx = own->memory.ctx;
    const sinter_ranks *hooks = &whole->ranks->hooks;
    const int64_t nodes = numbering_size(&own->nodes.items);
    const size_t bytes = (size_t)nodes * sizeof *down->owners;
    int32_t *owners;
    TRY(stage_in(ctx, &count->memory, down->owners, bytes, &owners));
    TRY(count_roots(work, count, owners));
    down->aggregates = count->starts[hooks->count];
    TRY(ARENA_TAKE(&whole->host_memory, hooks->count + 1, next->starts));
    gather_ranks(hooks->count, down->aggregates * own->kind.modes, count->starts, next->starts);
    numbering targets = numbering_of_rank(next->starts, hooks->rank);
    TRY(numbering_extend(&count->memory, &targets, owners, nodes));
    TRY(halo_open(ctx, next->starts, &targets, &down->targets));
    numbering_find_all(&targets, owners, nodes);
    return stage_out(ctx, owners, down->owners, bytes);
}

sinter_status ranks_number_aggregates(level_work *work) {
    root_count count = {0};
    const sinter_status status = place_aggregates(work, &count);
    halo_close(&count.roots);
    free(count.starts);
    return arena_clear(&count.memory, status);
}

/* ---- The transfer ---- */

/* Advances each rank's place by the rows of P that reach its aggregates, and lists them too if it
   is given room. A row's columns rise, and so do their owners. */
static void offer_rows(const level *own, const staged_rows *p, int ranks, int64_t *places,
                       int64_t *offers) {
    const numbering *nodes = &own->nodes.items, *targets = &own->down.targets.items;
    for (int64_t node = 0; node < nodes->own; ++node)
        for (int32_t entry = p->offsets[node], last_rank = -1; entry < p->offsets[node + 1];
             ++entry) {
            const int64_t label = numbering_label(targets, p->columns[entry - p->first_entry]);
            const int rank =
                numbering_owns(targets, label) ? last_rank : owner_of(own[1].starts, ranks, label);
            if (rank == last_rank)
                continue;
            if (offers)
                offers[places[rank]] = nodes->first + node;
            ++places[rank];
            last_rank = rank;
        }
}

static sinter_status offer_sources(arena *scratch, level *own) {
    sinter_context *ctx = own->memory.ctx;
    const sinter_ranks *hooks = &ctx->ranks->hooks;
    const bsr_pattern rows = pattern_own_rows(own->down.p.pattern, &own->nodes.items);
    staged_rows p;
    rank_lists offers = {0};
    int64_t *places;
    TRY(stage_rows(ctx, scratch, &rows, &p));
    TRY(ARENA_TAKE(scratch, hooks->count, offers.counts));
    TRY(ARENA_TAKE(scratch, hooks->count, places));
    offer_rows(own, &p, hooks->count, offers.counts, NULL);
    for (int rank = 0; rank < hooks->count; offers.total += offers.counts[rank++])
        places[rank] = offers.total;
    TRY(arena_take(scratch, offers.total, sizeof *places, &offers.items));
    offer_rows(own, &p, hooks->count, places, offers.items);
    return halo_open_offered(ctx, numbering_of_rank(own->starts, hooks->rank), offers,
                             &own->down.sources);
}

sinter_status ranks_find_sources(level *own) {
    arena scratch = {0};
    return arena_clear(&scratch, offer_sources(&scratch, own));
}

static sinter_status map_sources(shelf *memory, arena *scratch, level *own, int32_t **map) {
    sinter_context *ctx = memory->ctx;
    level_transfer *down = &own->down;
    const numbering *sources = &down->sources.items, *targets = &down->targets.items;
    const size_t bytes = (size_t)numbering_size(sources) * sizeof **map;
    int32_t *owners, *labels;
    TRY(stage_in(ctx, scratch, halo_own(&own->nodes, down->owners, sizeof *owners),
                 (size_t)sources->own * sizeof *owners, &owners));
    TRY(SHELF_TAKE(memory, numbering_size(sources), *map));
    TRY(stage_blank(ctx, scratch, *map, bytes, &labels));
    for (int64_t node = 0; node < sources->own; ++node)
        labels[sources->below + node] =
            owners[node] < 0 ? -1 : (int32_t)numbering_label(targets, owners[node]);
    TRY(halo_share_on_host(&down->sources, labels, sizeof *labels));
    for (int64_t node = 0; node < numbering_size(sources); ++node)
        labels[node] =
            numbering_owns(targets, labels[node]) ? labels[node] - (int32_t)targets->first : -1;
    return stage_out(ctx, labels, *map, bytes);
}

sinter_status ranks_map_sources(shelf *memory, level *own, int32_t **map) {
    arena scratch = {0};
    return arena_clear(&scratch, map_sources(memory, &scratch, own, map));
}

sinter_status ranks_number_level(hierarchy *whole, level *next) {
    const level_transfer *down = &next[-1].down;
    square_pattern square = {numbering_of_rank(next->starts, whole->ranks->hooks.rank),
                             .first_entry = 0};
    TRY(pattern_square(&next->memory, &whole->host_memory, &down->coarse,
                       &down->ap_of_sources.columns, 1, &square));
    next->a.pattern = square.pattern;
    return halo_open(next->memory.ctx, next->starts, &square.nodes, &next->nodes);
}
