/* An order of elimination that limits fill. It depends on the pattern and the matching alone. */
#ifndef HOST_FACTOR_ORDERING_H
#define HOST_FACTOR_ORDERING_H

#include "host/core/arena.h"
#include "host/factor/lines.h"
#include "host/factor/meter.h"

typedef struct ordering {
    int32_t *row_of, *column_of; /* each place on the diagonal */
    /* The first places. Each is alone in what is left of its row or its column, so makes no fill.
     */
    int32_t singletons;
    double entries, work; /* of complete LU, if it keeps to these pivots */
} ordering;

/* Row i goes with column partners[i], or if that is NULL, with column i. */
sinter_status ordering_find(arena *memory, const lines *a, const int32_t *partners,
                            bool allows_singletons, work_meter *meter, ordering *result);

#endif
