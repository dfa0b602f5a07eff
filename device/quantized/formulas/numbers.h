/* Elements as 32-bit words, for both back ends. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_NUMBERS_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_NUMBERS_H

#include "device/common/formulas/formats.h"
#include "device/quantized/formulas/plan.h"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

SINTER_INLINE float float_of_word(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

SINTER_INLINE uint32_t word_of_float(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

/* `word` holds an element in its low bits. */
SINTER_INLINE int32_t integer_of(int dtype, uint32_t word) {
    return dtype == SINTER_I8 ? (int8_t)word : dtype == SINTER_I16 ? (int16_t)word : (int32_t)word;
}

SINTER_INLINE float real_of(int dtype, uint32_t word) {
    if (dtype != SINTER_F16)
        return float_of_word(dtype == SINTER_BF16 ? word << 16 : word);
#ifdef __CUDACC__
    return __half2float(__ushort_as_half((unsigned short)word));
#else
    return (float)half_to_double(word, F16_FRACTION_BITS);
#endif
}

/* Rounds to nearest even. Devices differ in the NaNs that they make, so all become one. */
SINTER_INLINE uint32_t word_of_real(int dtype, float value) {
    if (dtype == SINTER_F32)
        return value != value ? (uint32_t)nan_bits(4, F32_FRACTION_BITS) : word_of_float(value);
    const int fraction_bits = dtype == SINTER_F16 ? F16_FRACTION_BITS : BF16_FRACTION_BITS;
#ifdef __CUDACC__
    return value != value        ? (uint32_t)nan_bits(2, fraction_bits)
           : dtype == SINTER_F16 ? __half_as_ushort(__float2half_rn(value))
                                 : __bfloat16_as_ushort(__float2bfloat16_rn(value));
#else
    return (uint32_t)rounded_bits(value, fraction_bits);
#endif
}

/* An element of an operand that may be missing. */
SINTER_INLINE uint32_t word_or(const operand *from, int64_t offset, uint32_t otherwise) {
    return from->data ? *(const any_32_bits *)(from->data + offset) : otherwise;
}

SINTER_INLINE uint32_t integer_or(const operand *from, int64_t offset, uint32_t otherwise) {
    if (!from->data)
        return otherwise;
    const char *at = from->data + offset;
    if (from->dtype == SINTER_I32)
        return *(const any_32_bits *)at;
    if (from->dtype == SINTER_I16)
        return (uint32_t)(int16_t)load_bits(2, at, 0);
    return from->dtype == SINTER_U8 ? (uint32_t)load_bits(1, at, 0) : (uint32_t)(int8_t)*at;
}

SINTER_INLINE int32_t clamp_32(int32_t value, int32_t lowest, int32_t highest) {
    value = value > lowest ? value : lowest;
    return value < highest ? value : highest;
}

SINTER_INLINE int32_t clamp_64(int64_t value, int32_t lowest, int32_t highest) {
    value = value > lowest ? value : lowest;
    return (int32_t)(value < highest ? value : highest);
}

/* NaN gives `min`. */
SINTER_INLINE float at_least(float value, float min) {
#ifdef __CUDACC__
    return fmaxf(value, min);
#else
    return value > min ? value : min;
#endif
}

/* To nearest even, for a value within 2^22: the sum has no bits left for a fraction. A larger value
   gives a larger integer. */
SINTER_INLINE int32_t nearest_small_integer(float value) {
    const float lever = 0x1.8p23F;
    return (int32_t)(word_of_float(value + lever) - word_of_float(lever));
}

#endif
