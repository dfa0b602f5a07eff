/* The offset contribution and the output stages, written once for every kernel and the CPU.

   x = acc + bias[n] + a_offset[m] col_sums[n] + b_offset[n] (row_sums[m] + k a_offset[m])

   splits into terms of a column and terms of a row. Each set is first loaded and then folded, so
   that a kernel can do other work while the loads are under way. Unsigned words wrap, and
   wide.h takes over wherever x may not fit in one. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_STAGES_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_STAGES_H

#include "device/quantized/formulas/numbers.h"

#define EACH_STAGE(M)               \
    M(SINTER_STAGE_NONE)            \
    M(SINTER_STAGE_INTEGER)         \
    M(SINTER_STAGE_INTEGER_ROUNDED) \
    M(SINTER_STAGE_DOUBLE_ROUNDING) \
    M(SINTER_STAGE_SINGLE_ROUNDING) \
    M(SINTER_STAGE_FLOAT)           \
    M(SINTER_STAGE_DEQUANTIZE)

enum { STAGES = SINTER_STAGE_DEQUANTIZE + 1, LEAST_SHIFT = -30, MOST_SHIFT = 31 };

enum { TERM_CONSTANT, TERM_SUM, TERM_B_OFFSET, TERM_FACTOR, TERM_SECOND, COLUMN_TERMS };

typedef struct column_terms {
    uint32_t of[COLUMN_TERMS];
} column_terms;

typedef struct row_terms {
    char *c;
    uint32_t a_offset, sum, a_scale;
} row_terms;

SINTER_INLINE uint32_t bias_load(const stage_plan *plan, int64_t n) {
    return word_or(&plan->of[STAGE_BIAS], n * plan->of[STAGE_BIAS].step, 0);
}

/* `batch` is where the batch's column sums begin. */
SINTER_INLINE column_terms column_load(const stage_plan *plan, int64_t batch, int64_t n) {
    const operand *of = plan->of, *seconds = &of[STAGE_SECONDS];
    const column_terms loaded = {{
        bias_load(plan, n),
        word_or(&of[STAGE_COL_SUMS], batch + n * of[STAGE_COL_SUMS].step, 0),
        integer_or(&of[STAGE_B_ZERO_POINTS], n * of[STAGE_B_ZERO_POINTS].step, -plan->b_offset),
        word_or(&of[STAGE_FACTORS], n * of[STAGE_FACTORS].step, plan->factor),
        seconds->width == 2 ? *(const any_16_bits *)(seconds->data + n * seconds->step)
                            : word_or(seconds, n * seconds->step, plan->second),
    }};
    return loaded;
}

/* A single a_offset goes into the constant, so that the usual product adds one term to a sum. */
SINTER_INLINE column_terms column_fold(const stage_plan *plan, int stage, column_terms terms) {
    uint32_t *of = terms.of;
    of[TERM_B_OFFSET] = -of[TERM_B_OFFSET];
    of[TERM_CONSTANT] += plan->a_offset * (of[TERM_SUM] + plan->depth * of[TERM_B_OFFSET]);
    of[TERM_SECOND] =
        stage == SINTER_STAGE_DEQUANTIZE
            ? word_of_float(real_of(plan->of[STAGE_SECONDS].dtype, of[TERM_SECOND]))
            : (uint32_t)clamp_32((int32_t)of[TERM_SECOND],
                                 stage <= SINTER_STAGE_INTEGER_ROUNDED ? 0 : LEAST_SHIFT,
                                 MOST_SHIFT);
    return terms;
}

SINTER_INLINE row_terms row_load(const stage_plan *plan, const row_offsets *at) {
    const operand *of = plan->of;
    const row_terms loaded = {of[STAGE_C].data + at->of[STAGE_C],
                              integer_or(&of[STAGE_A_ZERO_POINTS], at->of[STAGE_A_ZERO_POINTS], 0),
                              word_or(&of[STAGE_ROW_SUMS], at->of[STAGE_ROW_SUMS], 0),
                              word_or(&of[STAGE_A_SCALES], at->of[STAGE_A_SCALES], plan->a_scale)};
    return loaded;
}

SINTER_INLINE row_terms row_fold(const stage_plan *plan, row_terms terms) {
    terms.a_offset = -terms.a_offset;
    terms.sum += plan->depth * terms.a_offset;
    return terms;
}

