/* No formula branches, or multiplies a subnormal float, so all vectorize and none stalls. */
#include "reductions/cpu/convert.h"

#include "reductions/cpu/levels.h"

#include <sinter/functor/float_bits.h>

enum {
    HALF_NAN = 0x7fff, /* in both formats */
    F16_SHIFT = 23 - 10,
    F16_REBIAS = (127 - 15) << 23,
    F16_INFINITY = 0x7c00,
    F16_LEAST_NORMAL = 0x400,
};

SINTER_INLINE float from_f16(uint32_t half) {
    const int32_t size = (int32_t)(half & 0x7fff);
    const uint32_t normal =
        ((uint32_t)size << F16_SHIFT) + (size < F16_INFINITY ? F16_REBIAS : 2 * F16_REBIAS);
    const uint32_t subnormal = sinter_f32_bits((float)size * 0x1p-24F);
    return sinter_f32_of_bits((size < F16_LEAST_NORMAL ? subnormal : normal) | (half & 0x8000)
                                                                                   << 16);
}

/* Drops the low bits, to nearest even. A carry goes on into the exponent. */
SINTER_INLINE uint32_t rounded_off(uint32_t bits, int dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

SINTER_INLINE uint32_t to_f16(float value) {
    const float size = fabsf(value), lever = 0.5F; /* whose last place is F16's least number */
    const uint32_t subnormal = sinter_f32_bits(size + lever) - sinter_f32_bits(lever);
    const uint32_t normal = rounded_off(sinter_f32_bits(size) - F16_REBIAS, F16_SHIFT);
    const uint32_t finite = size < 0x1p-14F ? subnormal : normal;
    const uint32_t half =
        (size < 0x1p16F ? finite : F16_INFINITY) | (sinter_f32_bits(value) >> 16 & 0x8000);
    return value != value ? HALF_NAN : half;
}

SINTER_INLINE uint32_t to_bf16(float value) {
    return value != value ? HALF_NAN : rounded_off(sinter_f32_bits(value), 16);
}

/* In the low bits. The sum has none left for a fraction. */
SINTER_INLINE uint32_t to_integer(float value, float lowest, float highest) {
    const float number = lowest < 0 && value != value ? 0 : value;
    const float raised = number > lowest ? number : lowest;
    return sinter_f32_bits((raised < highest ? raised : highest) + 0x1.8p23F);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define WIDEN(name, type, formula)                  \
    if (format == SINTER_FORMAT_0##name)            \
        for (int64_t i = 0; i < count; ++i) {       \
            const type x = ((const type *)from)[i]; \
            to[i] = (formula);                      \
        }
#define NARROW(name, type, formula)            \
    if (format == SINTER_FORMAT_0##name)       \
        for (int64_t i = 0; i < count; ++i) {  \
            const float x = from[i];           \
            ((type *)to)[i] = (type)(formula); \
        }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
SINTER_INLINE void widen(int format, const void *restrict from, float *restrict to, int64_t count) {
    WIDEN(F16, uint16_t, from_f16(x))
    WIDEN(BF16, uint16_t, sinter_f32_of_bits((uint32_t)x << 16))
    WIDEN(I8, int8_t, (float)x)
    WIDEN(U8, uint8_t, (float)x)
    WIDEN(I16, int16_t, (float)x)
    WIDEN(U16, uint16_t, (float)x)
}

SINTER_INLINE void narrow(int format, const float *restrict from, void *restrict to, int64_t count) {
    NARROW(F16, uint16_t, to_f16(x))
    NARROW(BF16, uint16_t, to_bf16(x))
    NARROW(I8, uint8_t, to_integer(x, INT8_MIN, INT8_MAX))
    NARROW(U8, uint8_t, to_integer(x, 0, UINT8_MAX))
    NARROW(I16, uint16_t, to_integer(x, INT16_MIN, INT16_MAX))
    NARROW(U16, uint16_t, to_integer(x, 0, UINT16_MAX))
}

AT_EACH_SIMD_LEVEL(widen, (int format, const void *from, float *to, int64_t count), (format, from, to, count))
AT_EACH_SIMD_LEVEL(narrow, (int format, const float *from, void *to, int64_t count), (format, from, to, count))
    // clang-format on

    void widen_values(sinter_simd simd, int format, const void *from, float *to, int64_t count) {
    widen_at[simd](format, from, to, count);
}

void narrow_values(sinter_simd simd, int format, const float *from, void *to, int64_t count) {
    narrow_at[simd](format, from, to, count);
}
