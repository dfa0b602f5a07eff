/* The operations of factorizations. docs/factorizations.md has the mathematics.

   Every factorization has the form L D U, where L and U have unit diagonals. Values have the type
   of the matrix, which is an index into the tables by element type. */
#ifndef SINTER_DEVICE_FACTOR_FORMULAS_PLAN_H
#define SINTER_DEVICE_FACTOR_FORMULAS_PLAN_H

#include "device/bsr/formulas/plan.h"
#include "device/sparse/formulas/csr.h"

/* ---- Triangles ---- */

/* A GPU's warp takes a slice of rows at a time. */
enum { SLICE_ROWS = 32 };

/* A row's level is one more than that of any row that it needs, so the rows of a level can be
   solved at once. This lists them level by level, and fills up each level's last slice with -1.

   A sweep keeps each result at its row's place in that list, and the triangle's entries have those
   places for columns. What a slice polls for then lies close together, which is faster. */
typedef struct level_schedule {
    int32_t *rows;  /* NULL if the rows are taken in their own order, as a CPU always does */
    int32_t *gates; /* for each slice, a slice some levels back, or -1 */
    int32_t slices, levels;
} level_schedule;

/* Row i has the entries firsts[i] to ends[i] - 1, with rising columns and without the diagonal. */
typedef struct triangle {
    int32_t *firsts, *ends;
    int32_t rows;
    bool is_upper;
    level_schedule schedule;
} triangle;

/* Plans point to this in the context's memory, so that recorded ones outlive new pivots. */
typedef struct triangle_entries {
    int32_t *columns;
    void *values;
} triangle_entries;

/* Row i of a sweep stands for element places[i] of this vector, times scales[places[i]]. */
typedef struct sweep_port {
    vector_address vector;
    const int32_t *places; /* NULL for the identity */
    const void *scales;    /* may be NULL in an output */
} sweep_port;

/* One triangular solve. */
typedef struct triangle_sweep {
    triangle shape;
    const triangle_entries *entries;
    sweep_port input, output; /* L's sweep has the latter only with a schedule */
    void *solution;           /* on a CPU, this may be the input */
} triangle_sweep;

enum { LOWER, UPPER, TRIANGLES };

typedef struct factor_solve_plan {
    const int *skip; /* see launch_io */
    int type;
    triangle_sweep sweeps[TRIANGLES];
    int64_t entries;  /* of both, and of the diagonal */
    int32_t *tickets; /* a GPU's scratch for each triangle */
} factor_solve_plan;

/* ---- Their schedules, which only a GPU makes ---- */

typedef enum level_pass {
    FIND_LEVELS, /* also counts the rows of each level, unless there are too many levels */
    PLACE_ROWS   /* the counts have become each level's first place in the schedule */
} level_pass;

/* Scratch that starts zeroed. */
typedef struct level_progress {
    int32_t deepest, ticket;
} level_progress;

typedef struct level_plan {
    level_pass pass;
    triangle shape;
    const int32_t *columns;
    int32_t most_levels;
    int32_t *needed;   /* takes the place of each entry's column */
    int32_t *label_of; /* each row: its level, and at last its place */
    int32_t *counts;   /* of each level */
    level_progress *progress;
} level_plan;

/* ---- Factorizations on the device ---- */

/* Starts zeroed. */
typedef struct factor_findings {
    uint32_t failed_pivots;
    uint32_t first_failed_row; /* inverted, so that a maximum finds it */
    uint64_t missing_diagonals;
    uint64_t skew; /* a sum of hashes, in which each entry cancels its mirror image */
} factor_findings;

/* Finds where each row of a pattern has its diagonal, and the last two findings. */
typedef struct ilu_split_plan {
    bsr_pattern pattern;
    int32_t *lower_ends, *upper_firsts;
    factor_findings *findings;
} ilu_split_plan;

/* Factors A, with its rows scaled by powers of two, in A's own pattern. */
typedef struct ilu_factor_plan {
    int type;
    bsr_matrix a;
    const int32_t *lower_ends, *upper_firsts;
    bool is_hermitian;
    bool prunes;        /* entries without a mirror image stay zero, lest they spoil the symmetry */
    bool keeps_signs;   /* a pivot fails unless it has the sign of its diagonal entry */
    double shift, gain; /* the diagonal is times 1 + shift, and the row scales times the gain */
    void *values, *inverse_pivots, *row_scales;
    factor_findings *findings;
    /* For a GPU. The spill has room for each entry, if any row is too long for shared memory. */
    level_schedule schedule;
    void *spill;
    int32_t *ticket;
} ilu_factor_plan;

enum { MAX_JACOBI_BLOCK = 32 };

/* The inverses of A's diagonal blocks, one after another and each column by column. */
typedef struct block_inverse_plan {
    csr_view matrix;
    int block;
    bool is_definite;     /* they must be, for any Hermitian A */
    double gain;          /* multiplies them */
    const void *divisors; /* of their columns, or NULL */
    void *inverses;
    factor_findings *findings;
} block_inverse_plan;

typedef struct block_solve_plan {
    const int *skip;
    int type, block;
    int64_t rows;
    const void *inverses;
    vector_address x, y;
} block_solve_plan;

/* See host/backend/operations.h. */
#define FACTOR_OPERATIONS(PLAIN, HOSTED)     \
    PLAIN(factor_solve, factor_solve_plan)   \
    PLAIN(ilu_split, ilu_split_plan)         \
    PLAIN(ilu_factor, ilu_factor_plan)       \
    PLAIN(block_inverse, block_inverse_plan) \
    PLAIN(block_solve, block_solve_plan)

#endif
