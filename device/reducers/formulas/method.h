/* What a reducer computes, as plain data. Reducers and types that differ only in constants share a
   variant, and so a kernel and a set of CPU loops. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_METHOD_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_METHOD_H

#include "device/common/formulas/formats.h"
#include "reductions/plan.h"

/* Each is followed by the words of its partial result. */
typedef enum reducer_fold {
    FOLD_REAL_SUM,        /* a sinter_pair */
    FOLD_COMPLEX_SUM,     /* two of them */
    FOLD_PLAIN_PRODUCT,   /* a double alone: the CPU's first try at the next, never in a plan */
    FOLD_REAL_PRODUCT,    /* a double, and its exponent: see products.h */
    FOLD_COMPLEX_PRODUCT, /* a sinter_c128, and its exponent */
    FOLD_INTEGER_SUM,     /* the sum, modulo 2^64 */
    FOLD_INTEGER_PRODUCT, /* the product, likewise */
    FOLD_BITS,            /* the OR of every element ^ flip */
    FOLD_SEARCH,          /* the greatest (index + 1) ^ flip of a hit, or 0 */
    FOLD_EXTREME,         /* the greatest key, and its place: 2 index + a float's sign bit */
    FOLD_BOTH_EXTREMES,   /* those for the minimum, and then for the maximum */
} reducer_fold;

typedef struct reducer_variant {
    reducer_fold fold;
    int width;     /* bytes in an element */
    bool is_float; /* false for a search, which needs only `magnitude` */
} reducer_variant;

typedef struct reducer_method {
    reducer_variant variant;
    bool seeks_zero;          /* a search hits zeros instead of nonzeros */
    bool is_logical;          /* a search answers true or false instead of an index */
    int fraction_bits;        /* of a floating element; they tell F16 from BF16 */
    int result_fraction_bits; /* of a floating sum or product */
    uint64_t sign;            /* the sign bit, or 0 in an unsigned type */
    uint64_t magnitude;       /* the bits of which a nonzero element has some */
    uint64_t flip;            /* all ones turns OR into AND, last into first, and max into min */
} reducer_method;

/* Every variant, as M(fold, width, is_float). Each list is one file of kernels. */
#define REDUCER_INTEGERS(M, fold) M(fold, 1, 0) M(fold, 2, 0) M(fold, 4, 0) M(fold, 8, 0)
#define REDUCER_REALS(M, fold) M(fold, 2, 1) M(fold, 4, 1) M(fold, 8, 1)
#define REDUCER_COMPLEXES(M, fold) M(fold, 8, 1) M(fold, 16, 1)
// clang-format off
#define REDUCER_ARITHMETIC_VARIANTS(M)                                                \
    REDUCER_REALS(M, FOLD_REAL_SUM)        REDUCER_REALS(M, FOLD_REAL_PRODUCT)        \
    REDUCER_COMPLEXES(M, FOLD_COMPLEX_SUM) REDUCER_COMPLEXES(M, FOLD_COMPLEX_PRODUCT) \
    REDUCER_INTEGERS(M, FOLD_INTEGER_SUM)  REDUCER_INTEGERS(M, FOLD_INTEGER_PRODUCT)  \
    REDUCER_INTEGERS(M, FOLD_BITS)
#define REDUCER_LOCATING_VARIANTS(M)                                                  \
    REDUCER_INTEGERS(M, FOLD_SEARCH)                                                  \
    REDUCER_INTEGERS(M, FOLD_EXTREME)       REDUCER_REALS(M, FOLD_EXTREME)            \
    REDUCER_INTEGERS(M, FOLD_BOTH_EXTREMES) REDUCER_REALS(M, FOLD_BOTH_EXTREMES)
// clang-format on
#define REDUCER_VARIANTS(M) REDUCER_ARITHMETIC_VARIANTS(M) REDUCER_LOCATING_VARIANTS(M)

/* A number for each variant, for `switch` and tables. */
#define REDUCER_VARIANT_ID(fold, width, is_float) ((int)(fold)*64 + (width)*2 + (is_float))

/* Whether the order of merging shows in the result. */
#define FOLD_IS_ORDERED(fold) ((fold) <= FOLD_COMPLEX_PRODUCT)

/* The words that a partial result uses. */
#define FOLD_WORDS(fold)                                                                    \
    ((fold) == FOLD_COMPLEX_SUM || (fold) == FOLD_BOTH_EXTREMES                         ? 4 \
     : (fold) == FOLD_COMPLEX_PRODUCT                                                   ? 3 \
     : (fold) == FOLD_REAL_SUM || (fold) == FOLD_REAL_PRODUCT || (fold) == FOLD_EXTREME ? 2 \
                                                                                        : 1)

/* The same method, with a variant that the compiler knows. */
SINTER_INLINE reducer_method reducer_specialize(const reducer_method *method, reducer_fold fold,
                                                int width, bool is_float) {
    reducer_method known = *method;
    known.variant.fold = fold;
    known.variant.width = width;
    known.variant.is_float = is_float;
    return known;
}

#endif
