/* One accumulator's lanes, laid out for SIMD. */
#ifndef SINTER_REDUCTIONS_CPU_LANES_H
#define SINTER_REDUCTIONS_CPU_LANES_H

#include "reductions/plan.h"

typedef struct lane_sums {
    _Alignas(64) double hi[ORDER_LANES];
    double lo[ORDER_LANES];
} lane_sums;

void lanes_clear(lane_sums *lanes, sinter_combine kind, int count);

/* Lanes first, first + 1, ... each merge `per_lane` consecutive terms, `count` lanes in all. */
void lanes_merge_terms(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int first,
                       int count, int per_lane, const double *hi, const double *lo);

/* The tree over the first `count` lanes, which it overwrites. Later lanes count as identities. */
sinter_pair lanes_total(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int count);

#endif
