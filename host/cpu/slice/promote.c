/* The formulas have no branches, and none of the conversions that AVX2 lacks, so they vectorize. */
#include "host/cpu/slice/promote.h"

#include "host/core/float_formats.h"

#include <sinter/functor/loop.h>

enum { F32_BIAS = 127 };

SINTER_INLINE int integer_bytes(int dtype) {
    return 1 << (dtype - SINTER_I8) / 2;
}

SINTER_INLINE bool is_signed(int dtype) {
    return (dtype - SINTER_I8) % 2 == 0;
}

/* Clears the low bits, and sets the next one if any of them was set. That makes no new tie for a
   later rounding that drops two more bits, which then gives what rounding once would. */
SINTER_INLINE uint64_t rounded_to_odd(uint64_t bits, int dropped) {
    const uint64_t low = (UINT64_C(1) << dropped) - 1;
    return (bits | ((bits & low) + low)) & ~low;
}

/* Each half becomes the fraction of a double, so that only their sum rounds. */
SINTER_INLINE double double_of_64_bits(uint64_t bits, bool has_sign) {
    const uint64_t offset = (uint64_t)has_sign << 63;
    const double high = double_of_bits(bits_of_double(0x1p84) | (bits ^ offset) >> 32);
    const double low = double_of_bits(bits_of_double(0x1p52) | (bits & UINT32_MAX));
    return (high - (0x1p84 + 0x1p52 + (double)offset)) + low;
}

/* The same, but fit to be rounded again. */
SINTER_INLINE double odd_double_of_64_bits(uint64_t bits, bool has_sign) {
    enum { DIGITS = F64_FRACTION_BITS + 1 };
    const bool is_exact = (bits + ((uint64_t)has_sign << (DIGITS - 1))) >> DIGITS == 0;
    return double_of_64_bits(is_exact ? bits : rounded_to_odd(bits, 64 - DIGITS), has_sign);
}

/* Of any type up to I32. */
SINTER_INLINE int32_t small_integer(int dtype, uint64_t bits) {
    return dtype == SINTER_I8 ? (int8_t)bits : dtype == SINTER_I16 ? (int16_t)bits : (int32_t)bits;
}

SINTER_INLINE double double_of_integer(int dtype, uint64_t bits) {
    return dtype <= SINTER_I32   ? (double)small_integer(dtype, bits)
           : dtype == SINTER_U32 ? (double)(uint32_t)bits
                                 : double_of_64_bits(bits, is_signed(dtype));
}

/* The nearest float, or for BF16 one that is fit to be rounded again. F16 needs no such care,
   because it overflows before a float starts to round. */
SINTER_INLINE float float_of_integer(int dtype, uint64_t bits, int target) {
    const bool rounds_again = target == SINTER_BF16 && integer_bytes(dtype) >= 4;
    if (integer_bytes(dtype) <= 4 && !rounds_again)
        return dtype == SINTER_U32 ? (float)(uint32_t)bits : (float)small_integer(dtype, bits);
    const double wide = integer_bytes(dtype) == 8 ? odd_double_of_64_bits(bits, is_signed(dtype))
                                                  : double_of_integer(dtype, bits);
    const int dropped = rounds_again ? F64_FRACTION_BITS - F32_FRACTION_BITS : 0;
    return (float)double_of_bits(rounded_to_odd(bits_of_double(wide), dropped));
}

SINTER_INLINE uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* double_to_half for a whole number, which is never subnormal, at twice as many to a vector. */
SINTER_INLINE uint32_t half_of_whole_float(float value, int fraction_bits) {
    const uint32_t bits = bits_of_float(value);
    const int dropped = F32_FRACTION_BITS - fraction_bits;
    const int32_t magnitude = (int32_t)(bits & INT32_MAX);
    const int32_t nudge = (1 << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    const int32_t rebiased =
        ((magnitude + nudge) >> dropped) - ((F32_BIAS - half_bias(fraction_bits)) << fraction_bits);
    const int32_t infinity = (int32_t)infinity_bits(2, fraction_bits);
    const int32_t bounded = rebiased < infinity ? rebiased : infinity;
    return (bits >> 16 & 0x8000) | (uint32_t)(bounded > 0 ? bounded : 0);
}

/* The bits of element i as a real part of the type `to`. */
SINTER_INLINE uint64_t promoted(int from, int to, const char *elements, int64_t i) {
    if (from >= SINTER_F16)
        return rounded_bits(load_part(from, elements, i), fraction_bits_of(to));
    const uint64_t bits = load_bits(integer_bytes(from), elements, i);
    if (part_bytes_of(to) == 8)
        return bits_of_double(double_of_integer(from, bits));
    const float single = float_of_integer(from, bits, to);
    return part_bytes_of(to) == 4 ? bits_of_float(single)
                                  : half_of_whole_float(single, fraction_bits_of(to));
}

SINTER_INLINE void promote(int from, int to, char *restrict target, const char *restrict source,
                           int64_t count) {
    const int width = part_bytes_of(to), parts = to >= SINTER_C64 ? 2 : 1;
    for (int64_t i = 0; i < count; ++i) {
        store_bits(width, target + i * parts * width, promoted(from, to, source, i));
        if (parts == 2)
            store_bits(width, target + (2 * i + 1) * width, 0);
    }
}

/* Every promotion, as M(from, to). */
#define FROM_INTEGERS(M, to) \
    M(I8, to) M(U8, to) M(I16, to) M(U16, to) M(I32, to) M(U32, to) M(I64, to) M(U64, to)
#define FROM_REALS(M, to) M(F16, to) M(BF16, to) M(F32, to) M(F64, to)
// clang-format off
#define PROMOTIONS(M)                                                                        \
    FROM_INTEGERS(M, F16) FROM_INTEGERS(M, BF16) FROM_INTEGERS(M, F32) FROM_INTEGERS(M, F64) \
    FROM_INTEGERS(M, C64) FROM_INTEGERS(M, C128) FROM_REALS(M, C64)    FROM_REALS(M, C128)
// clang-format on

#define DEFINE_LOOPS(from, to)                                                            \
    static void baseline_##from##_##to(char *target, const char *source, int64_t count) { \
        promote(SINTER_##from, SINTER_##to, target, source, count);                       \
    }                                                                                     \
    static SINTER_TARGET_AVX2 void avx2_##from##_##to(char *target, const char *source,   \
                                                      int64_t count) {                    \
        promote(SINTER_##from, SINTER_##to, target, source, count);                       \
    }
PROMOTIONS(DEFINE_LOOPS)

#define LIST_LOOPS(from, to) \
    [SINTER_##from][SINTER_##to - SINTER_F16] = {baseline_##from##_##to, avx2_##from##_##to},

promoting_loop promoting_loop_for(sinter_dtype from, sinter_dtype to, sinter_simd simd) {
    static const promoting_loop loops[][SINTER_C128 - SINTER_F16 + 1][2] = {PROMOTIONS(LIST_LOOPS)};
    return loops[from][to - SINTER_F16][simd != SINTER_SIMD_BASELINE];
}
