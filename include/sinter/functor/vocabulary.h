/* The names that hooks compute with, which mean the same in C, in C++ and on a GPU. */
#ifndef SINTER_FUNCTOR_VOCABULARY_H
#define SINTER_FUNCTOR_VOCABULARY_H

#include <sinter/functor/accumulator.h>
#include <sinter/functor/elementary.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* In C, sqrt of a float is a double. In C++, and so on a GPU, it would be a float. These hide the
   overloads. */
#ifdef __cplusplus
#define SINTER_EACH_MATH_CALL(ONE, TWO, OTHER)                                                  \
    ONE(sqrt) ONE(cbrt) ONE(fabs) ONE(floor) ONE(ceil) ONE(trunc) ONE(round) ONE(rint)          \
    ONE(nearbyint) ONE(exp2) ONE(expm1) ONE(log2) ONE(log10) ONE(log1p) ONE(logb) ONE(sin)      \
    ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(asinh) ONE(acosh)   \
    ONE(atanh) ONE(erfc) ONE(lgamma) ONE(tgamma) TWO(fdim) TWO(copysign) TWO(fmod)              \
    TWO(remainder) TWO(nextafter) TWO(pow) TWO(hypot) TWO(atan2) OTHER(fma) OTHER(ldexp)        \
    OTHER(scalbn) OTHER(frexp) OTHER(abs) OTHER(isnan) OTHER(isinf) OTHER(isfinite)
#define SINTER_MATH_OF_ONE(name) SINTER_INLINE double name(double a) { return ::name(a); }
#define SINTER_MATH_OF_TWO(name) SINTER_INLINE double name(double a, double b) { return ::name(a, b); }
#define SINTER_MATH_BELOW(name)
namespace sinter_c_math {
SINTER_EACH_MATH_CALL(SINTER_MATH_OF_ONE, SINTER_MATH_OF_TWO, SINTER_MATH_BELOW)
SINTER_INLINE double fma(double a, double b, double c) { return ::fma(a, b, c); }
SINTER_INLINE double ldexp(double a, int exponent) { return ::ldexp(a, exponent); }
SINTER_INLINE double scalbn(double a, int exponent) { return ::scalbn(a, exponent); }
SINTER_INLINE double frexp(double a, int *exponent) { return ::frexp(a, exponent); }
/* So that a GPU keeps a float's size in a float. The template takes the integers. */
SINTER_INLINE double fabs(float a) { return ::fabsf(a); }
template <class Integer> SINTER_INLINE double fabs(Integer a) { return ::fabs((double)a); }
SINTER_INLINE int abs(int a) { return ::abs(a); }
/* The library's own would be built with the caller's options, which may rule out NaN. */
SINTER_INLINE bool isnan(double a) { return a != a; }
SINTER_INLINE bool isinf(double a) { return fabs(a) == HUGE_VAL; }
SINTER_INLINE bool isfinite(double a) { return fabs(a) < HUGE_VAL; }
} // namespace sinter_c_math
#define SINTER_USE_MATH(name) using ::sinter_c_math::name;
#ifndef SINTER_HIDE_CUDA_MATH /* see NVRTC's prelude */
#define SINTER_HIDE_CUDA_MATH
#endif
#define SINTER_C_MATH         \
    SINTER_ELEMENTARY_C_NAMES \
    SINTER_EACH_MATH_CALL(SINTER_USE_MATH, SINTER_USE_MATH, SINTER_USE_MATH) SINTER_HIDE_CUDA_MATH
#else
#define SINTER_C_MATH SINTER_ELEMENTARY_C_NAMES
#endif

/* The pointers are constant, so every call is direct and inlines. */
#define SINTER_VOCABULARY(T)                                                                   \
    SINTER_C_MATH                                                                              \
    SINTER_ELEMENTARY_REAL_NAMES(T)                                                            \
    typedef T element SINTER_UNUSED;                                                           \
    typedef T##_real real SINTER_UNUSED;                                                       \
    SINTER_UNUSED const bool is_complex = T##_is_complex;                                      \
    SINTER_UNUSED T (*const make)(real, real) = T##_make;                                      \
    SINTER_UNUSED real (*const re)(T) = T##_re, (*const im)(T) SINTER_UNUSED = T##_im;         \
    SINTER_UNUSED T (*const neg)(T) = T##_neg;                                                 \
    SINTER_UNUSED T (*const conjugate)(T) = T##_conjugate;                                     \
    SINTER_UNUSED T (*const add)(T, T) = T##_add;                                              \
    SINTER_UNUSED T (*const sub)(T, T) = T##_sub;                                              \
    SINTER_UNUSED T (*const mul)(T, T) = T##_mul;                                              \
    SINTER_UNUSED T (*const divide)(T, T) = T##_divide;                                        \
    SINTER_UNUSED T (*const mad)(T, T, T) = T##_mad;                                           \
    SINTER_UNUSED double (*const modulus)(T) = T##_modulus;                                    \
    SINTER_UNUSED void (*const add_dot)(sinter_term *, T, T) = T##_add_dot;                    \
    SINTER_UNUSED void (*const add_cdot)(sinter_term *, T, T) = T##_add_cdot;                  \
    SINTER_UNUSED void (*const add_value)(sinter_term *, double) = sinter_add_value;           \
    SINTER_UNUSED void (*const add_product)(sinter_term *, double, double) = sinter_add_product; \
    SINTER_UNUSED void (*const add_sum)(sinter_term *, sinter_term) = sinter_add_sum;          \
    SINTER_UNUSED void (*const keep_min)(sinter_term *, double) = sinter_keep_min;             \
    SINTER_UNUSED void (*const keep_max)(sinter_term *, double) = sinter_keep_max;             \
    SINTER_UNUSED void (*const clear)(sinter_term *) = sinter_clear;                           \
    SINTER_UNUSED double (*const total)(sinter_term) = sinter_total;

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
