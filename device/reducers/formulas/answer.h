/* From the partial result of all the elements to the bits that the caller gets. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_ANSWER_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_ANSWER_H

#include "device/reducers/formulas/partial.h"

/* A word for each number: a result, a result's real and imaginary parts, or for each extreme its
   value and its index. */
typedef struct reducer_answer {
    uint64_t word[REDUCER_WORDS];
} reducer_answer;

/* The words that an answer uses. A sum's errors and a product's exponent are gone by then. */
#define FOLD_ANSWER_WORDS(fold) \
    (FOLD_IS_ORDERED(fold) ? (FOLD_WORDS(fold) + 1) / 2 : FOLD_WORDS(fold))

/* Turns a key and a place back into an element and an index. */
SINTER_INLINE void answer_extreme(const reducer_method *method, uint64_t flip, const uint64_t *best,
                                  uint64_t *answer) {
    const int width = method->variant.width;
    const uint64_t ones = all_ones(width), sign = ones ^ ones >> 1, key = (best[0] ^ flip) & ones;
    const uint64_t number = key >= sign ? (key - sign) | (best[1] & 1 ? sign : 0) : 2 * sign - key;
    answer[0] = !method->variant.is_float ? key ^ method->sign
                : best[0] == ones         ? nan_bits(width, method->fraction_bits)
                                          : number;
    answer[1] = best[1] / 2;
}

SINTER_INLINE reducer_answer reducer_finish(const reducer_method *method, reducer_partial total) {
    const reducer_fold fold = method->variant.fold;
    const int fraction_bits = method->result_fraction_bits;
    const uint64_t first = total.word[0];
    reducer_answer answer = {{first, 0, 0, 0}};
    switch (fold) {
    case FOLD_REAL_SUM:
    case FOLD_COMPLEX_SUM:
        answer.word[0] = rounded_bits(sinter_rounded(pair_in(total.word)), fraction_bits);
        if (fold == FOLD_COMPLEX_SUM)
            answer.word[1] = rounded_bits(sinter_rounded(pair_in(total.word + 2)), fraction_bits);
        break;
    case FOLD_REAL_PRODUCT:
    case FOLD_COMPLEX_PRODUCT: {
        const double exponent = double_of_bits(total.word[FOLD_WORDS(fold) - 1]);
        answer.word[0] =
            rounded_bits(product_value(double_of_bits(first), exponent), fraction_bits);
        if (fold == FOLD_COMPLEX_PRODUCT)
            answer.word[1] =
                rounded_bits(product_value(double_of_bits(total.word[1]), exponent), fraction_bits);
        break;
    }
    case FOLD_PLAIN_PRODUCT:
    case FOLD_INTEGER_SUM:
    case FOLD_INTEGER_PRODUCT:
        break;
    case FOLD_BITS:
        answer.word[0] = first ^ method->flip;
        break;
    case FOLD_SEARCH:
        answer.word[0] = method->is_logical ? (uint64_t)((first != 0) != method->seeks_zero)
                                            : (first ? first ^ method->flip : 0) - 1;
        break;
    case FOLD_EXTREME:
        answer_extreme(method, method->flip, total.word, answer.word);
        break;
    case FOLD_BOTH_EXTREMES:
        answer_extreme(method, UINT64_MAX, total.word, answer.word);
        answer_extreme(method, 0, total.word + 2, answer.word + 2);
        break;
    }
    return answer;
}

#endif
