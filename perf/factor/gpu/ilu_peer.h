/* cuSPARSE's ILU(0), with the fastest of its variants for each step. */
#ifndef PERF_FACTOR_GPU_ILU_PEER_H
#define PERF_FACTOR_GPU_ILU_PEER_H

#include "perf/factor/gpu/placed.h"
#include "perf/factor/side.h"

/* However long a call takes, there is a warm-up, which loads the kernels and takes the memory. */
enum { FEWEST_ILU_CALLS = 2 };

typedef struct ilu_sides {
    factor_side factor, apply;
} ilu_sides;

/* `pattern` gives the placed matrix's indices on the host. False if a variant's M x is not near
   `expected`. */
bool ilu_peer_measure(placed_system *placed, const problem *pattern, const double *expected,
                      ilu_sides *fastest);

#endif
