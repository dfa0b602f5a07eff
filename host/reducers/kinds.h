/* What each reducer takes and gives, and the method that computes it. */
#ifndef HOST_REDUCERS_KINDS_H
#define HOST_REDUCERS_KINDS_H

#include "device/reducers/formulas/plan.h"
#include "host/core/view.h"

/* Nothing has no minimum or maximum. */
#define FOLD_NEEDS_AN_ELEMENT(fold) ((fold) == FOLD_EXTREME || (fold) == FOLD_BOTH_EXTREMES)

typedef enum reducer_kind {
    REDUCER_SUM,
    REDUCER_PRODUCT,
    REDUCER_MIN,
    REDUCER_MAX,
    REDUCER_MIN_LOC,
    REDUCER_MAX_LOC,
    REDUCER_MINMAX_LOC,
    REDUCER_FIRST_NONZERO,
    REDUCER_LAST_NONZERO,
    REDUCER_LOGICAL_AND,
    REDUCER_LOGICAL_OR,
    REDUCER_BITWISE_AND,
    REDUCER_BITWISE_OR,
} reducer_kind;

typedef struct reducer_results {
    int count; /* if there are several, each may be left out */
    const char *names[REDUCER_WORDS];
    sinter_dtype dtypes[REDUCER_WORDS]; /* the widest, for a floating sum or product */
} reducer_results;

/* Refuses a type that the reducer does not take. */
sinter_status reducer_describe(reducer_kind kind, sinter_dtype dtype, reducer_method *method,
                               reducer_results *results);

/* Checks the type of a result tensor. A floating sum or product then rounds to it. */
sinter_status reducer_accept_type(const view *result, sinter_dtype widest, reducer_method *method);

#endif
