/* One accumulator's lanes, laid out for SIMD. */
#ifndef SINTER_REDUCTIONS_CPU_LANES_H
#define SINTER_REDUCTIONS_CPU_LANES_H

#include "reductions/plan.h"

typedef struct lane_sums {
    _Alignas(64) double hi[ORDER_LANES];
    double lo[ORDER_LANES];
} lane_sums;

void lanes_clear(lane_sums *lanes, sinter_combine kind, int count);

/* The next tile of each vector. Merging touches no memory beyond L1, so it prefetches them as it
   goes, a pack for each lane. That keeps the memory busy. */
typedef struct next_tiles {
    int count;
    const char *start[SINTER_MAX_VECTORS];
} next_tiles;

/* Each of the first `count` lanes merges `per_lane` consecutive terms. */
void lanes_merge_terms(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int count,
                       int per_lane, const double *hi, const double *lo, const next_tiles *next);

/* The tree over the first `count` lanes, which it overwrites. Later lanes count as identities. */
sinter_pair lanes_total(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int count);

#endif
