/* The 7-point Laplacian on an n x n x n grid: 6 on the diagonal, -1 for each neighbour. */
#ifndef HOST_CLI_POISSON_H
#define HOST_CLI_POISSON_H

#include <sinter/sparse.h>

#include <stdbool.h>

/* Whether `copies` of the matrix fit this machine's physical memory. */
bool poisson_fits(int64_t n, double copies);

/* Fills in all of `arrays`: host F64 values, sorted columns, and I32 indices where they fit.
   False, with `arrays` unchanged, if n < 1 or memory runs out. */
bool poisson_build(int64_t n, sinter_csr_arrays *arrays);

/* Likewise for one of `parts` nearly equal runs of its rows, which poisson_fits has allowed. */
bool poisson_build_part(int64_t n, int part, int parts, sinter_csr_arrays *arrays);

int64_t poisson_entries(int64_t n);

void poisson_free(sinter_csr_arrays *arrays);

#endif
