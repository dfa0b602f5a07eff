/* An F64 matrix on the GPU, as Sinter and as cuSPARSE see it. */
#ifndef PERF_GPU_SPARSE_PEER_H
#define PERF_GPU_SPARSE_PEER_H

#include "perf/gpu/timing.h"

#include <cusparse.h>

enum { PEER_ALGORITHMS = 2 };

typedef struct sparse_peer {
    sinter_context *ctx;
    int64_t rows, entries;
    sinter_tensor arrays[3];
    sinter_csr *own;
    cusparseHandle_t handle;
    cusparseDnVecDescr_t x, y;
    int algorithm; /* the one to use; each is preprocessed */
    cusparseSpMatDescr_t matrices[PEER_ALGORITHMS];
    sinter_tensor buffers[PEER_ALGORITHMS];
} sparse_peer;

/* `host` is square, with I32 indices. */
void sparse_peer_open(sparse_peer *peer, sinter_context *ctx, const sinter_csr_arrays *host);
void sparse_peer_close(sparse_peer *peer);
void sparse_peer_multiply(const sparse_peer *peer, const double *x, double *y);

sinter_tensor uploaded_vector(sinter_context *ctx, sinter_dtype dtype, int64_t length,
                              const void *host);
sinter_tensor random_vector(sinter_context *ctx, int64_t length);

#endif
