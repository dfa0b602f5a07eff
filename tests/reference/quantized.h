/* Quantized arithmetic, done the plain way. Values of every element type are held as doubles. */
#ifndef TESTS_REFERENCE_QUANTIZED_H
#define TESTS_REFERENCE_QUANTIZED_H

#include "tests/reference/slices.h"

#include <sinter/qgemm.h>

/* For I8, U8, I16, I32, F16, BF16 and F32. A floating type's limits are its infinities. */
double lowest_of(sinter_dtype dtype);
double highest_of(sinter_dtype dtype);
double load_value(sinter_dtype dtype, const void *element);
void store_value(sinter_dtype dtype, double value, void *element);

int32_t wrapped(int64_t value);

/* sums = (a - a_zero_points[m]) (b - b_zero_points[n]), modulo 2^64. All are dense and
   row-major. */
void centred_product(int64_t m, int64_t n, int64_t k, const double *a, const double *a_zero_points,
                     const double *b, const double *b_zero_points, int64_t *sums);

int32_t offset_sum(int64_t acc, int64_t k, int64_t a_offset, int64_t b_offset, int64_t col_sum,
                   int64_t row_sum);

/* One output, from the options' single values. x holds any I32 bias, and `floating_bias` may be
   NULL. A floating output is an F32, which store_value rounds. */
double staged(const sinter_qgemm_options *options, sinter_dtype dtype, int64_t x,
              const double *floating_bias);

double quantized(sinter_dtype dtype, double x, double scale, double zero_point);
double dequantized(double q, double scale, double zero_point);

/* What sinter_quantize_rows finds for one row. `zero_point` is NULL for the symmetric form. */
double row_scale(sinter_dtype dtype, const double *row, int64_t length, double *zero_point);

#endif
