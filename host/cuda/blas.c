/* Matrix products by cuBLAS. */
#include "device/contract/launchers.h"
#include "host/cuda/cublas.h"

/* A product in cuBLAS's terms. */
typedef struct gemm_call {
    const cublas *blas;
    const blas_plan *plan;
    cudaStream_t stream;
    cudaDataType type, sum_type;
    cublasComputeType_t compute;
    cublasOperation_t operations[2];
    bool scalars_on_host;
    const double *alpha, *beta;
    void *workspace;
    size_t workspace_bytes;
} gemm_call;

static gemm_call describe(const cuda_state *gpu, const blas_plan *p, const double *host_scalars) {
    static const cudaDataType types[CONTRACT_TYPES] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                                       CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F};
    const double *scalars = host_scalars ? host_scalars : (const double *)p->workspace;
    gemm_call call = {.blas = gpu->blas,
                      .plan = p,
                      .stream = gpu->queue.stream,
                      .type = types[p->type],
                      .sum_type = types[p->type < CONTRACT_F32 ? CONTRACT_F32 : p->type],
                      .compute =
                          p->type == CONTRACT_F64 || p->type == CONTRACT_C128 ? CUBLAS_COMPUTE_64F
                          : p->allows_tf32 && p->type >= CONTRACT_F32 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                                      : CUBLAS_COMPUTE_32F,
                      .scalars_on_host = host_scalars != NULL,
                      .alpha = scalars,
                      .beta = scalars + 2,
                      .workspace = p->workspace + BLAS_SCALAR_BYTES,
                      .workspace_bytes = (size_t)p->workspace_bytes - BLAS_SCALAR_BYTES};
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        call.operations[t] = p->conjugates[t]   ? CUBLAS_OP_C
                             : p->transposes[t] ? CUBLAS_OP_T
                                                : CUBLAS_OP_N;
    return call;
}

/* Told of less than its advised workspace, cuBLAS takes slower kernels even where the best needs
   none. So cuBLASLt is asked for the best, which runs if it fits. False if nothing was enqueued. */
static bool multiply_with_the_best_kernel(const gemm_call *call) {
    static const cublasLtMatmulPreferenceAttributes_t alignments[] = {
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES};
    const cublas *blas = call->blas;
    const blas_plan *p = call->plan;
    const int64_t sides[TENSORS][2] = {{p->m, p->k}, {p->k, p->n}, {p->m, p->n}};
    const cublasLtPointerMode_t mode =
        call->scalars_on_host ? CUBLASLT_POINTER_MODE_HOST : CUBLASLT_POINTER_MODE_DEVICE;
    const uint64_t advised = CUBLAS_ADVISED_WORKSPACE;
    const uint32_t reductions = p->type < CONTRACT_F32 ? CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE
                                                       : CUBLASLT_REDUCTION_SCHEME_MASK;
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatmulPreferenceOpaque_t wishes;
    cublasLtMatrixLayoutOpaque_t layouts[TENSORS];
    bool fails =
        blas->LtMatmulDescInit_internal(&operation, sizeof operation, call->compute,
                                        call->sum_type) ||
        blas->LtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_TRANSA,
                                       &call->operations[0], sizeof(int32_t)) ||
        blas->LtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_TRANSB,
                                       &call->operations[1], sizeof(int32_t)) ||
        blas->LtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_POINTER_MODE, &mode,
                                       sizeof mode) ||
        blas->LtMatmulPreferenceInit_internal(&wishes, sizeof wishes) ||
        blas->LtMatmulPreferenceSetAttribute(&wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                             &advised, sizeof advised) ||
        blas->LtMatmulPreferenceSetAttribute(&wishes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                             &reductions, sizeof reductions);
    for (int t = 0; t < TENSORS; ++t) {
        const bool turned = t != TENSOR_C && p->transposes[t];
        fails = fails || blas->LtMatrixLayoutInit_internal(
                             &layouts[t], sizeof layouts[t], call->type, (uint64_t)sides[t][turned],
                             (uint64_t)sides[t][!turned], p->leading[t]);
    }
    for (int t = 0; t <= TENSORS; ++t) { /* c is both of its last two matrices */
        const uint32_t alignment =
            1U << __builtin_ctzll((uintptr_t)p->data[t < TENSORS ? t : TENSOR_C] | 256);
        fails = fails || blas->LtMatmulPreferenceSetAttribute(&wishes, alignments[t], &alignment,
                                                              sizeof alignment);
    }
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    return !fails &&
           !blas->LtMatmulAlgoGetHeuristic(blas->lt_handle, &operation, &layouts[0], &layouts[1],
                                           &layouts[2], &layouts[2], &wishes, 1, &best, &found) &&
           found == 1 && best.workspaceSize <= call->workspace_bytes &&
           !blas->LtMatmul(blas->lt_handle, &operation, call->alpha, p->data[0], &layouts[0],
                           p->data[1], &layouts[1], call->beta, p->data[2], &layouts[2], p->data[2],
                           &layouts[2], &best.algo, call->workspace, call->workspace_bytes,
                           call->stream);
}

static cublasStatus_t multiply(const gemm_call *call) {
    const cublas *blas = call->blas;
    const blas_plan *p = call->plan;
    cublasStatus_t status =
        blas->SetStream_v2(blas->handle, call->stream); /* resets the workspace */
    if (!status)
        status = blas->SetWorkspace_v2(blas->handle, call->workspace, call->workspace_bytes);
    if (!status)
        status = blas->SetPointerMode_v2(blas->handle, call->scalars_on_host
                                                           ? CUBLAS_POINTER_MODE_HOST
                                                           : CUBLAS_POINTER_MODE_DEVICE);
    if (status)
        return status;
    if (p->batch == 1)
        return blas->GemmEx_64(blas->handle, call->operations[0], call->operations[1], p->m, p->n,
                               p->k, call->alpha, p->data[0], call->type, p->leading[0], p->data[1],
                               call->type, p->leading[1], call->beta, p->data[2], call->type,
                               p->leading[2], call->compute, CUBLAS_GEMM_DEFAULT);
    return blas->GemmStridedBatchedEx_64(
        blas->handle, call->operations[0], call->operations[1], p->m, p->n, p->k, call->alpha,
        p->data[0], call->type, p->leading[0], p->batch_strides[0], p->data[1], call->type,
        p->leading[1], p->batch_strides[1], call->beta, p->data[2], call->type, p->leading[2],
        p->batch_strides[2], p->batch, call->compute, CUBLAS_GEMM_DEFAULT);
}

static sinter_status call_cublas(sinter_context *ctx, const void *argument) {
    const blas_plan *plan = argument;
    const cuda_state *gpu = ctx->state;
    const bool on_host = scalar_is_constant(&plan->alpha) && scalar_is_constant(&plan->beta);
    _Alignas(16) double scalars[4];
    if (on_host)
        blas_store_scalars(plan, scalars);
    else
        TRY(cuda_check(gpu_store_blas_scalars(&gpu->queue, plan), "launching"));
    const gemm_call call = describe(gpu, plan, on_host ? scalars : NULL);
    const bool is_plain =
        plan->batch == 1 && plan->k > 0 && (plan->m | plan->n | plan->k) <= INT32_MAX;
    if (is_plain && call.workspace_bytes < CUBLAS_ADVISED_WORKSPACE &&
        multiply_with_the_best_kernel(&call))
        return SINTER_OK;
    return cublas_check(call.blas, multiply(&call));
}

sinter_status cuda_multiply_matrices(sinter_context *ctx, const blas_plan *plan) {
    return cuda_call_out(ctx, call_cublas, plan);
}
