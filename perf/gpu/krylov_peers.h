/* The Krylov methods on cuSPARSE and cuBLAS, without a preconditioner, from x = 0. */
#ifndef PERF_GPU_KRYLOV_PEERS_H
#define PERF_GPU_KRYLOV_PEERS_H

#include "perf/gpu/cublas_peer.h"
#include "perf/gpu/sparse_peer.h"

enum { PEER_RESTART = 30, PEER_VARIANTS = 2 * PEER_ALGORITHMS };

typedef struct krylov_peer {
    sparse_peer *a;
    cublas_peer cublas;
    const double *b;
    sinter_tensor vectors, scalars;
    double *pinned;
    bool uses_geam; /* for p = r + beta p, instead of scal and axpy */
    int iterations;
    double residual; /* by the recurrence, after them */
} krylov_peer;

void krylov_peer_open(krylov_peer *peer, sparse_peer *a, const double *b, sinter_method method);
void krylov_peer_close(krylov_peer *peer);
void krylov_peer_choose(krylov_peer *peer, int variant);

/* timed_calls that run a whole solve with scalars on the host, and wait for it. */
void peer_cg(void *argument, int index);
void peer_bicgstab(void *argument, int index);
void peer_gmres(void *argument, int index);

/* The time of a CG iteration in a replayed graph, with scalars on the device and no
   stopping test. */
double peer_cg_in_a_graph(krylov_peer *peer);

#endif
