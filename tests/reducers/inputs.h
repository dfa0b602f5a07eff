/* Random elements that make each reducer's answer depend on all of them. */
#ifndef TESTS_REDUCERS_INPUTS_H
#define TESTS_REDUCERS_INPUTS_H

#include "tests/reference/reducers.h"

typedef enum flavour {
    ORDINARY,
    SPECIAL,    /* ties, signed zeros, subnormals, infinities, NaN and the ends of the type */
    CANCELLING, /* floating sums are rounding noise, which shows the order */
} flavour;

/* The `length` elements of one output. */
void draw_elements(random_source *random, reducer_id id, sinter_dtype dtype, flavour kind,
                   int64_t length, void *elements);

#endif
