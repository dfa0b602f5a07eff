/* One launch's part of a block dot or a block axpy, on contiguous vectors. */
#ifndef SINTER_DEVICE_REDUCE_FORMULAS_PLAN_H
#define SINTER_DEVICE_REDUCE_FORMULAS_PLAN_H

#include "reductions/row_plan.h"

/* A plan takes up to 16 x 1, 1 x 16 or 4 x 4: a GPU thread has registers for no more. */
enum { BLOCK_PLAN_PAIRS = 16, BLOCK_PLAN_SQUARE = 4 };

typedef struct block_plan {
    launch_io io;
    reduce_order order;
    int type, element_bytes;
    int nx, ny;
    int parts;    /* doubles in an entry of the matrix: 2 if it is complex */
    int pitch;    /* doubles in a row of the matrix */
    bool aligned; /* every vector starts on a pack boundary */
    /* If given, only the block's first *live vectors of x take part, and the plan's are numbered
       from first_x. So one recording serves a basis that grows. */
    const int *live;
    int first_x;
    void *x[BLOCK_PLAN_PAIRS], *y[BLOCK_PLAN_PAIRS];
} block_plan;

/* How many of its x take part when it runs: none or fewer if it is to do nothing. */
SINTER_INLINE int block_live_x(const block_plan *plan) {
    const int live = plan->live ? *plan->live - plan->first_x : plan->nx;
    return plan->io.skip && *plan->io.skip ? 0 : live < plan->nx ? live : plan->nx;
}

SINTER_INLINE int block_entry(const block_plan *plan, int i, int j) {
    return i * plan->pitch + j * plan->parts;
}

/* `at` counts the matrix's numbers. */
SINTER_INLINE void block_store_sum(const block_plan *plan, int at, sinter_pair sum) {
    ((volatile double *)plan->io.result)[at] = sinter_canonical(sinter_rounded(sum));
}

typedef struct block_coefficients {
    scalar_program alpha;              /* complex if the matrix is */
    const double *address;             /* of entry (0, 0) in the back end's memory, or NULL */
    double copy[2 * BLOCK_PLAN_PAIRS]; /* else the entries are here, with rows of `pitch` */
} block_coefficients;

typedef struct block_axpy_plan {
    block_plan vectors;
    block_coefficients a;
} block_axpy_plan;

/* alpha a(i, j), as sinter_mul would give it. */
SINTER_INLINE sinter_c128 block_coefficient(const block_plan *plan, const block_coefficients *a,
                                            int i, int j, bool may_be_complex) {
    const double *entry = (a->address ? a->address : a->copy) + block_entry(plan, i, j);
    return scalar_step(may_be_complex && a->alpha.is_complex, false,
                       scalar_evaluate(&a->alpha, may_be_complex),
                       sinter_c128_make(entry[0], plan->parts == 2 ? entry[1] : 0));
}

/* See host/backend/operations.h. */
#define REDUCE_OPERATIONS(PLAIN, HOSTED) \
    HOSTED(reduce, reduce_plan)          \
    HOSTED(rows, row_plan)               \
    HOSTED(block_dot, block_plan)        \
    PLAIN(block_axpy, block_axpy_plan)

#endif
