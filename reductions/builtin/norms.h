/* What the normalizations of norms.def compute once for each row. */
#ifndef SINTER_REDUCTIONS_BUILTIN_NORMS_H
#define SINTER_REDUCTIONS_BUILTIN_NORMS_H

#include <sinter/functor/elementary.h>

#include <float.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
#define NORM_FORMULAS(T, Bits, FRACTION_BITS, BIAS, EPSILON, LEAST)                               \
    /* The power of two that brings the larger of the two near 1. */                              \
    SINTER_INLINE T T##_unit_for(T size, T root_epsilon) {                                        \
        const T larger = size > root_epsilon ? size : root_epsilon;                               \
        const Bits exponent = T##_bits(larger) >> FRACTION_BITS, most = 2 * BIAS - 1;             \
        return T##_of_bits((most + 1 - (exponent < most ? exponent : most)) << FRACTION_BITS);    \
    }                                                                                             \
                                                                                                  \
    /* 1 / sqrt(square + root^2), and finite, so that a row of zeros stays one. */                \
    SINTER_INLINE T T##_gain_for(T square, T root) {                                              \
        const T sum = T##_mad(root, root, square);                                                \
        return T##_rsqrt(sum < LEAST ? LEAST : sum);                                              \
    }                                                                                             \
                                                                                                  \
    /* n^2 times the variance of n numbers. Their sums cannot resolve one below the floor. */     \
    SINTER_INLINE T T##_spread_of(T n, T sum, T squares) {                                        \
        const T square = sum * sum, floor = square * (EPSILON / 8);                               \
        const T spread = T##_mad(n, squares, -square) - T##_mad(sum, sum, -square);               \
        return spread < floor ? floor : spread;                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
NORM_FORMULAS(sinter_f32, uint32_t, 23, 127, FLT_EPSILON, FLT_MIN)
NORM_FORMULAS(sinter_f64, uint64_t, 52, 1023, DBL_EPSILON, DBL_MIN)

/* Each of those for the statements' `real`. */
#ifdef __cplusplus
#define IN_REAL(name, ...)                                                \
    (sizeof(real) == sizeof(float) ? (real)sinter_f32_##name(__VA_ARGS__) \
                                   : (real)sinter_f64_##name(__VA_ARGS__))
#else
#define IN_REAL(name, ...) \
    _Generic((real)0, float : sinter_f32_##name, double : sinter_f64_##name)(__VA_ARGS__)
#endif

#endif
