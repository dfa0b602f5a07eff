/* L, D and U in the context's memory, however they were found, and solves with them. */
#ifndef HOST_FACTOR_FACTORS_H
#define HOST_FACTOR_FACTORS_H

#include "device/factor/formulas/plan.h"
#include "host/bsr/shelf.h"

#include <sinter/solver.h>

/* What a factorization is made for. Only `is_hermitian` and `gain` may change at a refresh. */
typedef struct factor_aim {
    bool is_hermitian;  /* A is, and M must be */
    bool is_definite;   /* M must be positive definite, whatever A is */
    double gain;        /* M is near the inverse of A, times this power of two */
    bool is_of_a_block; /* of the matrix, which may be singular where the whole is not */
} factor_aim;

/* M = C Q (L D U)^-1 P R, where P and Q permute, and the diagonals R and C scale. */
typedef struct factors {
    int type;
    int32_t rows;
    triangle shapes[TRIANGLES];
    void *inverse_pivots, *row_scales;
    /* These three may be NULL. The first two say which row and column of A each pivot has. */
    int32_t *row_of, *column_of;
    void *column_scales;
    sinter_factors summary; /* without its preconditioner and its bytes */

    /* For factors.c alone. */
    triangle_entries *entries;
    void *solutions[TRIANGLES], *halfway; /* the last is L's, in the rows' own order */
    int32_t *tickets;
    shelf memory;
} factors;

/* `self` starts zeroed. This takes room for the pivots and the row scales. Clear
   self->memory even if it fails. */
sinter_status factors_open(sinter_context *ctx, int type, int32_t rows, factors *self);

/* Takes room for a number of the factors' type in each row. */
sinter_status factors_take_vector(factors *self, void **vector);

/* Takes room for solves, once the triangles have any schedules that they are to get. */
sinter_status factors_take_solutions(factors *self);

/* Solves that have been recorded follow. */
sinter_status factors_set_entries(factors *self, const triangle_entries entries[TRIANGLES]);

/* y = M x. `skip` is as in launch_io. */
sinter_status factors_solve(const factors *self, const sinter_tensor *x, const sinter_tensor *y,
                            const int *skip);

/* Zeroes findings in the context's memory, and reads them, which waits. */
sinter_status findings_clear(sinter_context *ctx, factor_findings *findings);
sinter_status findings_read(sinter_context *ctx, const factor_findings *findings,
                            sinter_factors *summary);

#endif
