/* 1 / sqrt(x), without a call of sqrt, whose errno would keep a user's loop from vectorizing.

   Halving and negating the bits of x does much the same to its logarithm. That gives a guess y
   within 4%, if the guess for 1 is 0.966. With e = 1 - x y^2, the answer is y (1 + e/2 + 3e^2/8 +
   ...). A step with three of those terms cubes the error, and a step with two squares it. */
#ifndef SINTER_FUNCTOR_RSQRT_H
#define SINTER_FUNCTOR_RSQRT_H

#include <sinter/functor/float_bits.h>

SINTER_INLINE float sinter_f32_rsqrt(float x) {
    const float boost = sinter_f32_choose(x < 1e-37F, 1 << 12, 1), normal = x * boost * boost;
    float y = sinter_f32_of_bits(sinter_f32_bits(0.966F) + (sinter_f32_bits(1) >> 1) -
                                 (sinter_f32_bits(normal) >> 1));
    float e = fmaf(-(normal * y), y, 1);
    y = fmaf(y * e, fmaf(e, 0.375F, 0.5F), y);
    e = fmaf(-(normal * y), y, 1);
    const float result = fmaf(y * e, 0.5F, y) * boost;
    const float of_positive = sinter_f32_choose(x < sinter_f32_infinity(), result, 0);
    const float of_other =
        sinter_f32_choose(x == 0, copysignf(sinter_f32_infinity(), x), sinter_f32_nan());
    return sinter_f32_choose(x > 0, of_positive, of_other);
}

SINTER_INLINE double sinter_f64_rsqrt(double x) {
    const double boost = sinter_f64_choose(x < 1e-307, 1 << 26, 1), normal = x * boost * boost;
    double y = sinter_f64_of_bits(sinter_f64_bits(0.966) + (sinter_f64_bits(1) >> 1) -
                                  (sinter_f64_bits(normal) >> 1));
    double e = fma(-(normal * y), y, 1.0);
    y = fma(y * e, fma(e, 0.375, 0.5), y);
    e = fma(-(normal * y), y, 1.0);
    y = fma(y * e, fma(e, 0.375, 0.5), y);
    e = fma(-(normal * y), y, 1.0);
    const double result = fma(y * e, 0.5, y) * boost;
    const double of_positive = sinter_f64_choose(x < sinter_f64_infinity(), result, 0);
    const double of_other =
        sinter_f64_choose(x == 0, copysign(sinter_f64_infinity(), x), sinter_f64_nan());
    return sinter_f64_choose(x > 0, of_positive, of_other);
}

#endif
