/* Numbers of any element type, held as double complex, and seeded random ones. */
#ifndef TESTS_REFERENCE_NUMBERS_H
#define TESTS_REFERENCE_NUMBERS_H

#include <sinter/scalar.h>
#include <sinter/tensor.h>

#include <complex.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define FOR_EACH_FLOAT_TYPE(dtype) \
    for (sinter_dtype dtype = SINTER_F32; (dtype) <= SINTER_C128; ++(dtype))

typedef double complex number;

/* Wide enough to hold a product of two doubles exactly. */
#ifdef __x86_64__
__extension__ typedef __float128 quad;
#else
typedef long double quad;
#endif

number make_number(double re, double im);
bool is_complex_type(sinter_dtype dtype);
double epsilon_of(sinter_dtype dtype);

/* Drops the imaginary part for a real type. */
number round_to(sinter_dtype dtype, number value);
void store_number(sinter_dtype dtype, number value, void *element);
number load_number(sinter_dtype dtype, const void *element);
sinter_scalar scalar_for(sinter_dtype dtype, number value);

typedef struct random_source {
    uint64_t state;
} random_source;

uint64_t random_bits(random_source *random);
int64_t random_below(random_source *random, int64_t bound);
/* Each part is in [-1, 1), times a power of two between 2^-spread and 2^spread. */
number random_number(random_source *random, sinter_dtype dtype, int spread);
/* The caller frees the array. */
number *random_numbers(random_source *random, sinter_dtype dtype, int spread, int64_t count);

/* Zeroed memory, or an abort. */
void *must_allocate(int64_t count, size_t element_bytes);

/* FNV-1a. Start from 0. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count);

#endif
