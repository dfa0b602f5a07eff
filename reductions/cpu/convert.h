/* Between the narrow formats and the floats that stand for them. Both give a GPU's bits. */
#ifndef SINTER_REDUCTIONS_CPU_CONVERT_H
#define SINTER_REDUCTIONS_CPU_CONVERT_H

#include "reductions/plan.h"

void widen_values(sinter_simd simd, int format, const void *from, float *to, int64_t count);

/* Rounds to nearest even. An integer saturates, and takes NaN as 0. */
void narrow_values(sinter_simd simd, int format, const float *from, void *to, int64_t count);

#endif
