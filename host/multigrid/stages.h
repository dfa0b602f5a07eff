/* The stages of set-up, which hierarchy.c takes each level through. Each has a file of its own. */
#ifndef HOST_MULTIGRID_STAGES_H
#define HOST_MULTIGRID_STAGES_H

#include "device/multigrid/formulas/pass.h"
#include "host/graph/submit.h"
#include "host/multigrid/hierarchy.h"
#include "host/ranks/counts.h"

/* What exists only while set-up works on a level. */
typedef struct level_work {
    hierarchy *whole;
    int depth;
    level *own;
    bsr_matrix exact;
    bsr_scaling scaling; /* of that */
    row_facts rows;
    shelf exact_memory, rows_memory;
} level_work;

/* Of all ranks. */
static inline int64_t level_rows(const level *own) {
    return own->size.rows * own->kind.block;
}

static inline int64_t level_numbers(const level *own) {
    return own->size.entries * own->kind.block * own->kind.block;
}

/* Gives the ghosts their owners' values, in an array with `bytes` for each row. */
static inline sinter_status share_rows(level *own, void *array, size_t bytes) {
    return halo_share(&own->nodes, array, (size_t)own->kind.block * bytes);
}

static inline bsr_matrix own_rows_of_r(const level_transfer *down) {
    bsr_matrix r = down->r;
    r.pattern = pattern_own_rows(r.pattern, &down->p_of_sources.columns);
    return r;
}

/* An item for each of `lines` parts of a row of the pattern. */
static inline pass_frame pass_along(int pass, level_kind kind, const bsr_pattern *walked,
                                    int lines) {
    return (pass_frame){pass, kind, (int64_t)walked->rows * lines, *walked, lines, NULL};
}

/* Items that one lane takes each. */
static inline pass_frame pass_over(int pass, level_kind kind, int64_t items) {
    return (pass_frame){.pass = pass, .kind = kind, .items = items, .lines = 1};
}

/* import.c. Samples the rows for A's sign, and at first finds the finest level's kind and pattern.
 */
sinter_status import_pattern(hierarchy *self, bool is_first);
/* Fills in `exact`. */
sinter_status import_values(level_work *work);

/* smoother.c. Fills in the level's matrix and weights, and all of `rows` but a coarse level's
 * modes. */
sinter_status smoother_make(level_work *work);
/* Below this, an entry of a coarse matrix is rounding. */
double negligible_entry(const hierarchy *self);

/* aggregation.c. Fills in the aggregates, the targets, the owners, the marks and the hub length. */
sinter_status aggregate_nodes(level_work *work);
/* Each node itself, and its neighbours by links with the mark. */
sinter_status graph_of_links(shelf *memory, const level *own, int mark, bsr_pattern *graph);

/* transfer.c. Finds the patterns of the transfer. Its `coarse` gets no columns if even the sparsest
   has over `most` entries. */
sinter_status transfer_plan_patterns(level_work *work, int64_t most);
/* Frees those, and passes `status` on. */
sinter_status transfer_clear(level_transfer *down, sinter_status status);
/* Fills in P, R, and the next level's modes and exact values. It clears `rows` on the way. */
sinter_status transfer_coarsen(level_work *work, level_work *next);

/* finest.c, for ranks alone. The first fills in the plan's matrix, labels and own rows. The second
   fills in the source, the given modes and the finest level's nodes, once that has its kind. */
sinter_status finest_prepare_votes(shelf *scratch, const sinter_csr *a, import_plan *plan);
sinter_status finest_open(hierarchy *self);

/* ranks.c. */
sinter_status upload_labels(shelf *memory, const numbering *items, int32_t **labels);
/* Raises peaks in the context's memory to the largest of all ranks. A rank that has NULL for them,
   or fails to read them, takes part all the same. */
sinter_status raise_peaks(sinter_context *ctx, rank_group *ranks, int count, uint32_t *peaks);
/* *array takes the own items and their ghosts. If no other rank takes part, it is `own` itself. */
sinter_status spread_over(shelf *memory, halo *items, void *own, size_t item_bytes, void **array);
/* The rest is for ranks alone. This takes owners that are roots, and decides the next level's
 * starts. */
sinter_status ranks_number_aggregates(level_work *work);
/* From P's pattern. */
sinter_status ranks_find_sources(level *own);
/* *map takes each source's place among the rank's own aggregates, or -1. */
sinter_status ranks_map_sources(shelf *memory, level *own, int32_t **map);
/* Fills in its nodes and its pattern, from the transfer above it. */
sinter_status ranks_number_level(hierarchy *whole, level *next);

/* cycle.c. What a cycle starts with. */
cycle_units hierarchy_units(const hierarchy *self);

#endif
