/* Takes a stretch of a row's sums through the offset contribution and the stage, into c. */
#ifndef HOST_CPU_QUANTIZED_FINISH_H
#define HOST_CPU_QUANTIZED_FINISH_H

#include "device/quantized/formulas/wide.h"
#include "host/cpu/quantized/quantized.h"

enum { STRETCH_COLUMNS = 256 }; /* its terms and a row of sums take a fifth of an L1 cache */

typedef struct stretch {
    int64_t batch, first, count; /* a count of 0 means that nothing is loaded */
    bool may_overflow;           /* with one of the biases */
    _Alignas(64) uint32_t of[COLUMN_TERMS][STRETCH_COLUMNS], biases[STRETCH_COLUMNS];
} stretch;

/* True unless the terms held these columns already. */
bool stretch_load(stretch *terms, const stage_plan *plan, int64_t batch, int64_t first,
                  int64_t count);

typedef void (*row_finisher)(const stage_plan *plan, const stretch *terms, const row_offsets *at,
                             const uint32_t *sums);
row_finisher row_finisher_for(sinter_simd level);

#endif
