/* The CPU's operations of factorizations. */
#ifndef HOST_CPU_FACTOR_FACTOR_H
#define HOST_CPU_FACTOR_FACTOR_H

#include "device/factor/formulas/plan.h"
#include "host/cpu/bsr/bsr.h"

FACTOR_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

/* Other threads may report theirs too. */
static inline void report_findings(factor_findings *all, const factor_findings *own) {
    __atomic_fetch_add(&all->failed_pivots, own->failed_pivots, __ATOMIC_RELAXED);
    __atomic_fetch_add(&all->missing_diagonals, own->missing_diagonals, __ATOMIC_RELAXED);
    __atomic_fetch_add(&all->skew, own->skew, __ATOMIC_RELAXED);
    raise_peak(&all->first_failed_row, own->first_failed_row);
}

/* Calls function(..., type) with the type as a constant. */
#define WITH_CONSTANT_TYPE(type, function, ...)                           \
    ((type) == SINTER_TYPE_F32   ? function(__VA_ARGS__, SINTER_TYPE_F32) \
     : (type) == SINTER_TYPE_F64 ? function(__VA_ARGS__, SINTER_TYPE_F64) \
     : (type) == SINTER_TYPE_C64 ? function(__VA_ARGS__, SINTER_TYPE_C64) \
                                 : function(__VA_ARGS__, SINTER_TYPE_C128))

#endif
