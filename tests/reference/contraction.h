/* A contraction by plain loops in long double. */
#ifndef TESTS_REFERENCE_CONTRACTION_H
#define TESTS_REFERENCE_CONTRACTION_H

#include "tests/reference/numbers.h"

/* An input of any layout: element(data, offset) gives the one at that offset, in elements. */
typedef struct labelled_input {
    const sinter_tensor *layout;
    const char *labels; /* a character for each axis */
    bool is_conjugated;
    number (*element)(const void *data, int64_t offset);
    const void *data;
} labelled_input;

/* The element of c with this row-major index. *magnitude is the sum of its terms' sizes. */
number contracted_element(const labelled_input inputs[2], const sinter_tensor *c,
                          const char *c_labels, int64_t index, double *magnitude);

/* How far a result of type `dtype` may lie from `exact`, after a sum of `terms` products of which
   one factor is of `input_dtype`. */
double contraction_tolerance(sinter_dtype input_dtype, sinter_dtype dtype, number exact,
                             double magnitude, int64_t terms);

#endif
