/* A cuBLAS handle at its best: on the context's stream, with its workspace made beforehand. */
#ifndef PERF_GPU_CUBLAS_PEER_H
#define PERF_GPU_CUBLAS_PEER_H

#include "perf/gpu/timing.h"

#include <cublas_v2.h>

typedef struct cublas_peer {
    cublasHandle_t handle;
    sinter_tensor workspace;
} cublas_peer;

cublas_peer cublas_peer_open(sinter_context *ctx, cublasPointerMode_t mode);
void cublas_peer_close(sinter_context *ctx, cublas_peer *peer);

#endif
