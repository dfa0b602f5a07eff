/* cuBLAS and cuBLASLt, which are loaded only when a plan wants them. Linking them would cost every
   process 80 ms. */
#ifndef HOST_CUDA_CUBLAS_H
#define HOST_CUDA_CUBLAS_H

#include "host/cuda/state.h"

#include <cublasLt.h>
#include <cublas_v2.h>

/* The _internal ones are what cublasLt.h's inline Init functions call. */
// clang-format off
#define EACH_CUBLAS_CALL(M)                                                                   \
    M(Create_v2) M(Destroy_v2) M(SetStream_v2) M(SetWorkspace_v2) M(SetPointerMode_v2)        \
    M(SetMathMode) M(GemmEx_64) M(GemmStridedBatchedEx_64) M(GetStatusString)                 \
    M(LtCreate) M(LtDestroy) M(LtMatrixLayoutInit_internal) M(LtMatmulDescInit_internal)      \
    M(LtMatmulDescSetAttribute) M(LtMatmulPreferenceInit_internal)                            \
    M(LtMatmulPreferenceSetAttribute) M(LtMatrixLayoutSetAttribute)                           \
    M(LtMatmulAlgoGetHeuristic) M(LtMatmul)
// clang-format on

typedef struct cublas {
    cublasHandle_t handle; /* both are there if cuda_load_blas says so */
    cublasLtHandle_t lt_handle;
#define CUBLAS_FIELD(name) __typeof__(cublas##name) *(name);
    EACH_CUBLAS_CALL(CUBLAS_FIELD)
} cublas;

sinter_status cublas_check(const cublas *blas, cublasStatus_t status);

#endif
