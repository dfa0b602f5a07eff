/* The sums of a product's rows, in the order of device/multigrid/formulas/cycle.h. */
#ifndef HOST_CPU_MULTIGRID_ROW_SUMS_H
#define HOST_CPU_MULTIGRID_ROW_SUMS_H

#include "device/multigrid/formulas/cycle.h"

#include <sinter/functor/loop.h>

#define VECTOR_CODE SINTER_INLINE SINTER_TARGET_AVX2

enum { LINE = 16, AHEAD = 512 }; /* words in a cache line, and before a prefetch */

SINTER_INLINE int lanes_of_row(const cycle_step_plan *plan, index_range entries) {
    return range_length(entries) > CYCLE_LONG_SHARE * plan->lanes ? CYCLE_MOST_LANES : plan->lanes;
}

/* For a real matrix, with AVX2. Each writes the sums of the leading nodes that suit it, and counts
   those. */
int32_t sum_scalars_avx2(const cycle_step_plan *plan, index_range nodes, float *out);
int32_t sum_blocks_avx2(const cycle_step_plan *plan, index_range nodes, float *out);

#endif
