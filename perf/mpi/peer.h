/* CG as an MPI program would have it without Sinter: OpenBLAS, MPI_Allreduce, and a CSR loop that
   overlaps its halo exchange. */
#ifndef PERF_MPI_PEER_H
#define PERF_MPI_PEER_H

#include <sinter/sparse.h>

typedef struct peer_cg {
    sinter_csr_arrays a; /* this rank's rows of a Poisson matrix: at least a plane of its grid */
    int first_row, plane;
    const double *b;
    double *x, *r, *q;
    double *p; /* with a plane of room before and after */
} peer_cg;

double peer_dot(int length, const double *x, const double *y);

peer_cg peer_open(sinter_csr_arrays a, int plane, const double *b);
void peer_close(peer_cg *cg);

/* From x = 0. Returns the recurrence's |b - A x|. */
double peer_solve(const peer_cg *cg, int iterations);

#endif
