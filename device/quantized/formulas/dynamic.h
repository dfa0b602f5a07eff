/* The formulas of dynamic.def, which sinter/quantize.h defines. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_DYNAMIC_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_DYNAMIC_H

#include <sinter/functor/portable.h>

#include <float.h>

SINTER_INLINE float finite_or_zero(float x) {
    return fabsf(x) <= FLT_MAX ? x : 0;
}

SINTER_INLINE float usable_scale(float scale) {
    return scale > 0 ? scale : 1;
}

/* For a row that reaches so far below and above 0. */
SINTER_INLINE float scale_between(float below, float above) {
    const float span = above + below;
    return usable_scale(span > FLT_MAX ? above / 255 + below / 255 : span / 255);
}

/* A power of two that keeps a scale's reciprocal, and the remainders below, among the normal
 * floats. */
SINTER_INLINE float lift_for(float scale) {
    return scale < 0x1p-60F ? 0x1p64F : scale > 0x1p60F ? 0x1p-64F : 1;
}

/* The correctly rounded x / divisor, given the correctly rounded 1 / divisor (Brisebarre, Muller
   and Raina, 2004). An infinite x leaves NaN as the remainder, which must not spread. */
SINTER_INLINE float divided(float x, float divisor, float reciprocal) {
    const float estimate = x * reciprocal, remainder = fmaf(-estimate, divisor, x);
#ifdef __CUDACC__
    const float bounded = fmaxf(remainder, -0x1p60F);
#else
    const float bounded = remainder > -0x1p60F ? remainder : -0x1p60F;
#endif
    return fmaf(bounded, reciprocal, estimate);
}

/* Rounds to nearest even and adds the zero point, which is also what NaN gives. */
SINTER_INLINE float rounded_plus(float ratio, float zero_point) {
    const float lever = 0x1.8p23F; /* a sum with it has no bits left for a fraction */
    return ratio != ratio ? zero_point : (ratio + lever) - (lever - zero_point);
}

#endif
