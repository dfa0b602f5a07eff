/* Model problems. */
#ifndef TESTS_SOLVERS_MODELS_H
#define TESTS_SOLVERS_MODELS_H

#include "tests/support/matrices.h"

/* Five points on a square grid, which is held at 0 just outside its edge. */
typedef struct grid {
    int64_t side;
    double drift;   /* makes it convect */
    double shift;   /* is added to the diagonal */
    double penalty; /* if not 0, the diagonal of a point on the edge */
    bool floats;    /* nothing holds it, so every row sums to 0 */
} grid;

host_matrix grid_matrix(sinter_dtype dtype, grid shape);
bool grid_is_edge(int64_t side, int64_t point);
/* 1 inside, and 0 on the edge. The caller frees it. */
number *grid_load(int64_t side);

/* Row by row. Zeros are not stored. */
host_matrix dense_matrix(sinter_dtype dtype, int64_t rows, const number *values);

/* A x, rounded to A's type. The caller frees it. */
number *product_of(const host_matrix *a, const number *x);

void scale_row(host_matrix *a, int64_t row, double factor);

#endif
