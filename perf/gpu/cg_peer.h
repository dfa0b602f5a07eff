/* CG from cuSPARSE and cuBLAS calls, with its scalars on the device, replayed as a graph. */
#ifndef PERF_GPU_CG_PEER_H
#define PERF_GPU_CG_PEER_H

#include "perf/bench.h"

typedef struct cg_peer_result {
    double microseconds; /* for an iteration, with the fastest choice of calls */
    double residual;     /* after the given iterations */
} cg_peer_result;

/* `a` is F64 with 32-bit indices, in device memory. `iterations` is even. */
cg_peer_result cg_peer_measure(sinter_context *ctx, const sinter_csr_arrays *a,
                               const sinter_tensor *b, int iterations);

#endif
