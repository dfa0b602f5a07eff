/* The error function. See elementary.h for the polynomials. */
#ifndef SINTER_FUNCTOR_ERF_H
#define SINTER_FUNCTOR_ERF_H

#include <sinter/functor/exp.h>

/* x within [-limit, limit]. A NaN stays a NaN. */
SINTER_INLINE float sinter_f32_limit_magnitude(float x, float limit) {
#if defined(SINTER_DEVICE_CODE) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 860
    asm("min.NaN.xorsign.abs.f32 %0, %0, %1;" : "+f"(x) : "f"(limit));
    return x;
#else
    return copysignf(sinter_f32_choose(fabsf(x) > limit, limit, fabsf(x)), x);
#endif
}

/* One formula serves the whole range: erf a = 1 - (1 - w/2)^2 = w - w^2/4, with w = a + a p(a).
   It keeps the relative accuracy of w near 0, damps its errors near 1, and cannot exceed 1. */
SINTER_INLINE float sinter_f32_erf(float x) {
    const float limited = sinter_f32_limit_magnitude(x, 4), a = fabsf(limited);
    float p = -1.7117499e-07F;
    p = fmaf(p, a, -4.051884e-07F);
    p = fmaf(p, a, 5.452153e-05F);
    p = fmaf(p, a, -0.00061026687F);
    p = fmaf(p, a, 0.0029671197F);
    p = fmaf(p, a, -0.006240357F);
    p = fmaf(p, a, 0.000430049F);
    p = fmaf(p, a, 0.0109076025F);
    p = fmaf(p, a, 0.0350998F);
    p = fmaf(p, a, -0.0860392F);
    p = fmaf(p, a, -0.19647373F);
    p = fmaf(p, a, 0.31830648F);
    p = fmaf(p, a, 0.1283792F);
    const float w = fmaf(p, limited, limited);
    return fmaf(fmaf(fabsf(w), -0.25F, 0), w, w); /* adding 0 keeps the sign of a w of -0 */
}

/* An odd polynomial below 1, and 1 less the exponential of a polynomial from there on. */
SINTER_INLINE double sinter_f64_erf(double x) {
    const double a = fabs(x), square = a * a, past_one = sinter_f64_choose(a > 6, 6, a) - 1;
    double p = -7.602983067343945e-10;
    p = fma(p, square, 1.3614670102065916e-08);
    p = fma(p, square, -1.6183637138108162e-07);
    p = fma(p, square, 1.644411726421439e-06);
    p = fma(p, square, -1.4924463801082397e-05);
    p = fma(p, square, 0.00012055280435707948);
    p = fma(p, square, -0.0008548325483811112);
    p = fma(p, square, 0.005223977596722961);
    p = fma(p, square, -0.026866170641958443);
    p = fma(p, square, 0.11283791670936949);
    p = fma(p, square, -0.37612638903183343);
    p = fma(p, square, 0.12837916709551256);
    double log_of_tail = 1.61273400670451e-11;
    log_of_tail = fma(log_of_tail, past_one, -3.3930111176856735e-10);
    log_of_tail = fma(log_of_tail, past_one, 3.0090676381428952e-09);
    log_of_tail = fma(log_of_tail, past_one, -1.2925762089775731e-08);
    log_of_tail = fma(log_of_tail, past_one, 4.986696463141141e-09);
    log_of_tail = fma(log_of_tail, past_one, 3.034668692687795e-07);
    log_of_tail = fma(log_of_tail, past_one, -2.265636652824912e-06);
    log_of_tail = fma(log_of_tail, past_one, 9.803862461153184e-06);
    log_of_tail = fma(log_of_tail, past_one, -2.7294517029396544e-05);
    log_of_tail = fma(log_of_tail, past_one, 2.634581620463401e-05);
    log_of_tail = fma(log_of_tail, past_one, 0.00023729843851629897);
    log_of_tail = fma(log_of_tail, past_one, -0.0019778967811816674);
    log_of_tail = fma(log_of_tail, past_one, 0.010033824477414917);
    log_of_tail = fma(log_of_tail, past_one, -0.041561097959555246);
    log_of_tail = fma(log_of_tail, past_one, -0.8431072563625411);
    log_of_tail = fma(log_of_tail, past_one, -2.6389675142347184);
    log_of_tail = fma(log_of_tail, past_one, -1.8496055099332485);
    const double near_zero = fma(p, a, a), near_one = 1 - sinter_f64_exp(log_of_tail);
    return copysign(sinter_f64_choose(a < 1, near_zero, near_one), x);
}

#endif
