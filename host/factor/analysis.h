/* What threshold ILU and complete LU learn of a matrix before they start. A solver keeps one, so
   the estimate, both factorizations and their refreshes share the ordering. */
#ifndef HOST_FACTOR_ANALYSIS_H
#define HOST_FACTOR_ANALYSIS_H

#include "host/factor/elimination.h"
#include "host/factor/matching.h"
#include "host/factor/ordering.h"

/* Starts zeroed but for its first three fields. */
typedef struct analysis {
    sinter_context *ctx;
    const csr_view *matrix;
    work_meter meter;

    /* Of the values with this fingerprint, until they are unloaded. */
    uint64_t fingerprint;
    bool is_loaded;
    lines a;
    matching match;
    arena loaded_memory;

    bool is_ordered, is_ordered_singular, keeps_diagonal;
    uint64_t ordered_for; /* a fingerprint */
    ordering order;
    arena ordered_memory;
} analysis;

/* Loads the values, and orders the matrix unless an earlier ordering serves. May be HALTED. Waits.
 */
sinter_status analysis_update(analysis *self, uint64_t fingerprint, bool keeps_diagonal);

/* Frees all but the ordering. `match.singular_row` stays. */
void analysis_unload(analysis *self);
void analysis_forget_ordering(analysis *self);

/* What a factorization is foreseen to take. */
typedef struct factor_cost {
    double entries, work;
} factor_cost;

/* Of complete LU if `rule` is NULL. The matrix has been ordered. */
factor_cost analysis_cost(const analysis *self, const drop_rule *rule);

#endif
