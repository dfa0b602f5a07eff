#include "tests/reducers/inputs.h"

#include <string.h>

/* An integer, a real number, or one part of a complex number. */
typedef struct format {
    size_t size;
    int fraction_bits; /* 0 for an integer */
    uint64_t sign, one, infinity;
} format;

static format format_of(sinter_dtype dtype) {
    const size_t size = sinter_dtype_size(dtype) >> is_complex_type(dtype);
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    const int bits = dtype == SINTER_F16 ? 10 : size == 2 ? 7 : size == 4 ? 23 : 52;
    if (dtype <= SINTER_U64)
        return (format){size, 0, sign, 1, sign - 1};
    return (format){size, bits, sign, (sign / 2 - 1) >> bits << bits, (sign - 1) >> bits << bits};
}

/* A float lies between 2^-spread and 2^spread. */
static uint64_t ordinary(random_source *random, format type, int spread) {
    const uint64_t bits = random_bits(random), binade = UINT64_C(1) << type.fraction_bits;
    if (type.fraction_bits == 0)
        return bits;
    const uint64_t exponent = (uint64_t)(random_below(random, 2 * spread) - spread);
    return (type.one + exponent * binade) | (bits & (type.sign | (binade - 1)));
}

/* The first `choices` of a list whose start is tame. */
static uint64_t special(random_source *random, format type, int choices) {
    const uint64_t values[] = {
        0, type.sign,     type.sign | type.infinity, type.infinity, UINT64_MAX, type.infinity + 1,
        1, type.sign | 1, type.infinity - 1};
    return values[random_below(random, choices)];
}

/* Most floating factors are 1 or -1, so that no order overflows. */
static uint64_t factor(random_source *random, format type, int64_t length, bool is_imaginary) {
    const uint64_t bits = ordinary(random, type, 1);
    if (type.fraction_bits == 0)
        return bits | 1;
    return random_below(random, length) < 24 ? bits
                                             : (bits & type.sign) | (is_imaginary ? 0 : type.one);
}

void draw_elements(random_source *random, reducer_id id, sinter_dtype dtype, flavour kind,
                   int64_t length, void *elements) {
    const format type = format_of(dtype);
    const int parts = is_complex_type(dtype) ? 2 : 1, spread = dtype == SINTER_F16 ? 12 : 60;
    const uint64_t common = random_bits(random), tie = special(random, type, 4);
    for (int64_t i = 0; i < length * parts; ++i) {
        /* About one element in each output decides, and in a third of them none does. */
        const bool is_rare = random_below(random, length + 1) == 0;
        const uint64_t zero = type.fraction_bits ? special(random, type, 2) : 0;
        uint64_t bits = ordinary(random, type, kind == CANCELLING ? spread : 4);
        if (id <= PRODUCT && kind == SPECIAL && is_rare && (id == SUM || parts == 1))
            bits = special(random, type, 6);
        else if (id == PRODUCT)
            bits = factor(random, type, length, i % parts);
        else if (is_extreme(id) && kind == SPECIAL)
            bits = is_rare ? special(random, type, 9) : tie == 0 ? zero : tie;
        else if (id == LOGICAL_AND)
            bits = is_rare ? zero : bits | 1;
        else if (id >= FIRST_NONZERO && id <= LOGICAL_OR)
            bits = !is_rare ? zero : kind == SPECIAL ? special(random, type, 9) : bits;
        else if (id >= BITWISE_AND && !is_rare)
            bits = id == BITWISE_AND ? bits | common : bits & common;
        if (id == SUM && kind == CANCELLING && i >= (length + 1) / 2 * parts) {
            memcpy(&bits, (char *)elements + (size_t)(i - length / 2 * parts) * type.size,
                   type.size);
            bits ^= type.sign;
        }
        memcpy((char *)elements + (size_t)i * type.size, &bits, type.size);
    }
}
