/* Matrix products by cuBLAS. A plan asks cuBLASLt for a kernel, and its runs name that kernel. The
   older interface, which searches anew in each call, takes only what cuBLASLt has no kernel for. */
#include "device/contract/launchers.h"
#include "host/cuda/cublas.h"

#define TRY_CUBLAS(call)                     \
    do {                                     \
        const cublasStatus_t tried = (call); \
        if (tried != CUBLAS_STATUS_SUCCESS)  \
            return tried;                    \
    } while (0)

_Static_assert(sizeof(cublasLtMatmulAlgo_t) == sizeof((blas_kernel *)0)->algorithm,
               "a plan holds cuBLASLt's answer");

/* A product in cuBLAS's terms. */
typedef struct gemm {
    const cublas *blas;
    const blas_plan *plan;
    cudaDataType types[TENSORS], sum_type;
    cublasComputeType_t compute;
    cublasOperation_t operations[2];
    bool has_host_scalars;
    size_t workspace_bytes;
} gemm;

/* The same in cuBLASLt's, for which c is both of the last two matrices. */
typedef struct lt_gemm {
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t layouts[TENSORS];
} lt_gemm;

static gemm describe(const cuda_state *gpu, const blas_plan *p, bool has_host_scalars) {
    static const cudaDataType types[CONTRACT_TYPES] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                                       CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F};
    gemm call = {.blas = gpu->blas,
                 .plan = p,
                 .types = {types[p->type], types[p->type], types[p->c_type]},
                 .sum_type = types[p->type < CONTRACT_F32 ? CONTRACT_F32 : p->type],
                 .compute = p->type == CONTRACT_F64 || p->type == CONTRACT_C128 ? CUBLAS_COMPUTE_64F
                            : p->allows_tf32 && p->type >= CONTRACT_F32
                                ? CUBLAS_COMPUTE_32F_FAST_TF32
                                : CUBLAS_COMPUTE_32F,
                 .has_host_scalars = has_host_scalars,
                 .workspace_bytes = (size_t)p->workspace_bytes - BLAS_SCALAR_BYTES};
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        call.operations[t] = p->conjugates[t]   ? CUBLAS_OP_C
                             : p->transposes[t] ? CUBLAS_OP_T
                                                : CUBLAS_OP_N;
    return call;
}

static cublasStatus_t describe_matrix(const gemm *call, int tensor, cublasLtMatrixLayout_t layout) {
    const cublas *blas = call->blas;
    const blas_plan *p = call->plan;
    const int64_t sides[TENSORS][2] = {{p->m, p->k}, {p->k, p->n}, {p->m, p->n}};
    const bool turned = tensor != TENSOR_C && p->transposes[tensor];
    const int32_t batch = (int32_t)p->batch;
    TRY_CUBLAS(blas->LtMatrixLayoutInit_internal(
        layout, sizeof *layout, call->types[tensor], (uint64_t)sides[tensor][turned],
        (uint64_t)sides[tensor][!turned], p->leading[tensor]));
    if (batch == 1)
        return CUBLAS_STATUS_SUCCESS;
    TRY_CUBLAS(blas->LtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch,
                                                sizeof batch));
    return blas->LtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                            &p->batch_strides[tensor], sizeof(int64_t));
}

static cublasStatus_t describe_to_lt(const gemm *call, lt_gemm *lt) {
    const cublas *blas = call->blas;
    cublasLtMatmulDesc_t operation = &lt->operation;
    const cublasLtPointerMode_t mode =
        call->has_host_scalars ? CUBLASLT_POINTER_MODE_HOST : CUBLASLT_POINTER_MODE_DEVICE;
    TRY_CUBLAS(blas->LtMatmulDescInit_internal(operation, sizeof *operation, call->compute,
                                               call->sum_type));
    TRY_CUBLAS(blas->LtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA,
                                              &call->operations[TENSOR_A], sizeof(int32_t)));
    TRY_CUBLAS(blas->LtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSB,
                                              &call->operations[TENSOR_B], sizeof(int32_t)));
    TRY_CUBLAS(blas->LtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_POINTER_MODE, &mode,
                                              sizeof mode));
    for (int t = 0; t < TENSORS; ++t)
        TRY_CUBLAS(describe_matrix(call, t, &lt->layouts[t]));
    return CUBLAS_STATUS_SUCCESS;
}

