/* Sinter's side: a preconditioner on its own, on a matrix that wraps a placed system's arrays. */
#ifndef PERF_FACTOR_GPU_OWN_H
#define PERF_FACTOR_GPU_OWN_H

#include "perf/factor/gpu/placed.h"
#include "perf/factor/side.h"

typedef struct own_factors {
    placed_system *placed;
    sinter_preconditioner kind;
    sinter_csr *matrix;
    sinter_precond *m;
} own_factors;

/* Times the set-up, over at least `fewest` runs, and describes the factors in `side`. */
own_factors own_factors_open(placed_system *placed, sinter_preconditioner kind, int fewest,
                             factor_side *side);
void own_factors_close(own_factors *own);

/* The time of a refresh, as the matrix alternates between two sets of values. The matrix and the
   factors end with the first set. */
double own_refresh_microseconds(own_factors *own, const sinter_tensor values[2], int fewest);

/* The time of y = M x. */
double own_apply_microseconds(own_factors *own, int fewest);

#endif
