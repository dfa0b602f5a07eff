/* One launch's part of a block dot or a block axpy, on contiguous vectors. */
#ifndef SINTER_DEVICE_REDUCE_FORMULAS_PLAN_H
#define SINTER_DEVICE_REDUCE_FORMULAS_PLAN_H

#include "reductions/plan.h"

/* A tile is up to 16 x 1, 1 x 16 or 4 x 4: a GPU thread has registers for no more. */
enum { TILE_PAIRS = 16, TILE_SQUARE = 4 };

typedef struct block_tile {
    launch_io io;
    reduce_order order;
    int type, element_bytes;
    int nx, ny;
    int parts;    /* doubles in an entry of the matrix: 2 if it is complex */
    int pitch;    /* doubles in a row of the matrix */
    bool aligned; /* every vector starts on a pack boundary */
    /* If given, only the block's first *live vectors of x take part, and the tile's are numbered
       from first_x. So one recording serves a basis that grows. */
    const int *live;
    int first_x;
    void *x[TILE_PAIRS], *y[TILE_PAIRS];
} block_tile;

/* How many of its x take part when it runs: none or fewer if it is to do nothing. */
SINTER_INLINE int tile_live_x(const block_tile *tile) {
    const int live = tile->live ? *tile->live - tile->first_x : tile->nx;
    return tile->io.skip && *tile->io.skip ? 0 : live < tile->nx ? live : tile->nx;
}

SINTER_INLINE int tile_entry(const block_tile *tile, int i, int j) {
    return i * tile->pitch + j * tile->parts;
}

/* `at` counts the matrix's numbers. */
SINTER_INLINE void tile_store_sum(const block_tile *tile, int at, sinter_pair sum) {
    if (tile->io.is_share)
        store_share(tile->io.result + 2 * at, sum);
    else
        ((volatile double *)tile->io.result)[at] = sinter_canonical(sinter_rounded(sum));
}

typedef struct tile_coefficients {
    scalar_program alpha;        /* complex if the matrix is */
    const double *address;       /* of entry (0, 0) in the back end's memory, or NULL */
    double copy[2 * TILE_PAIRS]; /* else the entries are here, with rows of `pitch` */
} tile_coefficients;

typedef struct block_update {
    block_tile tile;
    tile_coefficients a;
} block_update;

/* alpha a(i, j), as sinter_mul would give it. */
SINTER_INLINE sinter_c128 tile_coefficient(const block_tile *tile, const tile_coefficients *a,
                                           int i, int j, bool may_be_complex) {
    const double *entry = (a->address ? a->address : a->copy) + tile_entry(tile, i, j);
    return scalar_step(may_be_complex && a->alpha.is_complex, false,
                       scalar_evaluate(&a->alpha, may_be_complex),
                       sinter_c128_make(entry[0], tile->parts == 2 ? entry[1] : 0));
}

/* See host/backend/operations.h. */
#define REDUCE_OPERATIONS(PLAIN, HOSTED) \
    HOSTED(reduce, reduce_plan)          \
    HOSTED(block_dot, block_tile)        \
    PLAIN(block_axpy, block_update)

#endif
