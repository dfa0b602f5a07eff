/* The totals of a row's terms, in the order of row_order.h. Numbers in memory are floats or
   doubles, as `real_bytes` says. */
#ifndef SINTER_REDUCTIONS_CPU_ROW_TOTALS_H
#define SINTER_REDUCTIONS_CPU_ROW_TOTALS_H

#include "reductions/row_plan.h"

/* Step 2, on what a pass over `count` columns has left in `terms`, which it overwrites. */
double segment_total(sinter_simd simd, sinter_combine kind, int real_bytes, void *terms, int count);

/* Step 3. */
double merge_segments(sinter_combine kind, int real_bytes, const void *totals, int64_t segments);

static inline void store_real(int real_bytes, void *reals, int64_t i, double value) {
    if (real_bytes == sizeof(float))
        ((float *)reals)[i] = (float)value;
    else
        ((double *)reals)[i] = value;
}

#endif
