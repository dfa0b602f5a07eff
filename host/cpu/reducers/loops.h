/* Each variant's inner loops on the CPU. */
#ifndef HOST_CPU_REDUCERS_LOOPS_H
#define HOST_CPU_REDUCERS_LOOPS_H

#include "device/reducers/formulas/partial.h"

enum { BANK_SIZE = 2 * ORDER_LANES }; /* a bank and its elements fit in L1 */

/* Many partial results, laid out for SIMD. */
typedef struct partial_bank {
    _Alignas(64) uint64_t word[REDUCER_WORDS][BANK_SIZE];
} partial_bank;

SINTER_INLINE reducer_partial bank_get(reducer_fold fold, const partial_bank *bank, int i) {
    reducer_partial partial = {{0, 0, 0, 0}};
    const int words = FOLD_WORDS(fold);
    SINTER_UNROLL
    for (int w = 0; w < words; ++w)
        partial.word[w] = bank->word[w][i];
    return partial;
}

SINTER_INLINE void bank_put(reducer_fold fold, partial_bank *bank, int i, reducer_partial partial) {
    const int words = FOLD_WORDS(fold);
    SINTER_UNROLL
    for (int w = 0; w < words; ++w)
        bank->word[w][i] = partial.word[w];
}

typedef struct reducer_loops {
    /* reducer_absorb. */
    void (*take_run)(const reducer_method *method, reducer_partial *partial, const void *elements,
                     int count, int64_t index);
    /* Each of the first `count` partial results takes one element, and all have one index. */
    void (*take_one_each)(const reducer_method *method, partial_bank *bank, const void *elements,
                          int count, int64_t index);
    /* Each takes one pack. Only for the folds that have an order. */
    void (*take_pack_each)(const reducer_method *method, partial_bank *bank, const void *elements,
                           int count);
    /* For i below `count`, to[to_first + i] takes from[from_first + i]. The ranges are apart. */
    void (*merge)(partial_bank *to, int to_first, const partial_bank *from, int from_first,
                  int count);
} reducer_loops;

reducer_loops reducer_loops_for(reducer_variant variant, sinter_simd simd);

#endif
