/* cuSPARSE's solve with one triangle of an LU factorization, whose L has a unit diagonal. */
#ifndef PERF_FACTOR_GPU_TRIANGLE_PEER_H
#define PERF_FACTOR_GPU_TRIANGLE_PEER_H

#include "perf/factor/gpu/placed.h"

#include <cusparse.h>

/* It only grows, so that a set-up which is repeated allocates nothing. */
typedef struct peer_buffer {
    void *data;
    size_t bytes;
} peer_buffer;

void peer_buffer_reserve(peer_buffer *buffer, size_t bytes);

typedef struct triangle_peer {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t from, to;
    cusparseSpSVDescr_t analysis;
    peer_buffer buffer;
} triangle_peer;

/* The matrix may hold the other triangle too. `from` and `to` are in the GPU's memory. */
triangle_peer triangle_open(cusparseHandle_t handle, const placed_system *factors,
                            cusparseFillMode_t triangle, void *from, void *to);
void triangle_close(triangle_peer *peer);

/* The analysis reads the values, so they must be final. Another must follow triangle_forget. */
void triangle_analyse(triangle_peer *peer);
void triangle_forget(triangle_peer *peer);

void triangle_solve(const triangle_peer *peer);

#endif
