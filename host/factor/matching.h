/* Gives each row a column, so that the product of those entries is about as large as can be. The
   proof of that is a scaling, under which they are near 1 and no entry is much larger. This is the
   method of Olschowka and Neumaier, and of Duff and Koster. */
#ifndef HOST_FACTOR_MATCHING_H
#define HOST_FACTOR_MATCHING_H

#include "host/core/arena.h"
#include "host/factor/lines.h"
#include "host/factor/meter.h"

typedef struct matching {
    int32_t *column_of;                        /* each row; a permutation even if A is singular */
    int32_t *row_exponents, *column_exponents; /* of the scaling's powers of two */
    int32_t singular_row; /* the first that no nonzero entry is left for, or -1 */
    bool has_drifted; /* that scaling would overflow, so this one may leave those entries small */
} matching;

/* The scaling is for vectors of `type`. */
sinter_status matching_find(arena *memory, const lines *a, int type, work_meter *meter,
                            matching *result);

#endif
