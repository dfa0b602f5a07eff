// What a thread does with each format: reductions/cpu/convert.c does the same.
#ifndef SINTER_REDUCTIONS_GPU_FORMATS_CUH
#define SINTER_REDUCTIONS_GPU_FORMATS_CUH

#include "reductions/gpu/primitives.cuh"

namespace sinter {

// `value` is what statements see. A narrow format also has `widen`, for the element in a word's low
// bits, and `narrow`, which fills a word with elements.
template <int FORMAT> struct Format;

#define SINTER_WIDE_FORMAT(name, T) \
    template <> struct Format<SINTER_FORMAT_0##name> { using value = T; };
SINTER_WIDE_FORMAT(I32, sinter_i32)
SINTER_WIDE_FORMAT(U32, sinter_u32)
SINTER_WIDE_FORMAT(I64, sinter_i64)
SINTER_WIDE_FORMAT(U64, sinter_u64)
SINTER_WIDE_FORMAT(F32, sinter_f32)
SINTER_WIDE_FORMAT(F64, sinter_f64)
SINTER_WIDE_FORMAT(C64, sinter_c64)
SINTER_WIDE_FORMAT(C128, sinter_c128)

template <> struct Format<SINTER_FORMAT_0F16> {
    using value = float;

    SINTER_INLINE float widen(uint32_t bits) {
        float wide;
        asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"((uint16_t)bits));
        return wide;
    }

    SINTER_INLINE uint32_t narrow(const float *values) {
        uint32_t word;
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(values[1]), "f"(values[0]));
        return word;
    }
};

template <> struct Format<SINTER_FORMAT_0BF16> {
    using value = float;

    SINTER_INLINE float widen(uint32_t bits) {
        return __uint_as_float(bits << 16);
    }

    SINTER_INLINE uint32_t narrow(const float *values) {
        uint32_t word;
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(values[1]), "f"(values[0]));
        return word;
    }
};

// Rounding gives 0 for NaN, and packing saturates. Each packing shifts in the word before it.
#define SINTER_BYTE_FORMAT(name, Integer, suffix)                                          \
    template <> struct Format<SINTER_FORMAT_0##name> {                                     \
        using value = float;                                                               \
        SINTER_INLINE float widen(uint32_t bits) {                                         \
            return (float)(Integer)bits;                                                   \
        }                                                                                  \
        SINTER_INLINE uint32_t narrow(const float *values) {                               \
            uint32_t word = 0;                                                             \
            for (int e = 2; e >= 0; e -= 2)                                                \
                asm("cvt.pack.sat." suffix ".s32.b32 %0, %1, %2, %0;"                      \
                    : "+r"(word)                                                           \
                    : "r"(__float2int_rn(values[e + 1])), "r"(__float2int_rn(values[e]))); \
            return word;                                                                   \
        }                                                                                  \
    };
SINTER_BYTE_FORMAT(I8, int8_t, "s8")
SINTER_BYTE_FORMAT(U8, uint8_t, "u8")

#define SINTER_SHORT_FORMAT(name, Integer, suffix)                                 \
    template <> struct Format<SINTER_FORMAT_0##name> {                             \
        using value = float;                                                       \
        SINTER_INLINE float widen(uint32_t bits) {                                 \
            return (float)(Integer)bits;                                           \
        }                                                                          \
        SINTER_INLINE uint32_t narrow(const float *values) {                       \
            uint32_t word;                                                         \
            asm("cvt.pack.sat." suffix ".s32 %0, %1, %2;"                          \
                : "=r"(word)                                                       \
                : "r"(__float2int_rn(values[1])), "r"(__float2int_rn(values[0]))); \
            return word;                                                           \
        }                                                                          \
    };
SINTER_SHORT_FORMAT(I16, int16_t, "s16")
SINTER_SHORT_FORMAT(U16, uint16_t, "u16")

} // namespace sinter

#endif
