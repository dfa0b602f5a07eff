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

#if !defined(__cplusplus) && !defined(__clang__)
#pragma GCC system_header /* or -Wshadow would warn of each name */
#endif

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types
#define SINTER_EACH_ELEMENTARY(M, T) M(T, exp) M(T, log) M(T, tanh) M(T, erf) M(T, rsqrt)

/* The names of C, such as exp for doubles and expf for floats, which hide those of math.h. */
#define SINTER_EACH_C_NAME(ONE, TWO) SINTER_EACH_ELEMENTARY(SINTER_IN_BOTH_TYPES, ONE) \
    SINTER_IN_BOTH_TYPES(TWO, fmin) SINTER_IN_BOTH_TYPES(TWO, fmax)
#define SINTER_IN_BOTH_TYPES(M, name) M(double, name, sinter_f64_##name) M(float, name##f, sinter_f32_##name)
#ifdef __cplusplus
#define SINTER_FORWARD_ONE(Real, name, function) SINTER_INLINE Real name(Real a) { return function(a); }
#define SINTER_FORWARD_TWO(Real, name, function) SINTER_INLINE Real name(Real a, Real b) { return function(a, b); }
namespace sinter_elementary { SINTER_EACH_C_NAME(SINTER_FORWARD_ONE, SINTER_FORWARD_TWO) }
#define SINTER_C_NAME(Real, name, function) using ::sinter_elementary::name;
#else
#define SINTER_C_NAME(Real, name, function) SINTER_UNUSED __typeof__(function) *const name = function;
#endif
#define SINTER_ELEMENTARY_C_NAMES SINTER_EACH_C_NAME(SINTER_C_NAME, SINTER_C_NAME)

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
