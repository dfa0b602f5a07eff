/* The stages of set-up, which hierarchy.c takes each level through. Each has a file of its own. */
#ifndef HOST_MULTIGRID_STAGES_H
#define HOST_MULTIGRID_STAGES_H

#include "device/multigrid/formulas/pass.h"
#include "host/graph/submit.h"
#include "host/multigrid/hierarchy.h"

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

/* aggregation.c. Fills in the owners, the members, the marks and the hub length. */
sinter_status aggregate_nodes(level_work *work);
/* Each node itself, and its neighbours by links with the mark. */
sinter_status graph_of_links(shelf *memory, const level *own, int mark, bsr_pattern *graph);

/* transfer.c. Finds the patterns of the transfer. Its `coarse` gets no columns if even the sparsest
   has over `most` entries. */
sinter_status transfer_plan_patterns(level_work *work, int64_t most);
/* Fills in P, R, and the next level's modes and exact values. It clears `rows` on the way. */
sinter_status transfer_coarsen(level_work *work, level_work *next);

/* cycle.c. What a cycle starts with. */
cycle_units hierarchy_units(const hierarchy *self);

#endif
