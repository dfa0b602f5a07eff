/* fmin and fmax as a GPU's instructions have them: a NaN is ignored, and -0 is below +0. */
#ifndef SINTER_FUNCTOR_MIN_MAX_H
#define SINTER_FUNCTOR_MIN_MAX_H

#include <sinter/functor/float_bits.h>

// clang-format off
#ifdef SINTER_DEVICE_CODE
#define SINTER_EXTREME(T, Real, name, instruction, beats, merge)     \
    SINTER_INLINE Real T##_##name(Real a, Real b) { return instruction(a, b); }
#else
/* Equal numbers differ at most in the sign of a zero, which merging their bits settles. */
#define SINTER_EXTREME(T, Real, name, instruction, beats, merge)     \
    SINTER_INLINE Real T##_##name(Real a, Real b) {                  \
        const Real winner = T##_choose(a beats b, a, b);             \
        const Real tie = T##_of_bits(T##_bits(a) merge T##_bits(b)); \
        const Real number = T##_choose(b != b, a, winner);           \
        return T##_choose(a == b, tie, number);                      \
    }
#endif

SINTER_EXTREME(sinter_f32, float, fmin, fminf, <, |)
SINTER_EXTREME(sinter_f32, float, fmax, fmaxf, >, &)
SINTER_EXTREME(sinter_f64, double, fmin, fmin, <, |)
SINTER_EXTREME(sinter_f64, double, fmax, fmax, >, &)
// clang-format on

#endif
