#include "perf/gpu/cg_peer.h"

#include "perf/gpu/cublas_peer.h"
#include "perf/gpu/peer_kernels.h"

#include <cusparse.h>
#include <math.h>

enum { X, R, P, Q, VECTORS };
/* RR has two places, which iterations use in turn. ALPHA and BETA are followed by their negatives.
 */
enum { ONE, PQ, RR, ALPHA = RR + 2, BETA = ALPHA + 2, SCALARS = BETA + 2 };

typedef struct cg_peer {
    sinter_context *ctx;
    const sinter_tensor *b;
    cublas_peer cublas;
    cusparseHandle_t cusparse;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t p, q;
    cusparseSpMVAlg_t algorithm;
    bool uses_geam; /* for p = r + beta p, instead of scal and axpy */
    sinter_tensor vectors[VECTORS], scalars, buffer;
} cg_peer;

static const double one = 1, zero = 0;

#define SPMV_ARGUMENTS(cg)                                                                         \
    (cg)->cusparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (cg)->matrix, (cg)->p, &zero, (cg)->q, \
        CUDA_R_64F, (cg)->algorithm

static void restart(cg_peer *cg) {
    must(sinter_fill(cg->ctx, sinter_real(1), &cg->scalars));
    must(sinter_fill(cg->ctx, sinter_real(0), &cg->vectors[X]));
    must(sinter_axpby(cg->ctx, sinter_real(1), sinter_real(0), cg->b, &cg->vectors[R]));
    must(sinter_axpby(cg->ctx, sinter_real(1), sinter_real(0), cg->b, &cg->vectors[P]));
    must(sinter_sqnorm(cg->ctx, cg->b, (double *)cg->scalars.data + RR));
}

static void iterate(void *argument, int index) {
    const cg_peer *cg = argument;
    cublasHandle_t blas = cg->cublas.handle;
    cudaStream_t stream = sinter_get_stream(cg->ctx);
    const int n = (int)cg->b->shape[0];
    double *x = cg->vectors[X].data, *r = cg->vectors[R].data, *p = cg->vectors[P].data,
           *q = cg->vectors[Q].data;
    double *s = cg->scalars.data, *rr = s + RR + index % 2, *next_rr = s + RR + 1 - index % 2;
    MUST_CUDA(cusparseSpMV(SPMV_ARGUMENTS(cg), cg->buffer.data));
    MUST_CUDA(cublasDdot(blas, n, p, 1, q, 1, s + PQ));
    launch_quotient(stream, rr, s + PQ, s + ALPHA);
    MUST_CUDA(cublasDaxpy(blas, n, s + ALPHA, p, 1, x, 1));
    MUST_CUDA(cublasDaxpy(blas, n, s + ALPHA + 1, q, 1, r, 1));
    MUST_CUDA(cublasDdot(blas, n, r, 1, r, 1, next_rr));
    launch_quotient(stream, next_rr, rr, s + BETA);
    if (cg->uses_geam) {
        MUST_CUDA(
            cublasDgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, s + BETA, p, n, s + ONE, r, n, p, n));
    } else {
        MUST_CUDA(cublasDscal(blas, n, s + BETA, p, 1));
        MUST_CUDA(cublasDaxpy(blas, n, s + ONE, r, 1, p, 1));
    }
}

static cg_peer_result measure_variant(cg_peer *cg, const sinter_csr_arrays *a, int iterations) {
    size_t bytes;
    MUST_CUDA(cusparseCreateCsr(&cg->matrix, a->rows, a->cols, a->entries, (void *)a->row_offsets,
                                (void *)a->columns, (void *)a->values, CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    MUST_CUDA(cusparseSpMV_bufferSize(SPMV_ARGUMENTS(cg), &bytes));
    must(sinter_tensor_alloc(cg->ctx, SINTER_U8, 1, &(int64_t){(int64_t)bytes}, &cg->buffer));
    MUST_CUDA(cusparseSpMV_preprocess(SPMV_ARGUMENTS(cg), cg->buffer.data));

    cg_peer_result result;
    restart(cg);
    for (int i = 0; i < iterations; ++i)
        iterate(cg, i);
    must(sinter_norm2(cg->ctx, &cg->vectors[R], &result.residual));
    restart(cg);
    result.microseconds = device_microseconds(cg->ctx, iterate, cg, iterations, false);
    must(sinter_tensor_free(cg->ctx, &cg->buffer));
    MUST_CUDA(cusparseDestroySpMat(cg->matrix));
    return result;
}

cg_peer_result cg_peer_measure(sinter_context *ctx, const sinter_csr_arrays *a,
                               const sinter_tensor *b, int iterations) {
    cg_peer cg = {.ctx = ctx, .b = b, .cublas = cublas_peer_open(ctx, CUBLAS_POINTER_MODE_DEVICE)};
    for (int v = 0; v < VECTORS; ++v)
        must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a->rows, &cg.vectors[v]));
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){SCALARS}, &cg.scalars));
    MUST_CUDA(cusparseCreate(&cg.cusparse));
    MUST_CUDA(cusparseSetStream(cg.cusparse, sinter_get_stream(ctx)));
    MUST_CUDA(cusparseCreateDnVec(&cg.p, a->rows, cg.vectors[P].data, CUDA_R_64F));
    MUST_CUDA(cusparseCreateDnVec(&cg.q, a->rows, cg.vectors[Q].data, CUDA_R_64F));

    cg_peer_result best = {INFINITY, NAN};
    for (int variant = 0; variant < 4; ++variant) {
        cg.algorithm = variant / 2 ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1;
        cg.uses_geam = variant % 2;
        const cg_peer_result result = measure_variant(&cg, a, iterations);
        if (result.microseconds < best.microseconds)
            best = result;
    }

    MUST_CUDA(cusparseDestroyDnVec(cg.p));
    MUST_CUDA(cusparseDestroyDnVec(cg.q));
    MUST_CUDA(cusparseDestroy(cg.cusparse));
    cublas_peer_close(ctx, &cg.cublas);
    for (int v = 0; v < VECTORS; ++v)
        must(sinter_tensor_free(ctx, &cg.vectors[v]));
    must(sinter_tensor_free(ctx, &cg.scalars));
    return best;
}
