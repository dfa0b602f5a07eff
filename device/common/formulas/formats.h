/* Numbers as bits, and the 16-bit floats, in integer arithmetic that every device does alike. */
#ifndef SINTER_DEVICE_COMMON_FORMULAS_FORMATS_H
#define SINTER_DEVICE_COMMON_FORMULAS_FORMATS_H

#include <sinter/functor/portable.h>

#include <string.h>

enum {
    BF16_FRACTION_BITS = 7,
    F16_FRACTION_BITS = 10,
    F32_FRACTION_BITS = 23,
    F64_FRACTION_BITS = 52,
    F64_BIAS = 1023,
};

SINTER_INLINE uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SINTER_INLINE double double_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

SINTER_INLINE uint64_t all_ones(int width) {
    return width >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * width) - 1;
}

SINTER_INLINE uint64_t infinity_bits(int width, int fraction_bits) {
    return all_ones(width) >> 1 >> fraction_bits << fraction_bits;
}

/* The NaN that results carry. */
SINTER_INLINE uint64_t nan_bits(int width, int fraction_bits) {
    return infinity_bits(width, fraction_bits - 1);
}

/* Callers' memory holds floats as well. */
typedef uint16_t __attribute__((may_alias)) any_16_bits;
typedef uint32_t __attribute__((may_alias)) any_32_bits;
typedef uint64_t __attribute__((may_alias)) any_64_bits;

SINTER_INLINE uint64_t load_bits(int width, const void *elements, int64_t i) {
    return width == 1   ? ((const uint8_t *)elements)[i]
           : width == 2 ? ((const any_16_bits *)elements)[i]
           : width == 4 ? ((const any_32_bits *)elements)[i]
                        : ((const any_64_bits *)elements)[i];
}

SINTER_INLINE void store_bits(int width, void *element, uint64_t bits) {
    if (width == 4)
        *(any_32_bits *)element = (uint32_t)bits;
    else if (width == 8)
        *(any_64_bits *)element = bits;
    else if (width == 2)
        *(any_16_bits *)element = (uint16_t)bits;
    else
        *(uint8_t *)element = (uint8_t)bits;
}

SINTER_INLINE int half_bias(int fraction_bits) {
    return (1 << (14 - fraction_bits)) - 1;
}

/* Moves the fields into a double's, and lets a product mend the bias and the subnormals. */
SINTER_INLINE double half_to_double(uint32_t bits, int fraction_bits) {
    const uint32_t magnitude = bits & 0x7fff;
    const uint32_t special =
        magnitude >= (uint32_t)infinity_bits(2, fraction_bits) ? 0x7ff00000 : 0;
    const uint32_t high = (bits & 0x8000) << 16 | magnitude << (20 - fraction_bits) | special;
    const uint64_t scale = (uint64_t)(2 * F64_BIAS - half_bias(fraction_bits)) << F64_FRACTION_BITS;
    return double_of_bits((uint64_t)high << 32) * double_of_bits(scale);
}

/* Rounds to nearest, ties to even. `value` is not NaN. */
SINTER_INLINE uint64_t double_to_half(double value, int fraction_bits) {
    const uint64_t bits = bits_of_double(value), sign = bits >> 63 << 15;
    const uint64_t leading_one = UINT64_C(1) << F64_FRACTION_BITS;
    const uint64_t significand = (bits & (leading_one - 1)) | leading_one;
    const int exponent =
        (int)(bits >> F64_FRACTION_BITS & 0x7ff) - F64_BIAS + half_bias(fraction_bits);
    const int dropped = F64_FRACTION_BITS - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > F64_FRACTION_BITS + 1)
        return sign;
    const uint64_t nudge = (UINT64_C(1) << (dropped - 1)) - 1 + (significand >> dropped & 1);
    /* The leading one, and a carry out of the fraction, both add to the exponent. */
    const uint64_t magnitude = ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) +
                               ((significand + nudge) >> dropped);
    const uint64_t infinity = infinity_bits(2, fraction_bits);
    return sign | (magnitude < infinity ? magnitude : infinity);
}

SINTER_INLINE double load_real(int width, int fraction_bits, const void *elements, int64_t i) {
    const uint64_t bits = load_bits(width, elements, i);
    const uint32_t low = (uint32_t)bits;
    float single;
    memcpy(&single, &low, sizeof single);
    return width == 2   ? half_to_double(low, fraction_bits)
           : width == 4 ? (double)single
                        : double_of_bits(bits);
}

/* The bits of `value` in the floating type that has `fraction_bits`. */
SINTER_INLINE uint64_t rounded_bits(double value, int fraction_bits) {
    if (fraction_bits == F64_FRACTION_BITS)
        return value != value ? nan_bits(8, F64_FRACTION_BITS) : bits_of_double(value);
    if (fraction_bits != F32_FRACTION_BITS)
        return value != value ? nan_bits(2, fraction_bits) : double_to_half(value, fraction_bits);
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return single != single ? nan_bits(4, F32_FRACTION_BITS) : bits;
}

#endif
