#include "tests/reference/numbers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* re + im * I would turn an infinite part into NaN. */
number make_number(double re, double im) {
    const double parts[2] = {re, im};
    number value;
    memcpy(&value, parts, sizeof value);
    return value;
}

bool is_complex_type(sinter_dtype dtype) {
    return dtype == SINTER_C64 || dtype == SINTER_C128;
}

static bool is_single(sinter_dtype dtype) {
    return dtype == SINTER_F32 || dtype == SINTER_C64;
}

double epsilon_of(sinter_dtype dtype) {
    return is_single(dtype) ? FLT_EPSILON : DBL_EPSILON;
}

void store_number(sinter_dtype dtype, number value, void *element) {
    const float singles[2] = {(float)creal(value), (float)cimag(value)};
    memcpy(element, is_single(dtype) ? (const void *)singles : &value, sinter_dtype_size(dtype));
}

number load_number(sinter_dtype dtype, const void *element) {
    float singles[2] = {0, 0};
    number value = 0;
    memcpy(is_single(dtype) ? (void *)singles : &value, element, sinter_dtype_size(dtype));
    return is_single(dtype) ? make_number(singles[0], singles[1]) : value;
}

number round_to(sinter_dtype dtype, number value) {
    char element[sizeof(number)];
    store_number(dtype, value, element);
    return load_number(dtype, element);
}

sinter_scalar scalar_for(sinter_dtype dtype, number value) {
    return is_complex_type(dtype) ? sinter_complex(creal(value), cimag(value))
                                  : sinter_real(creal(value));
}

/* SplitMix64 */
uint64_t random_bits(random_source *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int64_t random_below(random_source *random, int64_t bound) {
    return (int64_t)(random_bits(random) % (uint64_t)bound);
}

static double random_part(random_source *random, int spread) {
    const double unit = (double)(random_bits(random) >> 11) * 0x1p-52 - 1;
    return spread ? ldexp(unit, (int)random_below(random, 2 * spread + 1) - spread) : unit;
}

number random_number(random_source *random, sinter_dtype dtype, int spread) {
    const double re = random_part(random, spread);
    return round_to(dtype,
                    make_number(re, is_complex_type(dtype) ? random_part(random, spread) : 0));
}

number *random_numbers(random_source *random, sinter_dtype dtype, int spread, int64_t count) {
    number *values = must_allocate(count, sizeof *values);
    for (int64_t i = 0; i < count; ++i)
        values[i] = random_number(random, dtype, spread);
    return values;
}

void *must_allocate(int64_t count, size_t element_bytes) {
    void *memory = calloc((size_t)count + 1, element_bytes);
    if (!memory) {
        perror("calloc");
        abort();
    }
    return memory;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    hash = hash ? hash : UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < count; ++i)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}
