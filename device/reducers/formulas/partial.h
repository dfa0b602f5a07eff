/* The result of reducing some of the elements, and how two such results merge. Merging an identity
   changes no result, so a back end may skip it or not. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_PARTIAL_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_PARTIAL_H

#include "device/reducers/formulas/products.h"

enum { REDUCER_WORDS = 4 };

/* reducer_fold says what the words mean. */
typedef struct reducer_partial {
    uint64_t word[REDUCER_WORDS];
} reducer_partial;

/* The place of no element, which loses every tie. */
#define REDUCER_NOWHERE ((uint64_t)INT64_MAX - 1)

SINTER_INLINE reducer_partial reducer_identity(reducer_fold fold) {
    reducer_partial none = {{0, 0, 0, 0}};
    if (fold == FOLD_PLAIN_PRODUCT || fold == FOLD_REAL_PRODUCT || fold == FOLD_COMPLEX_PRODUCT)
        none.word[0] = bits_of_double(1);
    else if (fold == FOLD_INTEGER_PRODUCT)
        none.word[0] = 1;
    else if (fold == FOLD_EXTREME || fold == FOLD_BOTH_EXTREMES)
        none.word[1] = none.word[3] = REDUCER_NOWHERE;
    return none;
}

SINTER_INLINE sinter_pair pair_in(const uint64_t *words) {
    const sinter_pair pair = {double_of_bits(words[0]), double_of_bits(words[1])};
    return pair;
}

SINTER_INLINE void merge_sums(uint64_t *a, const uint64_t *b) {
    const sinter_pair sum = sinter_merge(SINTER_SUM, pair_in(a), pair_in(b));
    a[0] = bits_of_double(sum.hi);
    a[1] = bits_of_double(sum.lo);
}

SINTER_INLINE void merge_extremes(uint64_t *a, const uint64_t *b) {
    const bool b_wins = (b[0] > a[0]) | ((b[0] == a[0]) & (b[1] < a[1]));
    a[0] = b_wins ? b[0] : a[0];
    a[1] = b_wins ? b[1] : a[1];
}

SINTER_INLINE reducer_partial reducer_merge(reducer_fold fold, reducer_partial a,
                                            reducer_partial b) {
    switch (fold) {
    case FOLD_REAL_SUM:
    case FOLD_COMPLEX_SUM:
        merge_sums(a.word, b.word);
        if (fold == FOLD_COMPLEX_SUM)
            merge_sums(a.word + 2, b.word + 2);
        break;
    case FOLD_PLAIN_PRODUCT:
        a.word[0] = bits_of_double(double_of_bits(a.word[0]) * double_of_bits(b.word[0]));
        break;
    case FOLD_REAL_PRODUCT:
        merge_real_products(a.word, b.word);
        break;
    case FOLD_COMPLEX_PRODUCT:
        merge_complex_products(a.word, b.word, true);
        break;
    case FOLD_INTEGER_SUM:
        a.word[0] += b.word[0];
        break;
    case FOLD_INTEGER_PRODUCT:
        a.word[0] *= b.word[0];
        break;
    case FOLD_BITS:
        a.word[0] |= b.word[0];
        break;
    case FOLD_SEARCH:
        a.word[0] = b.word[0] > a.word[0] ? b.word[0] : a.word[0];
        break;
    case FOLD_EXTREME:
    case FOLD_BOTH_EXTREMES:
        merge_extremes(a.word, b.word);
        if (fold == FOLD_BOTH_EXTREMES)
            merge_extremes(a.word + 2, b.word + 2);
        break;
    }
    return a;
}

#endif
