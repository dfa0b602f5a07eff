/* What SINTER_FUNCTOR compiles into a program and hands to the library. Programs need none of it by
   name.

   A version fixes these structs, and the arithmetic of the vocabulary, which the program's CPU
   loops and the library's kernels must share. The library refuses a functor of any
   other version. */
#ifndef SINTER_FUNCTOR_DESCRIPTOR_H
#define SINTER_FUNCTOR_DESCRIPTOR_H

#include <sinter/functor/row_signature.h>

enum { SINTER_FUNCTOR_VERSION = 2 };

typedef struct sinter_chunk sinter_chunk;
struct sinter_chunk {
    const void *scalars; /* of the element type */
    int64_t sites, site_length;
    /* A window of adjacent values of each vector. With sites of one element it covers the chunk.
       Otherwise the loop calls `advance` for the next window when it has used this one up. */
    void *vectors[SINTER_MAX_VECTORS];
    int64_t first, window; /* the index of its first element, and its length */
    void (*advance)(sinter_chunk *chunk);
    double *hi[SINTER_MAX_RESULTS], *lo[SINTER_MAX_RESULTS]; /* out: a term for each site */
    unsigned used_mask; /* out: accumulators whose terms are not all identities */
};

enum { SINTER_TERMS_PADDING = 64 }; /* zeros pad a row's terms to a multiple of this */

typedef struct sinter_upcoming {
    const char *first;
    int64_t element_bytes;
} sinter_upcoming;

/* One pass of a row functor, on adjacent columns of one row: see row_loop.h. */
typedef struct sinter_row_chunk {
    const void *scalars; /* of the element type */
    int step;            /* the number of its last */
    int64_t row, first_column, count, columns;
    /* Each variable's values before the pass, and after it if it changes them. A variable of the
       row has one value. */
    const void *from[SINTER_MAX_VARIABLES];
    void *to[SINTER_MAX_VARIABLES];
    const void *totals; /* of the real type */
    /* Out, likewise: the sums of each four columns' terms, or the one extreme of them all. */
    void *terms[SINTER_MAX_STEP_TOTALS];
    /* What the pass fetches into the cache for later ones, column by column. */
    int upcoming_count;
    sinter_upcoming upcoming[SINTER_MAX_VECTORS];
} sinter_row_chunk;

/* Takes a sinter_chunk, or for a row functor a sinter_row_chunk. */
typedef void (*sinter_cpu_loop)(void *chunk);

typedef enum sinter_simd {
    SINTER_SIMD_BASELINE,
    SINTER_SIMD_AVX2,
    SINTER_SIMD_AVX512,
    SINTER_SIMD_LEVELS
} sinter_simd;

/* Three formulas on six numbers, built as the loops were. The library's numbers show whether the
   compiler fused, reordered or ruled out NaN. */
typedef void (*sinter_probe)(const double *in, double *out);

/* For NVRTC, with the program's macros expanded. `clauses` holds the others too. */
typedef struct sinter_functor_text {
    const char *clauses;
    const char *parts[4]; /* pre, op, post and finish, or a row functor's three kinds of step */
} sinter_functor_text;

typedef struct sinter_functor {
    int version;
    const char *name;
    sinter_signature signature;
    sinter_row_signature rows;
    const char *scalar_names[SINTER_MAX_SCALARS + 1], *vector_names[SINTER_MAX_VECTORS + 1];
    sinter_cpu_loop loops[SINTER_ELEMENT_TYPES][SINTER_SIMD_LEVELS]; /* NULL for a type it lacks */
    void (*finish)(double *totals, double sites, void *control);
    /* A program's functor has the first two, and one of Sinter's own has the third. */
    sinter_probe probe;
    sinter_functor_text text;
    const void *kernels;
} sinter_functor;

#endif
