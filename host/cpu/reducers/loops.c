#include "host/cpu/reducers/loops.h"

#include "device/reducers/formulas/absorb.h"
#include <sinter/functor/loop.h>

SINTER_INLINE void take_each(const reducer_method *method, partial_bank *restrict bank,
                             const char *restrict elements, int count, int run, int64_t index) {
    const reducer_fold fold = method->variant.fold;
    SINTER_NO_UNROLL
    for (int i = 0; i < count; ++i) {
        const char *own = elements + (int64_t)i * run * method->variant.width;
        reducer_partial partial = bank_get(fold, bank, i);
        const int step = fold == FOLD_REAL_PRODUCT ? run : 1; /* a run shares its scalings */
        SINTER_UNROLL
        for (int e = 0; e < run; e += step)
            partial = reducer_absorb(method, partial, own + e * method->variant.width, step, index);
        bank_put(fold, bank, i, partial);
    }
}

SINTER_INLINE void merge_each(reducer_fold fold, partial_bank *to, int to_first,
                              const partial_bank *from, int from_first, int count) {
    SINTER_INDEPENDENT
    for (int i = 0; i < count; ++i)
        bank_put(fold, to, to_first + i,
                 reducer_merge(fold, bank_get(fold, to, to_first + i),
                               bank_get(fold, from, from_first + i)));
}

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and attributes
#define DEFINE_LOOPS(name, target, fold, width, is_float)                                     \
    static target void name##_run(const reducer_method *method, reducer_partial *partial,     \
                                  const void *elements, int count, int64_t index) {           \
        const reducer_method known = reducer_specialize(method, fold, width, is_float);       \
        *partial = reducer_absorb(&known, *partial, elements, count, index);                  \
    }                                                                                         \
    static target void name##_one(const reducer_method *method, partial_bank *bank,           \
                                  const void *elements, int count, int64_t index) {           \
        const reducer_method known = reducer_specialize(method, fold, width, is_float);       \
        take_each(&known, bank, elements, count, 1, index);                                   \
    }                                                                                         \
    static target void name##_pack(const reducer_method *method, partial_bank *bank,          \
                                   const void *elements, int count) {                         \
        const reducer_method known = reducer_specialize(method, fold, width, is_float);       \
        take_each(&known, bank, elements, count, ORDER_PACK_BYTES / (width), 0);              \
    }                                                                                         \
    static target void name##_merge(partial_bank *to, int to_first, const partial_bank *from, \
                                    int from_first, int count) {                              \
        merge_each(fold, to, to_first, from, from_first, count);                              \
    }
#define LOOPS(name, fold)                                                                \
    (reducer_loops) {                                                                    \
        name##_run, name##_one, FOLD_IS_ORDERED(fold) ? name##_pack : NULL, name##_merge \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* AVX-512 takes the AVX2 loops: a third set would add more build time than speed. */
#define DEFINE_BOTH_LEVELS(fold, width, is_float)                                 \
    DEFINE_LOOPS(baseline_##fold##_##width##_##is_float, , fold, width, is_float) \
    DEFINE_LOOPS(avx2_##fold##_##width##_##is_float, SINTER_TARGET_AVX2, fold, width, is_float)
#define CPU_VARIANTS(M) REDUCER_VARIANTS(M) REDUCER_REALS(M, FOLD_PLAIN_PRODUCT)
CPU_VARIANTS(DEFINE_BOTH_LEVELS)

#define RETURN_LOOPS(fold, width, is_float)                                                       \
    case REDUCER_VARIANT_ID(fold, width, is_float):                                               \
        return simd == SINTER_SIMD_BASELINE ? LOOPS(baseline_##fold##_##width##_##is_float, fold) \
                                            : LOOPS(avx2_##fold##_##width##_##is_float, fold);

reducer_loops reducer_loops_for(reducer_variant variant, sinter_simd simd) {
    switch (REDUCER_VARIANT_ID(variant.fold, variant.width, variant.is_float)) {
        CPU_VARIANTS(RETURN_LOOPS)
    default:
        __builtin_unreachable(); /* plans hold only listed variants */
    }
}
