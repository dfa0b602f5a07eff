/* Threshold ILU and complete LU, which are factored on the host and applied on the device. */
#ifndef HOST_FACTOR_PIVOTED_H
#define HOST_FACTOR_PIVOTED_H

#include "host/factor/analysis.h"
#include "host/factor/factors.h"

/* Starts zeroed. Release it even if it fails. */
typedef struct pivoted {
    factors result;
    shelf entries; /* which each factorization replaces */
} pivoted;

/* Factors the values with that fingerprint, completely if `rule` is NULL. Solves that have been
   recorded follow. May be HALTED, which changes nothing. Waits. */
sinter_status pivoted_factor(pivoted *self, analysis *known, uint64_t fingerprint,
                             const factor_aim *aim, const drop_rule *rule);

void pivoted_release(pivoted *self);

/* delivery.c. The exponents are those that scaled the rows and the columns of A. */
typedef struct delivery {
    elimination *task; /* whose indices count pivots by now; it is used up */
    const ordering *order;
    const int32_t *row_exponents, *column_exponents;
    const factor_aim *aim;
} delivery;

sinter_status pivoted_deliver(pivoted *self, const delivery *parcel);

#endif
