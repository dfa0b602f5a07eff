/* tanh x is an odd polynomial near 0, and 1 less a small tail elsewhere. See elementary.h for the
   polynomials. */
#ifndef SINTER_FUNCTOR_TANH_H
#define SINTER_FUNCTOR_TANH_H

#include <sinter/functor/exp.h>

SINTER_INLINE float sinter_f32_tanh(float x) {
    const float a = fabsf(x), square = a * a, decay = sinter_f32_exp(-2 * a);
    float p = -0.00035839438F;
    p = fmaf(p, square, 0.0023012222F);
    p = fmaf(p, square, -0.00794601F);
    p = fmaf(p, square, 0.021486675F);
    p = fmaf(p, square, -0.053879846F);
    p = fmaf(p, square, 0.13332346F);
    p = fmaf(p, square, -0.33333296F);
    /* q is -2 / (1 + decay). The polynomial costs less than the division. */
    float q = -1.3712208F;
    q = fmaf(q, decay, 1.9145805F);
    q = fmaf(q, decay, -1.9945217F);
    q = fmaf(q, decay, 1.9998447F);
    q = fmaf(q, decay, -1.9999986F);
    const float near_zero = fmaf(p * square, a, a), near_one = fmaf(q, decay, 1);
    return copysignf(sinter_f32_choose(a < 1, near_zero, near_one), x);
}

SINTER_INLINE double sinter_f64_tanh(double x) {
    const double a = fabs(x), square = a * a;
    double p = 4.073108273470074e-06;
    p = fma(p, square, -2.4878083152627963e-05);
    p = fma(p, square, 8.524379695422825e-05);
    p = fma(p, square, -0.00023266355320122875);
    p = fma(p, square, 0.0005875399369088106);
    p = fma(p, square, -0.001455167570716585);
    p = fma(p, square, 0.0035920047870704862);
    p = fma(p, square, -0.008863220232653854);
    p = fma(p, square, 0.02186948732135543);
    p = fma(p, square, -0.05396825391150835);
    p = fma(p, square, 0.13333333333199998);
    p = fma(p, square, -0.3333333333333224);
    const double near_zero = fma(p * square, a, a), near_one = 1 - 2 / (sinter_f64_exp(2 * a) + 1);
    return copysign(sinter_f64_choose(a < 0.75, near_zero, near_one), x);
}

#endif
