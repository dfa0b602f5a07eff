/* One accumulator's lanes, laid out for SIMD. */
#ifndef SINTER_REDUCTIONS_CPU_LANES_H
#define SINTER_REDUCTIONS_CPU_LANES_H

#include "reductions/plan.h"

enum {
    TILE_SITES = 4 * ORDER_LANES,                /* at most */
    TILE_BYTES = ORDER_PACK_BYTES * ORDER_LANES, /* of one vector without sites */
};

typedef struct lane_sums {
    _Alignas(64) double hi[ORDER_LANES];
    double lo[ORDER_LANES];
} lane_sums;

void lanes_clear(lane_sums *lanes, sinter_combine kind, int count);

/* One tile of each vector, or of none. */
typedef struct tile_starts {
    int count;
    const char *start[SINTER_MAX_VECTORS];
} tile_starts;

/* Merging touches no memory beyond L1, so it prefetches these as it goes, a pack for each lane.
   That keeps the memory busy. */
typedef struct tiles_ahead {
    tile_starts next;  /* for L1 */
    tile_starts later; /* for L2, which can await more lines at once */
} tiles_ahead;

/* Merges the terms that a functor's loop left in `chunk`, `per_lane` to a lane, into one lane_sums
   for each accumulator. */
void lanes_merge_chunk(sinter_simd simd, lane_sums *sums, const sinter_signature *signature,
                       int per_lane, const sinter_chunk *chunk, const tiles_ahead *ahead);

/* The tree over the first `count` lanes, which it overwrites. Later lanes count as identities. */
sinter_pair lanes_total(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int count);

/* Step 3 of order.h. */
sinter_pair lanes_combine_blocks(sinter_simd simd, sinter_combine kind, int lanes, int blocks,
                                 const sinter_pair *totals);

#endif
