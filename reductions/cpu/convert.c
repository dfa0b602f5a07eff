/* No formula branches, or multiplies a subnormal float, so all vectorize and none stalls. */
#include "reductions/cpu/convert.h"

#include "reductions/cpu/levels.h"

#include <sinter/functor/float_bits.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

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

void widen_values(sinter_simd simd, int format, const void *from, float *to, int64_t count) {
    widen_at[simd](format, from, to, count);
}
// clang-format on

#ifdef __x86_64__
/* The packing instructions saturate, which no compiler makes use of. Too low a number converts to
   the least integer. Returns how many it has done. */
static SINTER_TARGET_AVX512 int64_t narrow_to_bytes(bool is_signed, const float *from, char *to,
                                                    int64_t count) {
    enum { LANES = 16, VECTORS = 4 };
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    int64_t done = 0;
    for (; done + VECTORS * LANES <= count; done += VECTORS * LANES) {
        __m512i words[VECTORS];
        for (int v = 0; v < VECTORS; ++v) {
            const __m512 x = _mm512_loadu_ps(from + done + v * LANES);
            const __mmask16 kept = is_signed ? _mm512_cmp_ps_mask(x, x, _CMP_ORD_Q) : 0xffff;
            words[v] = _mm512_cvtps_epi32(_mm512_maskz_min_ps(kept, _mm512_set1_ps(UINT8_MAX), x));
        }
        const __m512i low = _mm512_packs_epi32(words[0], words[1]),
                      high = _mm512_packs_epi32(words[2], words[3]);
        const __m512i bytes =
            is_signed ? _mm512_packs_epi16(low, high) : _mm512_packus_epi16(low, high);
        _mm512_storeu_si512(to + done, _mm512_permutexvar_epi32(order, bytes));
    }
    return done;
}
#endif

void narrow_values(sinter_simd simd, int format, const float *from, void *to, int64_t count) {
    int64_t done = 0;
#ifdef __x86_64__
    if (simd == SINTER_SIMD_AVX512 && (format == SINTER_FORMAT_0I8 || format == SINTER_FORMAT_0U8))
        done = narrow_to_bytes(format == SINTER_FORMAT_0I8, from, to, count);
#endif
    narrow_at[simd](format, from + done, (char *)to + done, count - done);
}
