/* The bits of floats and doubles, for formulas that work on exponents and signs. */
#ifndef SINTER_FUNCTOR_FLOAT_BITS_H
#define SINTER_FUNCTOR_FLOAT_BITS_H

#include <sinter/functor/portable.h>

// clang-format off
/* T_choose is `?:`, of which gcc would make a branch. It then copies the code after that for each
   outcome that it can foresee, and a vectorized loop runs all the copies. */
#if defined(SINTER_DEVICE_CODE) || defined(__clang__)
#define SINTER_CHOICE(T, Bits, condition, a, b) ((condition) ? (a) : (b))
#else
#define SINTER_CHOICE(T, Bits, condition, a, b) \
    T##_of_bits(T##_bits(b) ^ ((T##_bits(a) ^ T##_bits(b)) & -(Bits)(condition)))
#endif

#define SINTER_FLOAT_BITS(T, Real, Bits, infinity, nan)                                          \
    typedef union { Real value; Bits bits; } T##_pun;                                            \
    SINTER_INLINE Bits T##_bits(Real value) { T##_pun pun; pun.value = value; return pun.bits; } \
    SINTER_INLINE Real T##_of_bits(Bits bits) { T##_pun pun; pun.bits = bits; return pun.value; } \
    SINTER_INLINE Real T##_infinity(void) { return T##_of_bits(infinity); }                      \
    SINTER_INLINE Real T##_nan(void) { return T##_of_bits(nan); }                                \
    SINTER_INLINE Real T##_choose(bool condition, Real a, Real b) {                              \
        return SINTER_CHOICE(T, Bits, condition, a, b);                                          \
    }
// clang-format on

SINTER_FLOAT_BITS(sinter_f32, float, uint32_t, 0x7f800000, 0x7fc00000)
SINTER_FLOAT_BITS(sinter_f64, double, uint64_t, 0x7ff0000000000000, 0x7ff8000000000000)

#endif