/* 0 unless the plan varies by row. */
SINTER_INLINE uint32_t row_contribution(row_terms row, uint32_t column_sum, uint32_t b_offset) {
    return row.a_offset * column_sum + b_offset * row.sum;
}

SINTER_INLINE int64_t integer_scaled(int32_t x, int32_t z, int32_t multiplier, int shift,
                                     bool rounds) {
    int64_t product = (int64_t)((uint64_t)((int64_t)x + z) * (uint64_t)(int64_t)multiplier);
    if (product == INT64_MIN) /* it was 2^63, which saturates at any shift */
        product = INT64_MAX / 2;
    const int64_t half = (int64_t)(UINT32_C(1) << shift >> 1);
    return (rounds ? product + half - (product < 0 && shift > 0) : product) >> shift;
}

SINTER_INLINE int32_t rounded_twice(int32_t x, int32_t multiplier, int shift) {
    const int left = shift < 0 ? -shift : 0, right = shift < 0 ? 0 : shift;
    const int32_t most = INT32_MAX >> left;
    const int32_t raised =
        x > most ? INT32_MAX : (int32_t)((uint32_t)(x > ~most ? x : ~most) << left);
    int32_t high = (int32_t)(((int64_t)raised * multiplier + (1 << 30)) >> 31);
    if (high == INT32_MIN) /* it was 2^31: no product is that low */
        high = INT32_MAX;
    const int32_t mask = (int32_t)((UINT32_C(1) << right) - 1);
    return (high >> right) + ((high & mask) > (mask >> 1) + (high < 0));
}

SINTER_INLINE float dequantized(float x, uint32_t factor, uint32_t second, uint32_t a_scale) {
    return x * float_of_word(a_scale) * float_of_word(factor) + float_of_word(second);
}

/* DEQUANTIZE's clamp, which keeps NaN. */
SINTER_INLINE float within_bounds(const stage_rule *rule, float value) {
    return value < rule->min ? rule->min : value > rule->max ? rule->max : value;
}

SINTER_INLINE bool has_bounds(const stage_rule *rule) {
    return rule->min > -INFINITY || rule->max < INFINITY;
}

/* FLOAT and DEQUANTIZE. */
SINTER_INLINE uint32_t scaled_result(int stage, const stage_rule *rule, float x, uint32_t factor,
                                     uint32_t second, uint32_t a_scale) {
    if (stage == SINTER_STAGE_FLOAT) {
        const float value = x * (float_of_word(a_scale) * float_of_word(factor));
        const int32_t rounded =
            nearest_small_integer(at_least(value, rule->min)) + rule->zero_point;
        return (uint32_t)(rounded < rule->highest ? rounded : rule->highest);
    }
    return word_of_real(rule->dtype, within_bounds(rule, dequantized(x, factor, second, a_scale)));
}

/* The bits of an element of c, in the low end of a word. `stage` should be a constant. */
SINTER_INLINE uint32_t stage_result(int stage, const stage_rule *rule, uint32_t sum,
                                    uint32_t factor, uint32_t second, uint32_t a_scale) {
    const int32_t x = (int32_t)sum, z = rule->zero_point, multiplier = (int32_t)factor;
    const int32_t lowest = rule->lowest, highest = rule->highest, shift = (int32_t)second;
    switch (stage) {
    case SINTER_STAGE_NONE:
        return (uint32_t)clamp_32(x, lowest, highest);
    case SINTER_STAGE_INTEGER:
    case SINTER_STAGE_INTEGER_ROUNDED:
        return (uint32_t)clamp_64(
            integer_scaled(x, z, multiplier, shift, stage == SINTER_STAGE_INTEGER_ROUNDED), lowest,
            highest);
    case SINTER_STAGE_DOUBLE_ROUNDING:
        return (uint32_t)(clamp_32(rounded_twice(x, multiplier, shift), lowest - z, highest - z) +
                          z);
    case SINTER_STAGE_SINGLE_ROUNDING: {
        const int64_t product = (int64_t)x * multiplier + (INT64_C(1) << (30 + shift));
        return (uint32_t)(clamp_64(product >> (31 + shift), lowest - z, highest - z) + z);
    }
    default:
        return scaled_result(stage, rule, (float)x, factor, second, a_scale);
    }
}

#endif