/* Of every matrix in the tensor's batch, given that of the first. */
static uint32_t batch_alignment(const blas_plan *p, int tensor, unsigned first) {
    const int size = element_bytes_of(tensor == TENSOR_C ? p->c_type : p->type);
    const uint64_t step = (uint64_t)(p->batch_strides[tensor] * size);
    return 1U << __builtin_ctzll(step | (first > (unsigned)size ? first : (unsigned)size));
}

/* The parts of a split 16-bit sum must be added in F32. Gauss's complex product in three
   multiplications would lose a small imaginary part. */
static cublasStatus_t state_wishes(const gemm *call, unsigned alignment,
                                   cublasLtMatmulPreference_t wishes) {
    static const cublasLtMatmulPreferenceAttributes_t alignments[] = {
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES};
    const cublas *blas = call->blas;
    const uint32_t reductions = call->plan->c_type < CONTRACT_F32
                                    ? CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE
                                    : CUBLASLT_REDUCTION_SCHEME_MASK;
    const uint64_t methods = ~CUBLASLT_NUMERICAL_IMPL_FLAGS_GAUSSIAN;
    TRY_CUBLAS(blas->LtMatmulPreferenceInit_internal(wishes, sizeof *wishes));
    TRY_CUBLAS(blas->LtMatmulPreferenceSetAttribute(wishes, CUBLASLT_MATMUL_PREF_IMPL_MASK,
                                                    &methods, sizeof methods));
    for (int t = 0; t <= TENSORS; ++t) {
        const uint32_t bytes = batch_alignment(call->plan, t < TENSORS ? t : TENSOR_C, alignment);
        TRY_CUBLAS(
            blas->LtMatmulPreferenceSetAttribute(wishes, alignments[t], &bytes, sizeof bytes));
    }
    return blas->LtMatmulPreferenceSetAttribute(wishes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                                &reductions, sizeof reductions);
}

/* Told of less than its advised workspace, cuBLAS takes slower kernels even where the best needs
   none. So it is told the truth only if the best does not fit. */
static cublasStatus_t find_kernel(const gemm *call, unsigned alignment, blas_kernel *found) {
    const cublas *blas = call->blas;
    const uint64_t offers[] = {CUBLAS_ADVISED_WORKSPACE, call->workspace_bytes};
    lt_gemm lt;
    cublasLtMatmulPreferenceOpaque_t wishes;
    TRY_CUBLAS(describe_to_lt(call, &lt));
    TRY_CUBLAS(state_wishes(call, alignment, &wishes));
    for (int offer = 0; offer < 2 && !found->is_known; ++offer) {
        cublasLtMatmulHeuristicResult_t best = {0};
        int count = 0;
        TRY_CUBLAS(blas->LtMatmulPreferenceSetAttribute(
            &wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &offers[offer], sizeof *offers));
        TRY_CUBLAS(blas->LtMatmulAlgoGetHeuristic(
            blas->lt_handle, &lt.operation, &lt.layouts[TENSOR_A], &lt.layouts[TENSOR_B],
            &lt.layouts[TENSOR_C], &lt.layouts[TENSOR_C], &wishes, 1, &best, &count));
        found->is_known = count == 1 && best.workspaceSize <= call->workspace_bytes;
        memcpy(found->algorithm, &best.algo, sizeof found->algorithm);
    }
    return CUBLAS_STATUS_SUCCESS;
}

static bool is_refusal(cublasStatus_t status) {
    return status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_INVALID_VALUE;
}

