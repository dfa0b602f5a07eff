/* Scalar problems on grids, with x fastest and zero beyond the edges. Each row's columns rise. */
#ifndef TESTS_MULTIGRID_PROBLEMS_H
#define TESTS_MULTIGRID_PROBLEMS_H

#include "tests/support/matrices.h"

typedef enum model {
    POISSON,   /* seven points in a cube */
    PLANE,     /* five points in a square */
    LAYERS,    /* Poisson, a thousand times weaker along z */
    BOX,       /* 27 points in a cube */
    JUMPS,     /* blocks of 8^3 cells conduct 1 or 10^4 */
    CONVECTION /* an upwinded whirl about z */
} model;

host_matrix model_matrix(sinter_dtype dtype, model kind, int64_t side);

/* The plane in a uniform field, which turns the phase by `flux` around each cell. It is complex,
   Hermitian and definite. */
host_matrix magnetic_matrix(sinter_dtype dtype, int64_t side, double flux);

/* The caller frees it. */
number *constant_vector(int64_t length, number value);

#endif
