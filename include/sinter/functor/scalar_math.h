/* Under -ffast-math, glibc offers gcc SIMD forms of sin, pow and the like, and no option of a
   single function declines them. They round differently, and a loop's last elements get the plain
   ones, so an element's bits would depend on its position. SINTER_SCALAR_MATH hides those names
   behind the same calls, made in a way that gcc cannot vectorize. */
#ifndef SINTER_FUNCTOR_SCALAR_MATH_H
#define SINTER_FUNCTOR_SCALAR_MATH_H

#include <sinter/functor/portable.h>

#if defined(__FAST_MATH__) && !defined(__clang__) && !defined(SINTER_DEVICE_CODE)
#pragma GCC system_header /* or -Wshadow would warn of each name */

// clang-format off
#define SINTER_EACH_SIMD_CALL(ONE, TWO)                                                          \
    ONE(exp2) ONE(exp10) ONE(expm1) ONE(log2) ONE(log10) ONE(log1p) ONE(cbrt) ONE(sin) ONE(cos)  \
    ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(asinh) ONE(acosh) ONE(atanh)  \
    ONE(erfc) TWO(pow) TWO(hypot) TWO(atan2)

/* A loop with an asm statement stays scalar. Where gcc makes no call, there is no need for one. */
#define SINTER_SCALAR_CALL(T, name, parameters, arguments, makes_no_call) \
    SINTER_INLINE T sinter_plain_##name parameters {                      \
        T result = __builtin_##name arguments;                            \
        if (!__builtin_constant_p(result) && !(makes_no_call))            \
            __asm__("" : "+g"(result));                                   \
        return result;                                                    \
    }
#define SINTER_IS_A_SQUARE(name, b) \
    (__builtin_strcmp(#name, "pow") == 0 && __builtin_constant_p(b) && (b) == 2)
#define SINTER_SCALAR_OF_ONE(name)                       \
    SINTER_SCALAR_CALL(double, name, (double a), (a), 0) \
    SINTER_SCALAR_CALL(float, name##f, (float a), (a), 0)
#define SINTER_SCALAR_OF_TWO(name)                                                              \
    SINTER_SCALAR_CALL(double, name, (double a, double b), (a, b), SINTER_IS_A_SQUARE(name, b)) \
    SINTER_SCALAR_CALL(float, name##f, (float a, float b), (a, b), SINTER_IS_A_SQUARE(name, b))
SINTER_EACH_SIMD_CALL(SINTER_SCALAR_OF_ONE, SINTER_SCALAR_OF_TWO)

#define SINTER_HIDE_CALL(name) \
    SINTER_UNUSED __typeof__(sinter_plain_##name) *const name = sinter_plain_##name;
#define SINTER_HIDE_SIMD_CALLS(name) SINTER_HIDE_CALL(name) SINTER_HIDE_CALL(name##f)
#define SINTER_SCALAR_MATH SINTER_EACH_SIMD_CALL(SINTER_HIDE_SIMD_CALLS, SINTER_HIDE_SIMD_CALLS)
// clang-format on

#else
#define SINTER_SCALAR_MATH
#endif

#endif