sinter_status cuda_find_blas_kernel(sinter_context *ctx, const blas_plan *plan,
                                    blas_promise promise, blas_kernel *found) {
    const int64_t *leading = plan->leading;
    *found = (blas_kernel){0};
    if ((plan->m | plan->n | plan->k | plan->batch | leading[0] | leading[1] | leading[2]) >
        INT32_MAX)
        return SINTER_OK;
    const gemm call = describe(ctx->state, plan, promise.has_host_scalars);
    const cublasStatus_t status = find_kernel(&call, promise.alignment, found);
    return is_refusal(status) ? SINTER_OK : cublas_check(call.blas, status);
}

/* `scalars` are as blas_store_scalars leaves them. */
static cublasStatus_t multiply_with_known_kernel(const gemm *call, const double *scalars,
                                                 cudaStream_t stream) {
    const blas_plan *p = call->plan;
    lt_gemm lt;
    cublasLtMatmulAlgo_t algorithm;
    memcpy(&algorithm, p->kernel.algorithm, sizeof algorithm);
    TRY_CUBLAS(describe_to_lt(call, &lt));
    return call->blas->LtMatmul(call->blas->lt_handle, &lt.operation, scalars, p->data[TENSOR_A],
                                &lt.layouts[TENSOR_A], p->data[TENSOR_B], &lt.layouts[TENSOR_B],
                                scalars + 2, p->data[TENSOR_C], &lt.layouts[TENSOR_C],
                                p->data[TENSOR_C], &lt.layouts[TENSOR_C], &algorithm,
                                p->workspace + BLAS_SCALAR_BYTES, call->workspace_bytes, stream);
}

static cublasStatus_t multiply_with_any_kernel(const gemm *call, const double *scalars,
                                               cudaStream_t stream) {
    const cublas *blas = call->blas;
    const blas_plan *p = call->plan;
    const cudaDataType *types = call->types;
    TRY_CUBLAS(blas->SetStream_v2(blas->handle, stream)); /* resets the workspace */
    TRY_CUBLAS(blas->SetWorkspace_v2(blas->handle, p->workspace + BLAS_SCALAR_BYTES,
                                     call->workspace_bytes));
    TRY_CUBLAS(blas->SetPointerMode_v2(blas->handle, call->has_host_scalars
                                                         ? CUBLAS_POINTER_MODE_HOST
                                                         : CUBLAS_POINTER_MODE_DEVICE));
    if (p->batch == 1)
        return blas->GemmEx_64(blas->handle, call->operations[0], call->operations[1], p->m, p->n,
                               p->k, scalars, p->data[0], types[0], p->leading[0], p->data[1],
                               types[1], p->leading[1], scalars + 2, p->data[2], types[2],
                               p->leading[2], call->compute, CUBLAS_GEMM_DEFAULT);
    return blas->GemmStridedBatchedEx_64(
        blas->handle, call->operations[0], call->operations[1], p->m, p->n, p->k, scalars,
        p->data[0], types[0], p->leading[0], p->batch_strides[0], p->data[1], types[1],
        p->leading[1], p->batch_strides[1], scalars + 2, p->data[2], types[2], p->leading[2],
        p->batch_strides[2], p->batch, call->compute, CUBLAS_GEMM_DEFAULT);
}

static sinter_status call_cublas(sinter_context *ctx, const void *argument) {
    const blas_plan *plan = argument;
    const cuda_state *gpu = ctx->state;
    const gemm call = describe(gpu, plan, blas_has_host_scalars(plan));
    _Alignas(16) double on_host[4];
    if (call.has_host_scalars)
        blas_store_scalars(plan, on_host);
    else
        TRY(cuda_check(gpu_store_blas_scalars(&gpu->queue, plan), "launching"));
    const double *scalars = call.has_host_scalars ? on_host : (const double *)plan->workspace;
    const cublasStatus_t status =
        plan->kernel.is_known ? multiply_with_known_kernel(&call, scalars, gpu->queue.stream)
                              : CUBLAS_STATUS_NOT_SUPPORTED;
    return cublas_check(call.blas, is_refusal(status)
                                       ? multiply_with_any_kernel(&call, scalars, gpu->queue.stream)
                                       : status);
}

sinter_status cuda_multiply_matrices(sinter_context *ctx, const blas_plan *plan) {
    return cuda_call_out(ctx, call_cublas, plan);
}
