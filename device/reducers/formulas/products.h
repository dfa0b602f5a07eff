/* A floating product is kept as a number and an exponent of two, so that no order of its factors
   can overflow or underflow on the way. Scaling is exact, so the digits are a plain product's. The
   exponent is a double, like every other word of a fold that has an order. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_PRODUCTS_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_PRODUCTS_H

#include "device/reducers/formulas/method.h"

/* A number that real_scaled gave has room for this many more of them, or of F32 factors. */
enum { FACTORS_BETWEEN_SCALINGS = 4 };

/* Brings a magnitude between 2^-51 and 16, and adds what it took out to *exponent. The field's two
   low bits stay, so that the scale is always a normal number and 0, Inf and NaN need no test. */
SINTER_INLINE double real_scaled(double value, double *exponent) {
    const uint64_t field = bits_of_double(value) & UINT64_C(0x7fc) << F64_FRACTION_BITS;
    const double lever = 0x1p52; /* its last digit is 1, so it turns bits into a double */
    *exponent +=
        double_of_bits(bits_of_double(lever) | field >> F64_FRACTION_BITS) - (lever + F64_BIAS);
    return value * double_of_bits(((uint64_t)(2 * F64_BIAS) << F64_FRACTION_BITS) - field);
}

/* Brings the larger part between 2^-374 and 2^350. A number that is there already stays as it is,
   which keeps the digits of a much smaller part. Masks, unlike branches, vectorize. */
SINTER_INLINE sinter_c128 complex_scaled(sinter_c128 value, double *exponent) {
    const double re = fabs(value.re), im = fabs(value.im), size = re > im ? re : im;
    const uint64_t large = -(uint64_t)(size > 0x1p350), small = -(uint64_t)(size < 0x1p-350);
    const uint64_t step = UINT64_C(700) << F64_FRACTION_BITS;
    const double scale = double_of_bits(bits_of_double(1) + (small & step) - (large & step));
    *exponent += double_of_bits((large & bits_of_double(700)) | (small & bits_of_double(-700)));
    return sinter_c128_make(value.re * scale, value.im * scale);
}

/* value 2^exponent, rounded once. */
SINTER_INLINE double product_value(double value, double exponent) {
    const double beyond = 1200; /* every double's range, and half of it is exact to apply */
    value = real_scaled(value, &exponent);
    const int whole = (int)(exponent > beyond ? beyond : exponent < -beyond ? -beyond : exponent);
    return value * double_of_bits((uint64_t)(F64_BIAS + whole / 2) << F64_FRACTION_BITS) *
           double_of_bits((uint64_t)(F64_BIAS + whole - whole / 2) << F64_FRACTION_BITS);
}

SINTER_INLINE void merge_real_products(uint64_t *a, const uint64_t *b) {
    double exponent = double_of_bits(a[1]) + double_of_bits(b[1]);
    const double first = real_scaled(double_of_bits(a[0]), &exponent);
    a[0] = bits_of_double(first * real_scaled(double_of_bits(b[0]), &exponent));
    a[1] = bits_of_double(exponent);
}

/* A factor of 1 + 0i is left out, because its zero would make NaN of an infinite part. b needs no
   scaling if it is a C64. */
SINTER_INLINE void merge_complex_products(uint64_t *a, const uint64_t *b, bool scales_b) {
    const uint64_t a_is_one = -(uint64_t)((a[0] == bits_of_double(1)) & (a[1] == 0));
    const uint64_t b_is_one = -(uint64_t)((b[0] == bits_of_double(1)) & (b[1] == 0));
    const uint64_t neither = ~(a_is_one | b_is_one), only_a = a_is_one & ~b_is_one;
    double taken = 0;
    const sinter_c128 first =
        complex_scaled(sinter_c128_make(double_of_bits(a[0]), double_of_bits(a[1])), &taken);
    const sinter_c128 second = sinter_c128_make(double_of_bits(b[0]), double_of_bits(b[1]));
    const sinter_c128 product =
        sinter_c128_mul(first, scales_b ? complex_scaled(second, &taken) : second);
    a[0] = (neither & bits_of_double(product.re)) | (b_is_one & a[0]) | (only_a & b[0]);
    a[1] = (neither & bits_of_double(product.im)) | (b_is_one & a[1]) | (only_a & b[1]);
    a[2] = bits_of_double(double_of_bits(a[2]) + double_of_bits(b[2]) +
                          double_of_bits(neither & bits_of_double(taken)));
}

#endif
