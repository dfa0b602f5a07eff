/* Arithmetic on the four element types, as sinter_f32_add, sinter_c128_mul and so on. Every fused
   multiply-add is written out, so that no compiler has a choice and all give the same bits. */
#ifndef SINTER_FUNCTOR_ELEMENT_H
#define SINTER_FUNCTOR_ELEMENT_H

#include <sinter/functor/portable.h>

typedef float sinter_f32, sinter_f32_real, sinter_c64_real;
typedef double sinter_f64, sinter_f64_real, sinter_c128_real;
typedef struct sinter_c64 {
    float re, im;
} sinter_c64;
typedef struct sinter_c128 {
    double re, im;
} sinter_c128;

/* Tables with an entry for each type follow this order, which is that of sinter_dtype. */
enum { SINTER_TYPE_F32, SINTER_TYPE_F64, SINTER_TYPE_C64, SINTER_TYPE_C128, SINTER_ELEMENT_TYPES };
#define SINTER_EACH_ELEMENT(M, ...) \
    M(sinter_f32, __VA_ARGS__)      \
    M(sinter_f64, __VA_ARGS__) M(sinter_c64, __VA_ARGS__) M(sinter_c128, __VA_ARGS__)

/* sqrt(re^2 + im^2) without overflow or underflow. Libraries' hypot differ in the last bit. */
SINTER_INLINE double sinter_hypot(double re, double im) {
    /* 2^450 and 2^600. C++11 has no hexadecimal floats. */
    const double large = 2.9073548971824276e+135, step = 4.149515568880993e+180;
    const double larger = fabs(re) > fabs(im) ? fabs(re) : fabs(im);
    const double scale = larger > large ? 1 / step : larger < 1 / large ? step : 1.0;
    const double unscale = larger > large ? step : larger < 1 / large ? 1 / step : 1.0;
    re *= scale;
    im *= scale;
    return sqrt(fma(re, re, im * im)) * unscale;
}

// clang-format off
#define SINTER_REAL_ARITHMETIC(T, FMA)                                                \
    enum { T##_is_complex = 0 };                                                      \
    SINTER_INLINE T T##_make(T re, T im) { (void)im; return re; }                     \
    SINTER_INLINE T T##_re(T a) { return a; }                                         \
    SINTER_INLINE T T##_im(T a) { (void)a; return 0; }                                \
    SINTER_INLINE T T##_neg(T a) { return -a; }                                       \
    SINTER_INLINE T T##_conjugate(T a) { return a; }                                  \
    SINTER_INLINE T T##_add(T a, T b) { return a + b; }                               \
    SINTER_INLINE T T##_sub(T a, T b) { return a - b; }                               \
    SINTER_INLINE T T##_mul(T a, T b) { return a * b; }                               \
    SINTER_INLINE T T##_mad(T a, T b, T c) { return FMA(a, b, c); }                   \
    SINTER_INLINE T T##_divide(T a, T b) { return a / b; }                            \
    SINTER_INLINE double T##_modulus(T a) { return fabs((double)a); }

#define SINTER_COMPLEX_ARITHMETIC(T, R, FMA, FABS)                                    \
    enum { T##_is_complex = 1 };                                                      \
    SINTER_INLINE T T##_make(R re, R im) { const T z = {re, im}; return z; }          \
    SINTER_INLINE R T##_re(T a) { return a.re; }                                      \
    SINTER_INLINE R T##_im(T a) { return a.im; }                                      \
    SINTER_INLINE T T##_neg(T a) { return T##_make(-a.re, -a.im); }                   \
    SINTER_INLINE T T##_conjugate(T a) { return T##_make(a.re, -a.im); }              \
    SINTER_INLINE T T##_add(T a, T b) { return T##_make(a.re + b.re, a.im + b.im); }  \
    SINTER_INLINE T T##_sub(T a, T b) { return T##_make(a.re - b.re, a.im - b.im); }  \
    SINTER_INLINE T T##_mul(T a, T b) {                                               \
        return T##_make(FMA(a.re, b.re, -(a.im * b.im)), FMA(a.re, b.im, a.im * b.re)); \
    }                                                                                 \
    SINTER_INLINE T T##_mad(T a, T b, T c) {                                          \
        return T##_make(FMA(a.re, b.re, FMA(-a.im, b.im, c.re)),                      \
                        FMA(a.re, b.im, FMA(a.im, b.re, c.im)));                      \
    }                                                                                 \
    /* Smith's method never forms |b|^2. A zero b divides each part, as a real zero would. */ \
    SINTER_INLINE T T##_divide(T a, T b) {                                            \
        const bool turn = FABS(b.re) < FABS(b.im); /* then multiply both by -i */     \
        const R a_re = turn ? a.im : a.re, a_im = turn ? -a.re : a.im;                \
        const R b_re = turn ? b.im : b.re, b_im = turn ? -b.re : b.im;                \
        const R ratio = b_im / (b_re == 0 ? 1 : b_re);                                \
        const R scale = FMA(ratio, b_im, b_re);                                       \
        return T##_make(FMA(ratio, a_im, a_re) / scale, FMA(-ratio, a_re, a_im) / scale); \
    }
// clang-format on

SINTER_REAL_ARITHMETIC(sinter_f32, fmaf)
SINTER_REAL_ARITHMETIC(sinter_f64, fma)
SINTER_COMPLEX_ARITHMETIC(sinter_c64, float, fmaf, fabsf)
SINTER_COMPLEX_ARITHMETIC(sinter_c128, double, fma, fabs)

SINTER_INLINE double sinter_c64_modulus(sinter_c64 a) {
    return sqrt(fma((double)a.re, (double)a.re, (double)a.im * (double)a.im));
}

SINTER_INLINE double sinter_c128_modulus(sinter_c128 a) {
    return sinter_hypot(a.re, a.im);
}

#endif
