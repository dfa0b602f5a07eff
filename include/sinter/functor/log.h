/* log x = n ln 2 + log(1 + f), where 1 + f is between the square roots of 1/2 and of 2. See
   elementary.h for the polynomials. */
#ifndef SINTER_FUNCTOR_LOG_H
#define SINTER_FUNCTOR_LOG_H

#include <sinter/functor/float_bits.h>

SINTER_INLINE float sinter_f32_log(float x) {
    const uint32_t root_of_half = sinter_f32_bits(0.70710677F), fraction_mask = (1 << 23) - 1;
    const bool is_tiny = x < 1e-37F;
    const uint32_t offset =
        sinter_f32_bits(sinter_f32_choose(is_tiny, x * (1 << 23), x)) - root_of_half;
    const float n = (float)((int32_t)offset >> 23) - sinter_f32_choose(is_tiny, 23, 0);
    const float f = sinter_f32_of_bits((offset & fraction_mask) + root_of_half) - 1;
    float p = 0.087386884F;
    p = fmaf(p, f, -0.1430768F);
    p = fmaf(p, f, 0.14916366F);
    p = fmaf(p, f, -0.16570318F);
    p = fmaf(p, f, 0.1996224F);
    p = fmaf(p, f, -0.25001776F);
    p = fmaf(p, f, 0.33333945F);
    p = fmaf(p, f, -0.4999999F);
    const float result = fmaf(n, 0.6931472F, fmaf(p * f, f, f));
    const float of_positive = sinter_f32_choose(x < sinter_f32_infinity(), result, x);
    const float of_other = sinter_f32_choose(x == 0, -sinter_f32_infinity(), sinter_f32_nan());
    return sinter_f32_choose(x > 0, of_positive, of_other);
}

SINTER_INLINE double sinter_f64_log(double x) {
    const double two_to_52 = 4503599627370496.0;
    const uint64_t root_of_half = sinter_f64_bits(0.7071067811865476),
                   fraction_mask = ((uint64_t)1 << 52) - 1;
    const bool is_tiny = x < 1e-307;
    const uint64_t offset = sinter_f64_bits(sinter_f64_choose(is_tiny, x * two_to_52, x)) -
                            root_of_half + sinter_f64_bits(1);
    /* AVX2 cannot convert 64-bit integers, so the biased exponent becomes the low bits of 2^52. */
    const double n = sinter_f64_of_bits(offset >> 52 | sinter_f64_bits(two_to_52)) -
                     sinter_f64_choose(is_tiny, two_to_52 + 1023 + 52, two_to_52 + 1023);
    const double f = sinter_f64_of_bits((offset & fraction_mask) + root_of_half) - 1;
    double p = -0.024275425498116492;
    p = fma(p, f, 0.056968477714250586);
    p = fma(p, f, -0.0627501052022547);
    p = fma(p, f, 0.054158916225553105);
    p = fma(p, f, -0.053267722929016895);
    p = fma(p, f, 0.05817814122023463);
    p = fma(p, f, -0.06269808915727196);
    p = fma(p, f, 0.06675142563952913);
    p = fma(p, f, -0.07141998355759699);
    p = fma(p, f, 0.0769171495864132);
    p = fma(p, f, -0.08333345937470962);
    p = fma(p, f, 0.09090933483852243);
    p = fma(p, f, -0.10000000373325285);
    p = fma(p, f, 0.11111110516496396);
    p = fma(p, f, -0.12499999982324882);
    p = fma(p, f, 0.14285714293841137);
    p = fma(p, f, -0.16666666666909666);
    p = fma(p, f, 0.19999999999946005);
    p = fma(p, f, -0.24999999999998948);
    p = fma(p, f, 0.33333333333333454);
    p = fma(p, f, -0.5);
    const double result = fma(n, 0.6931471805599453, fma(p * f, f, f));
    const double of_positive = sinter_f64_choose(x < sinter_f64_infinity(), result, x);
    const double of_other = sinter_f64_choose(x == 0, -sinter_f64_infinity(), sinter_f64_nan());
    return sinter_f64_choose(x > 0, of_positive, of_other);
}

#endif
