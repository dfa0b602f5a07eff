/* The stages for an x that I32 may not hold: that of a long product, or one with a large bias. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_WIDE_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_WIDE_H

#include "device/quantized/formulas/stages.h"

__extension__ typedef __int128 int128;

/* Whether this bias can take one of the plan's sums out of I32. */
SINTER_INLINE bool bias_may_overflow(const stage_plan *plan, uint32_t bias) {
    return ((int32_t)bias < 0 ? -bias : bias) > plan->bias_room;
}

/* `total` is an I32 sum plus `bias`, wrapped. The top bit says whether it did wrap. */
SINTER_INLINE uint32_t bias_carry(uint32_t total, uint32_t bias) {
    return (total ^ bias) & (total ^ (total - bias));
}

/* What that total was before it wrapped. A sum that has wrapped itself, through a zero point
   outside its type, must give the same x on the fast path and on this one, which devices divide
   differently. */
SINTER_INLINE int64_t unwrapped(const stage_plan *plan, uint32_t total, uint32_t bias) {
    return bias_may_overflow(plan, bias) ? (int64_t)(int32_t)(total - bias) + (int32_t)bias
                                         : (int32_t)total;
}

/* The four stages that have a multiplier, before they add z and clamp. */
SINTER_INLINE int128 wide_fixed_point(int stage, int64_t x, int32_t z, int32_t multiplier,
                                      int shift) {
    int128 value = ((int128)x + (stage <= SINTER_STAGE_INTEGER_ROUNDED ? z : 0)) * multiplier;
    if (stage == SINTER_STAGE_SINGLE_ROUNDING || shift < 0)
        return (value + (INT64_C(1) << (30 + shift))) >> (31 + shift);
    if (stage == SINTER_STAGE_DOUBLE_ROUNDING)
        value = (value + (1 << 30)) >> 31;
    if (stage != SINTER_STAGE_INTEGER && shift > 0)
        value += (INT64_C(1) << (shift - 1)) - (value < 0);
    return value >> shift;
}

/* stage_result for any x. */
SINTER_INLINE uint32_t wide_result(int stage, const stage_rule *rule, int64_t x, uint32_t factor,
                                   uint32_t second, uint32_t a_scale) {
    if (stage >= SINTER_STAGE_FLOAT)
        return scaled_result(stage, rule, (float)x, factor, second, a_scale);
    if (stage == SINTER_STAGE_NONE)
        return rule->wraps ? (uint32_t)x : (uint32_t)clamp_64(x, rule->lowest, rule->highest);
    if (stage == SINTER_STAGE_DOUBLE_ROUNDING && x == (int32_t)x) /* only then does H saturate */
        return stage_result(SINTER_STAGE_DOUBLE_ROUNDING, rule, (uint32_t)x, factor, second, 0);
    const int32_t z = rule->zero_point;
    const int128 value = wide_fixed_point(stage, x, z, (int32_t)factor, (int32_t)second) +
                         (stage <= SINTER_STAGE_INTEGER_ROUNDED ? 0 : z);
    return (uint32_t)(value < rule->lowest    ? rule->lowest
                      : value > rule->highest ? rule->highest
                                              : (int32_t)value);
}

/* A raw product with its offset contribution, in 64 bits. acc may have wrapped, but the true one
   is within 127.5^2 k of row_sum col_sum / k, by Cauchy and Schwarz, which tells how often. */
SINTER_INLINE int64_t centred_sum(const stage_plan *plan, uint32_t acc, row_terms row,
                                  column_terms column) {
    const int64_t row_sum = (int32_t)row.sum, column_sum = (int32_t)column.of[TERM_SUM];
    const int64_t a_zero_point = (int32_t)(row.a_offset - plan->a_offset);
    const int64_t b_zero_point = (int32_t)column.of[TERM_B_OFFSET];
    const int64_t estimate = row_sum * column_sum / plan->depth;
    const int64_t raw = estimate + (int32_t)(acc - (uint32_t)estimate);
    return (int64_t)((uint64_t)raw - (uint64_t)(a_zero_point * column_sum) -
                     (uint64_t)b_zero_point * (uint64_t)(row_sum - a_zero_point * plan->depth));
}

/* Element n of a row, in a plan that is wide. */
SINTER_INLINE void wide_element(const stage_plan *plan, int64_t row, const row_offsets *at,
                                int64_t n) {
    const operand *sums = &plan->of[STAGE_ACC], *c = &plan->of[STAGE_C];
    const uint32_t acc = word_or(sums, at->of[STAGE_ACC] + n * sums->step, 0);
    const int64_t index = row * plan->columns + n;
    int64_t x = (int32_t)acc;
    if (plan->wide == WIDE_MIDDLE_PART || plan->wide == WIDE_LAST_PART)
        x += plan->totals[index];
    if (plan->wide == WIDE_FIRST_PART || plan->wide == WIDE_MIDDLE_PART) {
        plan->totals[index] = x;
        return;
    }
    const row_terms terms = row_load(plan, at);
    const column_terms loaded = column_load(plan, at->of[STAGE_COL_SUMS], n);
    const column_terms folded = column_fold(plan, plan->rule.stage, loaded);
    if (plan->wide == WIDE_RAW_PRODUCT)
        x = centred_sum(plan, acc, terms, loaded);
    x = (int64_t)((uint64_t)x + (uint64_t)(int64_t)(int32_t)loaded.of[TERM_CONSTANT]);
    store_bits(c->width, terms.c + n * c->step,
               wide_result(plan->rule.stage, &plan->rule, x, folded.of[TERM_FACTOR],
                           folded.of[TERM_SECOND], terms.a_scale));
}

#endif
