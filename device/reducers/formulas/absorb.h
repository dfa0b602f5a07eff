/* Takes a run of adjacent elements into a partial result. A GPU thread's run is one pack, in
   registers. On the CPU the loops vectorize, along a long run or across many short ones. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_ABSORB_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_ABSORB_H

#include "device/reducers/formulas/partial.h"

enum { REDUCER_MAX_RUN = 1 << 16 }; /* 16-bit elements that a 32-bit sum has room for */

#ifdef __CUDACC__
#define REDUCER_RUN_LOOP SINTER_UNROLL
#else
#define REDUCER_RUN_LOOP
#endif

#define WORD uint32_t
#define FOR_WORD(name) narrow_##name
#include "device/reducers/formulas/absorb_words.h"
#undef WORD
#undef FOR_WORD

#define WORD uint64_t
#define FOR_WORD(name) wide_##name
#include "device/reducers/formulas/absorb_words.h"
#undef WORD
#undef FOR_WORD

/* Element i as a partial result, for the folds that take one element at a time. */
SINTER_INLINE reducer_partial reducer_term(const reducer_method *method, const void *elements,
                                           int i) {
    const reducer_fold fold = method->variant.fold;
    const int width = method->variant.width, fraction_bits = method->fraction_bits;
    const uint64_t no_error = bits_of_double(-0.0); /* see sinter_add_value */
    reducer_partial term = {{0, no_error, 0, no_error}};
    if (fold == FOLD_INTEGER_PRODUCT) {
        term.word[0] = (load_bits(width, elements, i) ^ method->sign) - method->sign;
    } else if (fold == FOLD_REAL_SUM || fold == FOLD_PLAIN_PRODUCT) {
        term.word[0] = bits_of_double(load_real(width, fraction_bits, elements, i));
    } else {
        term.word[0] = bits_of_double(load_real(width / 2, fraction_bits, elements, 2 * i));
        term.word[fold == FOLD_COMPLEX_SUM ? 2 : 1] =
            bits_of_double(load_real(width / 2, fraction_bits, elements, 2 * i + 1));
    }
    return term;
}

SINTER_INLINE void absorb_extreme(const reducer_method *method, uint64_t flip, uint64_t *best,
                                  const void *elements, int count, int64_t index) {
    if (method->variant.width <= 4)
        narrow_extreme(method, flip, best, elements, count, index);
    else
        wide_extreme(method, flip, best, elements, count, index);
}

/* Scales less often than merging each element would, which changes no digit. */
SINTER_INLINE void absorb_real_factors(const reducer_method *method, uint64_t *product,
                                       const void *elements, int count) {
    const int width = method->variant.width;
    double value = double_of_bits(product[0]), exponent = double_of_bits(product[1]);
    SINTER_UNROLL
    for (int i = 0; i < count; ++i) {
        const double factor = load_real(width, method->fraction_bits, elements, i);
        if (i % FACTORS_BETWEEN_SCALINGS == 0)
            value = real_scaled(value, &exponent);
        value *= width == 8 ? real_scaled(factor, &exponent) : factor;
    }
    product[0] = bits_of_double(value);
    product[1] = bits_of_double(exponent);
}

/* `index` is the first element's, and is past those of all that `partial` holds. */
SINTER_INLINE reducer_partial reducer_absorb(const reducer_method *method, reducer_partial partial,
                                             const void *elements, int count, int64_t index) {
    const reducer_fold fold = method->variant.fold;
    const int width = method->variant.width;
    reducer_partial run = reducer_identity(fold);
    switch (fold) {
    case FOLD_INTEGER_SUM:
        run.word[0] =
            width <= 2 ? narrow_sum(method, elements, count) : wide_sum(method, elements, count);
        return reducer_merge(fold, partial, run);
    case FOLD_BITS:
        run.word[0] =
            width <= 4 ? narrow_bits(method, elements, count) : wide_bits(method, elements, count);
        return reducer_merge(fold, partial, run);
    case FOLD_SEARCH:
        run.word[0] = width <= 4 ? narrow_search(method, elements, count, index)
                                 : wide_search(method, elements, count, index);
        return reducer_merge(fold, partial, run);
    case FOLD_EXTREME:
        absorb_extreme(method, method->flip, partial.word, elements, count, index);
        return partial;
    case FOLD_BOTH_EXTREMES:
        absorb_extreme(method, UINT64_MAX, partial.word, elements, count, index);
        absorb_extreme(method, 0, partial.word + 2, elements, count, index);
        return partial;
    case FOLD_REAL_PRODUCT:
        absorb_real_factors(method, partial.word, elements, count);
        return partial;
    case FOLD_COMPLEX_PRODUCT:
        REDUCER_RUN_LOOP
        for (int i = 0; i < count; ++i) {
            run = reducer_term(method, elements, i);
            merge_complex_products(partial.word, run.word, width == 16);
        }
        return partial;
    default:
        REDUCER_RUN_LOOP
        for (int i = 0; i < count; ++i)
            partial = reducer_merge(fold, partial, reducer_term(method, elements, i));
        return partial;
    }
}

#endif
