/* e^x = 2^n e^r, where n is the integer nearest to x / ln 2. Adding a large `rounder` leaves n in
   the low bits of the sum. See elementary.h for the polynomials. */
#ifndef SINTER_FUNCTOR_EXP_H
#define SINTER_FUNCTOR_EXP_H

#include <sinter/functor/float_bits.h>

/* scale e^x / 2^n, given -119 n and a power of two. Measuring x in 119ths of a doubling takes a
   single step, because 119 / ln 2 is within 2^-32 of a float, relatively. */
SINTER_INLINE float sinter_exp_fraction(float x, float minus_119_n, float scale) {
    const float r = fmaf(x, 171.68071F, minus_119_n);
    float p = 5.527093e-14F * scale;
    p = fmaf(p, r, 4.8233636e-11F * scale);
    p = fmaf(p, r, 3.2940633e-08F * scale);
    p = fmaf(p, r, 1.6963648e-05F * scale);
    p = fmaf(p, r, 0.0058247624F * scale);
    return fmaf(p, r, scale);
}

#ifdef SINTER_DEVICE_CODE

/* Both forms round the same fraction times 2^n once, so they give the same bits. This one builds
   that product as a double, and leaves underflow and overflow to the conversion. */
SINTER_INLINE float sinter_f32_exp(float x) {
    const float unit = 1.0F / (1 << 24), rounder = 1 - 896 * unit;
    asm("max.NaN.f32 %0, %0, 0fC2D00000;" : "+f"(x)); /* -104 */
    /* Saturation stops n at 896, and takes a NaN to 0. */
    float rounded;
    asm("fma.rn.sat.f32 %0, %1, %2, %3;"
        : "=f"(rounded)
        : "f"(x), "f"(1.442695F * unit), "f"(rounder));
    const float fraction =
        sinter_exp_fraction(x, fmaf(rounded, -119 / unit, 119 / unit * rounder), 1);
    /* A double's exponent is biased by 896 more than a float's. The low bits of `rounded` hold
       n - 896, or 0 if it saturated, and then an infinity's or a NaN's 0xff becomes 0x7ff. */
    const uint64_t bias = (uint64_t)(2 * 896) << 52;
    const uint64_t wide = (uint64_t)sinter_f32_bits(fraction) * (1 << 29) + bias;
    const uint32_t high = (uint32_t)(wide >> 32) + (sinter_f32_bits(rounded) << 20);
    return (float)__hiloint2double((int)high, (int)wide);
}

#else

SINTER_INLINE float sinter_f32_exp(float x) {
    const float rounder = 3 << 22, two_to_127 = 1.7014118e+38F;
    /* This stops n at 254, and takes a NaN there too. */
    const uint32_t most = sinter_f32_bits(rounder + 254);
    const uint32_t unbounded = sinter_f32_bits(fmaf(x, 1.442695F, rounder));
    const uint32_t rounded = unbounded < most ? unbounded : most;
    const float fraction =
        sinter_exp_fraction(x, fmaf(sinter_f32_of_bits(rounded), -119, 119 * rounder), two_to_127);
    /* A normal factor takes what it can of 2^(n - 127), and the fraction's exponent the rest. */
    const int32_t exponent = (int32_t)(rounded << 23), least = 1 << 23;
    const int32_t factor = exponent > least ? exponent : least;
    const uint32_t rest = sinter_f32_bits(fraction) + ((uint32_t)exponent - (uint32_t)factor);
    const float result = sinter_f32_of_bits(rest) * sinter_f32_of_bits((uint32_t)factor);
    return sinter_f32_choose(x < -104, 0, result);
}

#endif

SINTER_INLINE double sinter_f64_exp(double x) {
    const double rounder = 6755399441055744.0 + 2 * 1023; /* 3 * 2^51, and two exponents' biases */
    const double rounded = fma(x, 1.4426950408889634, rounder), n = rounded - rounder;
    const double r = fma(n, -2.3190468138462996e-17, fma(n, -0.6931471805599453, x));
    double p = 2.496909065870746e-08;
    p = fma(p, r, 2.7629076952018245e-07);
    p = fma(p, r, 2.7557690691975394e-06);
    p = fma(p, r, 2.4801496793600346e-05);
    p = fma(p, r, 0.000198412693807381);
    p = fma(p, r, 0.0013888888939516484);
    p = fma(p, r, 0.008333333333557956);
    p = fma(p, r, 0.041666666666548925);
    p = fma(p, r, 0.16666666666666302);
    p = fma(p, r, 0.5000000000000008);
    p = fma(p, r, 1.0);
    /* 2^n may not be a double, but its halves are. */
    const uint64_t half = sinter_f64_bits(rounded) >> 1, other = sinter_f64_bits(rounded) - half;
    const double result =
        fma(p, r, 1.0) * sinter_f64_of_bits(half << 52) * sinter_f64_of_bits(other << 52);
    const double bounded = sinter_f64_choose(x > 710, sinter_f64_infinity(), result);
    return sinter_f64_choose(x < -746, 0, bounded);
}

#endif
