/* Mends the early sums that overflow, for both back ends.

   After an input's own sum, ROLE_SHRINK_SUMS adds each one that is not finite again, with its terms
   divided by a power of two. It leaves that smaller sum in place, and marks it. The contraction
   then runs as ever, and so gets too little from the marked sums. ROLE_ADD_EXCESS adds the rest.
   Sums that are in range keep their bits, and if all are, the last step only reads one flag. */
#ifndef SINTER_DEVICE_CONTRACT_FORMULAS_OVERFLOW_H
#define SINTER_DEVICE_CONTRACT_FORMULAS_OVERFLOW_H

#include "device/contract/formulas/plan.h"

SINTER_INLINE bool plan_is_single(const contract_plan *plan) {
    return plan->type == CONTRACT_F32 || plan->type == CONTRACT_C64;
}

SINTER_INLINE sinter_c128 element_load(const contract_plan *plan, int tensor, const char *element) {
    const bool is_complex = plan->stored_types[tensor] >= CONTRACT_C64;
    if (plan_is_single(plan))
        return sinter_c128_make(((const float *)element)[0],
                                is_complex ? ((const float *)element)[1] : 0);
    return sinter_c128_make(((const double *)element)[0],
                            is_complex ? ((const double *)element)[1] : 0);
}

SINTER_INLINE void element_store(const contract_plan *plan, char *element, sinter_c128 value) {
    for (int part = 0; part <= (plan->type >= CONTRACT_C64); ++part) {
        if (plan_is_single(plan))
            ((float *)element)[part] = (float)(part ? value.im : value.re);
        else
            ((double *)element)[part] = part ? value.im : value.re;
    }
}

SINTER_INLINE bool element_holds(const contract_plan *plan, sinter_c128 value) {
    const double largest = plan_is_single(plan) ? 0x1.fffffep127 : 0x1.fffffffffffffp1023;
    return fabs(value.re) <= largest && fabs(value.im) <= largest;
}

SINTER_INLINE sinter_c128 element_product(const contract_plan *plan, sinter_c128 a, sinter_c128 b) {
    return scalar_step(plan->type >= CONTRACT_C64, false, a, b);
}

SINTER_INLINE sinter_c128 times_real(sinter_c128 value, double factor) {
    return sinter_c128_make(value.re * factor, value.im * factor);
}

/* Early sums are dense, in the order of their plan's rows. */
SINTER_INLINE char *early_sum_at(const contract_plan *plan, int64_t index) {
    return plan->data[TENSOR_C] + index * element_bytes_of(plan->type);
}

/* Clears the sum's mark, and says whether it must be added again. */
SINTER_INLINE bool early_sum_check(const contract_plan *plan, int64_t index) {
    plan->overflow.marks[TENSOR_A][index] = 0;
    return !element_holds(plan, element_load(plan, TENSOR_C, early_sum_at(plan, index)));
}

/* Terms `first`, first + step, ... of the smaller sum. NaN ends it, so NaN in the data is cheap. */
SINTER_INLINE sinter_c128 shrunk_terms(const contract_plan *plan, int64_t index, int first,
                                       int step) {
    const char *row = plan->data[TENSOR_A] + plan_locate(plan, GROUP_M, index).of[TENSOR_A];
    const double scale = 1 / plan->overflow.weights[TENSOR_A];
    sinter_c128 sum = {0, 0};
    for (int64_t k = first; k < plan->groups[GROUP_K].count && sum.re == sum.re; k += step)
        sum = sinter_c128_add(
            sum, times_real(
                     element_load(plan, TENSOR_A, row + plan_locate(plan, GROUP_K, k).of[TENSOR_A]),
                     scale));
    return sum;
}

/* No mark is needed if the sum only passed through the overflow, or its terms are not finite. */
SINTER_INLINE void early_sum_replace(const contract_plan *plan, int64_t index, sinter_c128 shrunk) {
    const sinter_c128 whole = times_real(shrunk, plan->overflow.weights[TENSOR_A]);
    const bool is_marked = element_holds(plan, shrunk) && !element_holds(plan, whole);
    element_store(plan, early_sum_at(plan, index), is_marked ? shrunk : whole);
    if (is_marked) {
        plan->overflow.marks[TENSOR_A][index] = 1;
        *plan->overflow.any_marked = 1;
    }
}

SINTER_INLINE tensor_offsets output_locate(const contract_plan *plan, int64_t index) {
    tensor_offsets at = {{0, 0, 0}};
    SINTER_NO_UNROLL
    for (int group = 0; group < GROUPS; ++group) {
        const int64_t count = group == GROUP_K ? 1 : plan->groups[group].count;
        const tensor_offsets own = plan_locate(plan, group, index % count);
        index /= count;
        SINTER_UNROLL
        for (int t = 0; t < TENSORS; ++t)
            at.of[t] += own.of[t];
    }
    return at;
}

/* What an input's element must be multiplied by. */
SINTER_INLINE double weight_at(const contract_plan *plan, int input, int64_t offset) {
    const uint8_t *marks = plan->overflow.marks[input];
    const int size = element_bytes_of(plan->stored_types[input]);
    return marks && marks[offset / size] ? plan->overflow.weights[input] : 1;
}

SINTER_INLINE sinter_c128 factor_at(const contract_plan *plan, int input, int64_t offset) {
    const sinter_c128 value = element_load(plan, input, plan->data[input] + offset);
    return plan->conjugates[input] ? sinter_c128_conjugate(value) : value;
}

/* Terms `first`, first + step, ... of what an element of c lacks. */
SINTER_INLINE sinter_c128 excess_terms(const contract_plan *plan, tensor_offsets output, int first,
                                       int step) {
    sinter_c128 sum = {0, 0};
    for (int64_t k = first; k < plan->groups[GROUP_K].count; k += step) {
        const tensor_offsets at = plan_locate(plan, GROUP_K, k);
        const int64_t a = output.of[TENSOR_A] + at.of[TENSOR_A];
        const int64_t b = output.of[TENSOR_B] + at.of[TENSOR_B];
        const double weight = weight_at(plan, TENSOR_A, a) * weight_at(plan, TENSOR_B, b);
        if (weight > 1)
            sum =
                sinter_c128_add(sum, times_real(element_product(plan, factor_at(plan, TENSOR_A, a),
                                                                factor_at(plan, TENSOR_B, b)),
                                                weight - 1));
    }
    return sum;
}

SINTER_INLINE void excess_add(const contract_plan *plan, tensor_offsets output,
                              sinter_c128 excess) {
    char *c = plan->data[TENSOR_C] + output.of[TENSOR_C];
    if (excess.re != 0 || excess.im != 0)
        element_store(
            plan, c,
            sinter_c128_add(element_load(plan, TENSOR_C, c),
                            element_product(plan, scalar_evaluate(&plan->alpha, true), excess)));
}

#endif
