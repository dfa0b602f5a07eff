/* ILU with no fill, in the matrix's own pattern and order. */
#ifndef HOST_FACTOR_ILU_H
#define HOST_FACTOR_ILU_H

#include "host/factor/factors.h"
#include "host/multigrid/import.h"

typedef struct ilu {
    factors result;
    import_source source;
    ilu_factor_plan plan;
    bool has_lone_entries; /* whose mirror images are not stored */
} ilu;

/* Studies the pattern. `self` starts zeroed. Clear self->result.memory even if this fails. Waits.
 */
sinter_status ilu_open(sinter_context *ctx, const csr_view *matrix, bool is_sorted, ilu *self);

/* Follows the values, but leaves the pivots their signs. If A `may_be_definite`, it shifts the
   diagonal until every pivot has the sign of that. Waits. */
sinter_status ilu_factor(ilu *self, const factor_aim *aim, bool may_be_definite);

#endif
