/* The formulas of sinter/quantize.h, for both back ends. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_QUANTIZATION_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_QUANTIZATION_H

#include "device/quantized/formulas/numbers.h"

typedef struct quantization {
    float scale;
    int32_t zero_point;
} quantization;

SINTER_INLINE quantization quantization_at(const quantize_plan *plan, const row_offsets *row,
                                           int64_t column) {
    const operand *scales = &plan->of[QUANTIZE_SCALES], *zeros = &plan->of[QUANTIZE_ZERO_POINTS];
    const quantization found = {
        float_of_word(word_or(scales, row->of[QUANTIZE_SCALES] + column * scales->step,
                              word_of_float(plan->scale))),
        (int32_t)integer_or(zeros, row->of[QUANTIZE_ZERO_POINTS] + column * zeros->step,
                            (uint32_t)plan->zero_point)};
    return found;
}

SINTER_INLINE int32_t quantized(float x, quantization by, int32_t lowest, int32_t highest) {
    const float ratio = x / by.scale, beyond_any_zero_point = 0x1p33F;
    const float bounded = ratio != ratio                  ? 0
                          : ratio > beyond_any_zero_point ? beyond_any_zero_point
                                                          : at_least(ratio, -beyond_any_zero_point);
    return clamp_64((int64_t)llrintf(bounded) + by.zero_point, lowest, highest);
}

SINTER_INLINE float dequantized(int32_t q, quantization by) {
    return (float)((int64_t)q - by.zero_point) * by.scale;
}

#endif
