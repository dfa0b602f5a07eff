/* Slices and conversions, done the plain way. */
#ifndef TESTS_REFERENCE_SLICES_H
#define TESTS_REFERENCE_SLICES_H

#include "tests/reference/numbers.h"

#include <sinter/slice.h>

/* The shape of x[spec], and for each of its elements the row-major index in x. */
typedef struct picked {
    bool is_valid;
    int rank;
    int64_t shape[2 * SINTER_MAX_RANK], count;
    int64_t *indices; /* the caller frees them */
} picked;

picked pick_slice(int rank, const int64_t *shape, const sinter_slice_spec *spec);

/* For F16 to F64. Storing rounds to nearest even, and gives the quiet NaN without a sign. */
double load_float(sinter_dtype dtype, const void *element);
void store_float(sinter_dtype dtype, double value, void *element);
/* For every floating type, real or complex. */
number load_any(sinter_dtype dtype, const void *element);

/* What a copy makes of one element. */
void convert_element(sinter_dtype from, const void *source, sinter_dtype to, void *target);

int64_t element_count(const sinter_tensor *tensor);
/* In elements, of the one with this row-major index. */
int64_t element_offset(const sinter_tensor *tensor, int64_t index);

#endif
