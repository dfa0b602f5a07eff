/* The formulas of sinter/quantize.h, for both back ends. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_QUANTIZATION_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_QUANTIZATION_H

#include "device/quantized/formulas/numbers.h"

#include <float.h>

typedef struct quantization {
    float scale;
    int32_t zero_point;
} quantization;

FOLDING_INLINE quantization quantization_at(const quantize_plan *plan, const row_offsets *row,
                                            int64_t column) {
    const operand *scales = &plan->of[QUANTIZE_SCALES], *zeros = &plan->of[QUANTIZE_ZERO_POINTS];
    const quantization found = {
        float_of_word(word_or(scales, row->of[QUANTIZE_SCALES] + column * scales->step,
                              word_of_float(plan->scale))),
        (int32_t)integer_or(zeros, row->of[QUANTIZE_ZERO_POINTS] + column * zeros->step,
                            (uint32_t)plan->zero_point)};
    return found;
}

FOLDING_INLINE int32_t quantized(float x, quantization by, int32_t lowest, int32_t highest) {
    const float ratio = x / by.scale, beyond_any_zero_point = 0x1p33F;
    const float bounded = ratio != ratio                  ? 0
                          : ratio > beyond_any_zero_point ? beyond_any_zero_point
                                                          : at_least(ratio, -beyond_any_zero_point);
    return clamp_64((int64_t)llrintf(bounded) + by.zero_point, lowest, highest);
}

FOLDING_INLINE float dequantized(int32_t q, quantization by) {
    return (float)((int64_t)q - by.zero_point) * by.scale;
}

/* How far a row's finite elements reach below and above 0. */
typedef struct row_range {
    float below, above;
} row_range;

FOLDING_INLINE row_range range_with(row_range range, float x) {
    range.below = -x > range.below && x >= -FLT_MAX ? -x : range.below;
    range.above = x > range.above && x <= FLT_MAX ? x : range.above;
    return range;
}

FOLDING_INLINE quantization quantization_for(const quantize_plan *plan, row_range range) {
    const bool has_zero_point = plan->of[QUANTIZE_ZERO_POINTS].data != NULL;
    const float span = range.above + range.below;
    const float scale = !has_zero_point
                            ? (range.above > range.below ? range.above : range.below) / 127
                        : span > FLT_MAX ? range.above / 255 + range.below / 255
                                         : span / 255;
    quantization found = {scale > 0 ? scale : 1, has_zero_point ? plan->lowest : 0};
    if (has_zero_point)
        found.zero_point = quantized(range.below, found, plan->lowest, plan->highest);
    return found;
}

FOLDING_INLINE void quantization_store(const quantize_plan *plan, const row_offsets *row,
                                       quantization found) {
    const operand *zeros = &plan->of[QUANTIZE_ZERO_POINTS];
    store_bits(4, plan->of[QUANTIZE_SCALES].data + row->of[QUANTIZE_SCALES],
               word_of_float(found.scale));
    if (zeros->data)
        store_bits(zeros->width, zeros->data + row->of[QUANTIZE_ZERO_POINTS],
                   (uint32_t)found.zero_point);
}

#endif
