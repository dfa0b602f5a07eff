/* Sparse matrices of small dense blocks, and the primitives that set-up stands on: scan, transpose,
   and sparse times sparse. No result depends on the back end or on its threads. */
#ifndef SINTER_DEVICE_BSR_FORMULAS_PLAN_H
#define SINTER_DEVICE_BSR_FORMULAS_PLAN_H

#include "reductions/plan.h"

enum { BSR_MAX_BLOCK = 8 };

/* Where the blocks are. A row's columns rise, unless a plan says otherwise.

   Without offsets it is a map: row i has the one column columns[i], or none if that is negative.
   Without columns too, it is the identity. */
typedef struct bsr_pattern {
    int32_t *offsets, *columns;
    int32_t rows, cols, entries;
    int32_t longest; /* row */
} bsr_pattern;

typedef struct bsr_matrix {
    bsr_pattern pattern;
    void *values;        /* block after block, each row by row */
    int32_t first_entry; /* that `values` holds */
    int height, width;   /* of a block */
    bool is_complex, is_single;
} bsr_matrix;

/* Stands for sign 2^-centre S^(2 - column_power) A S^column_power, where S is the diagonal of the
   2^exponents[i], or for A itself if there are no exponents. Powers of two round nothing. */
typedef struct bsr_scaling {
    int16_t *exponents;
    int column_power; /* 0 or 1 */
    int centre;
    double sign;
} bsr_scaling;

typedef struct scan_totals {
    int64_t sum, largest;
} scan_totals;

enum { SCAN_PARTS = 1024 };

/* Turns `items` counts into items + 1 offsets, which are only of use if the sum fits. */
typedef struct scan_plan {
    int32_t *counts;
    int32_t items;
    scan_totals *totals; /* the result, and then room for SCAN_PARTS more */
} scan_plan;

/* A CPU's scratch, in as many equal parts as may work at once. */
typedef struct bsr_scratch {
    int32_t *words;
    int64_t parts, part_words;
} bsr_scratch;

/* A pattern is made in two phases. The first leaves each row's length in its offsets. */
typedef enum pattern_phase { PATTERN_COUNT, PATTERN_FILL } pattern_phase;

/* The columns of `left` may come in any order, and repeat. */
typedef struct pattern_product_plan {
    pattern_phase phase;
    bsr_pattern left, right, product;
    bool is_intermediate; /* only products will use it, so a CPU need not sort it */
    bsr_scratch scratch;  /* at least 3 (cols + 8) words in a part, and the same in both phases */
} pattern_product_plan;

typedef struct pattern_transpose_plan {
    pattern_phase phase;
    bsr_pattern source, transpose;
    int32_t *cursors;  /* scratch for each row of the transpose */
    int32_t *unsorted; /* a GPU's scratch for each entry */
} pattern_transpose_plan;

/* The values of the conjugate transpose, in single precision. */
typedef struct bsr_adjoint_plan {
    bsr_matrix source, adjoint;
} bsr_adjoint_plan;

typedef struct index_range {
    int32_t first, end;
} index_range;

/* Some `rows` of a product, in double precision. Each sum follows the left row from its start, but
   takes only the columns in `inner`. Unless those begin at 0, it goes on from the values there. */
typedef struct bsr_product_plan {
    bsr_matrix left, right, product;
    bsr_scaling scaling; /* of `left` */
    index_range rows, inner;
    bsr_scratch scratch; /* 2 cols words in a part */
} bsr_product_plan;

/* See host/backend/operations.h. */
#define BSR_OPERATIONS(PLAIN, HOSTED)                \
    PLAIN(scan_counts, scan_plan)                    \
    PLAIN(pattern_product, pattern_product_plan)     \
    PLAIN(pattern_transpose, pattern_transpose_plan) \
    PLAIN(bsr_adjoint, bsr_adjoint_plan)             \
    PLAIN(bsr_product, bsr_product_plan)

#endif
