/* Arithmetic that is written once for real and complex numbers. Where `is_complex` is a constant
   false, the imaginary parts compile to nothing. Wide numbers are doubles, and narrow ones floats.
 */
#ifndef SINTER_DEVICE_BSR_FORMULAS_VALUES_H
#define SINTER_DEVICE_BSR_FORMULAS_VALUES_H

#include "device/bsr/formulas/rows.h"

#include <string.h>

typedef sinter_c128 wide;
typedef sinter_c64 narrow;

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define EITHER_ARITHMETIC(T, Real, Complex)                                                  \
    SINTER_INLINE T T##_of(Real re) { return Complex##_make(re, 0); }                        \
    SINTER_INLINE T T##_load(bool is_complex, const void *array, int64_t at) {               \
        return is_complex ? ((const T *)array)[at] : T##_of(((const Real *)array)[at]);      \
    }                                                                                        \
    SINTER_INLINE void T##_store(bool is_complex, void *array, int64_t at, T value) {        \
        if (is_complex) ((T *)array)[at] = value; else ((Real *)array)[at] = value.re;       \
    }                                                                                        \
    SINTER_INLINE T T##_add(T a, T b) { return Complex##_add(a, b); }                        \
    SINTER_INLINE T T##_sub(T a, T b) { return Complex##_sub(a, b); }                        \
    SINTER_INLINE T T##_neg(T a) { return Complex##_neg(a); }                                \
    SINTER_INLINE T T##_conjugate(T a) { return Complex##_conjugate(a); }                    \
    SINTER_INLINE T T##_times(T a, Real b) { return Complex##_make(a.re * b, a.im * b); }    \
    SINTER_INLINE T T##_mul(bool is_complex, T a, T b) {                                     \
        return is_complex ? Complex##_mul(a, b) : T##_of(a.re * b.re);                       \
    }                                                                                        \
    SINTER_INLINE T T##_mad(bool is_complex, T a, T b, T c) {                                \
        return is_complex ? Complex##_mad(a, b, c) : T##_of(Real##_mad(a.re, b.re, c.re));   \
    }                                                                                        \
    SINTER_INLINE T T##_divide(bool is_complex, T a, T b) {                                  \
        return is_complex ? Complex##_divide(a, b) : T##_of(a.re / b.re);                    \
    }                                                                                        \
    SINTER_INLINE double T##_modulus(bool is_complex, T a) {                                 \
        return is_complex ? Complex##_modulus(a) : fabs((double)a.re);                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
EITHER_ARITHMETIC(wide, sinter_f64, sinter_c128)
EITHER_ARITHMETIC(narrow, sinter_f32, sinter_c64)

SINTER_INLINE wide widened(narrow value) {
    return sinter_c128_make(value.re, value.im);
}

SINTER_INLINE narrow narrowed(wide value) {
    return sinter_c64_make((float)value.re, (float)value.im);
}

SINTER_INLINE wide load_widened(bool is_complex, const void *array, int64_t at) {
    return widened(narrow_load(is_complex, array, at));
}

SINTER_INLINE wide load_any(bool is_complex, bool is_single, const void *array, int64_t at) {
    return is_single ? load_widened(is_complex, array, at) : wide_load(is_complex, array, at);
}

/* Sizes compare as their bits do, and NaN is then the largest. */
SINTER_INLINE uint64_t size_bits(double size) {
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    return bits & (uint64_t)INT64_MAX;
}

SINTER_INLINE double size_of_bits(uint64_t bits) {
    double size;
    memcpy(&size, &bits, sizeof size);
    return size;
}

/* The leading half of those bits, which has the exponent and six digits. */
SINTER_INLINE uint32_t rough_bits(double size) {
    return (uint32_t)(size_bits(size) >> 32);
}

SINTER_INLINE double size_of_rough_bits(uint32_t bits) {
    return size_of_bits((uint64_t)bits << 32);
}

SINTER_INLINE int binary_exponent(double size) {
    return (int)(size_bits(size) >> 52) - 1023;
}

SINTER_INLINE int clamp_exponent(int exponent, int limit) {
    return exponent > limit ? limit : exponent < -limit ? -limit : exponent;
}

SINTER_INLINE double power_of_two(int exponent) {
    return size_of_bits((uint64_t)(1023 + clamp_exponent(exponent, 1022)) << 52);
}

SINTER_INLINE double scaling_of_row(const bsr_scaling *scaling, int64_t row) {
    return scaling->exponents ? scaling->sign * power_of_two((2 - scaling->column_power) *
                                                                 scaling->exponents[row] -
                                                             scaling->centre)
                              : 1;
}

SINTER_INLINE double scaling_of_column(const bsr_scaling *scaling, int64_t column) {
    return scaling->exponents
               ? size_of_bits((uint64_t)(1023 + scaling->column_power * scaling->exponents[column])
                              << 52)
               : 1;
}

#endif
