/* exp, log, tanh, erf, rsqrt, fmin and fmax, with the same bits on every device and an error of at
   most 2 ulp. They use only operations that IEEE 754 fixes, and no branch or table, so that loops
   over them vectorize.

   Each polynomial is a minimax fit by Remez's exchange in 300-bit arithmetic, weighted by its
   effect on the function's last place. Its coefficients were rounded one at a time from the
   constant term up, and the rest were fitted again after each. */
#ifndef SINTER_FUNCTOR_ELEMENTARY_H
#define SINTER_FUNCTOR_ELEMENTARY_H

#include <sinter/functor/erf.h>
#include <sinter/functor/exp.h>
#include <sinter/functor/log.h>
#include <sinter/functor/min_max.h>
#include <sinter/functor/rsqrt.h>
#include <sinter/functor/tanh.h>

/* The names below hide math.h's on purpose. */
#if !defined(__CUDACC__) && !defined(__clang__)
#pragma GCC system_header /* or -Wshadow would warn of each */
#endif

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types
#define SINTER_EACH_ELEMENTARY(M, T) M(T, exp) M(T, log) M(T, tanh) M(T, erf) M(T, rsqrt)

/* The names of C: exp for doubles, expf for floats, and so on. */
#define SINTER_C_NAMES_OF_ONE(unused, name)                          \
    SINTER_UNUSED double (*const name)(double) = sinter_f64_##name;  \
    SINTER_UNUSED float (*const name##f)(float) = sinter_f32_##name;
#define SINTER_C_NAMES_OF_TWO(name)                                         \
    SINTER_UNUSED double (*const name)(double, double) = sinter_f64_##name; \
    SINTER_UNUSED float (*const name##f)(float, float) = sinter_f32_##name;
#define SINTER_ELEMENTARY_C_NAMES \
    SINTER_EACH_ELEMENTARY(SINTER_C_NAMES_OF_ONE, ~) SINTER_C_NAMES_OF_TWO(fmin) SINTER_C_NAMES_OF_TWO(fmax)

/* real_exp and so on, for the parts of the element type T. */
#define SINTER_FOR_PARTS_OF_sinter_f32(name) sinter_f32_##name
#define SINTER_FOR_PARTS_OF_sinter_c64(name) sinter_f32_##name
#define SINTER_FOR_PARTS_OF_sinter_f64(name) sinter_f64_##name
#define SINTER_FOR_PARTS_OF_sinter_c128(name) sinter_f64_##name
#define SINTER_REAL_NAME(T, name) \
    SINTER_UNUSED T##_real (*const real_##name)(T##_real) = SINTER_FOR_PARTS_OF_##T(name);
#define SINTER_ELEMENTARY_REAL_NAMES(T) SINTER_EACH_ELEMENTARY(SINTER_REAL_NAME, T)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
