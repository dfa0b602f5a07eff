/* One call of a built-in functor on small whole numbers, for which the oracle is all but exact. */
#ifndef TESTS_REDUCE_EXACT_CALL_H
#define TESTS_REDUCE_EXACT_CALL_H

#include "tests/reference/functors.h"
#include "tests/support/placed.h"

/* In the masks, bit i speaks of scalar or vector i. */
typedef struct exact_call {
    const functor_row *row;
    sinter_dtype dtype;
    arrangement where; /* of rank 1 */
    unsigned zero_scalars;
    unsigned fresh_vectors;  /* hold NaN, where the oracle takes 0 */
    unsigned shared_vectors; /* are one view, of which the oracle gives each its own copy */
} exact_call;

void assert_exact_call(sinter_context *ctx, const exact_call *call);

#endif
