#include "perf/gpu/sparse_peer.h"

#include "tests/reference/numbers.h"

#include <stdlib.h>

static const double one = 1, zero = 0;

#define SPMV_ARGUMENTS(peer)                                                                     \
    (peer)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (peer)->matrices[(peer)->algorithm], \
        (peer)->x, &zero, (peer)->y, CUDA_R_64F,                                                 \
        (peer)->algorithm ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1

sinter_tensor uploaded_vector(sinter_context *ctx, sinter_dtype dtype, int64_t length,
                              const void *host) {
    sinter_tensor tensor;
    must(sinter_tensor_alloc(ctx, dtype, 1, &length, &tensor));
    must(sinter_upload(ctx, host, &tensor));
    return tensor;
}

sinter_tensor random_vector(sinter_context *ctx, int64_t length) {
    double *host = must_allocate(length, sizeof *host);
    random_source random = {1};
    for (int64_t i = 0; i < length; ++i)
        host[i] = creal(random_number(&random, SINTER_F64, 0));
    const sinter_tensor tensor = uploaded_vector(ctx, SINTER_F64, length, host);
    free(host);
    return tensor;
}

void sparse_peer_open(sparse_peer *peer, sinter_context *ctx, const sinter_csr_arrays *host) {
    const int64_t rows = host->rows;
    *peer =
        (sparse_peer){.ctx = ctx,
                      .rows = rows,
                      .entries = host->entries,
                      .arrays = {uploaded_vector(ctx, SINTER_I32, rows + 1, host->row_offsets),
                                 uploaded_vector(ctx, SINTER_I32, host->entries, host->columns),
                                 uploaded_vector(ctx, SINTER_F64, host->entries, host->values)}};
    sinter_csr_arrays a = *host;
    a.row_offsets = peer->arrays[0].data;
    a.columns = peer->arrays[1].data;
    a.values = peer->arrays[2].data;
    must(sinter_csr_wrap(ctx, &a, &peer->own));

    MUST_CUDA(cusparseCreate(&peer->handle));
    MUST_CUDA(cusparseSetStream(peer->handle, sinter_get_stream(ctx)));
    /* Any vectors will do until a product names its own. */
    MUST_CUDA(cusparseCreateDnVec(&peer->x, rows, peer->arrays[2].data, CUDA_R_64F));
    MUST_CUDA(
        cusparseCreateDnVec(&peer->y, rows, (double *)peer->arrays[2].data + rows, CUDA_R_64F));
    for (int k = 0; k < PEER_ALGORITHMS; ++k) {
        size_t bytes;
        peer->algorithm = k;
        MUST_CUDA(cusparseCreateCsr(&peer->matrices[k], rows, rows, a.entries, peer->arrays[0].data,
                                    peer->arrays[1].data, peer->arrays[2].data, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        MUST_CUDA(cusparseSpMV_bufferSize(SPMV_ARGUMENTS(peer), &bytes));
        must(sinter_tensor_alloc(ctx, SINTER_U8, 1, &(int64_t){(int64_t)bytes}, &peer->buffers[k]));
        MUST_CUDA(cusparseSpMV_preprocess(SPMV_ARGUMENTS(peer), peer->buffers[k].data));
    }
}

void sparse_peer_close(sparse_peer *peer) {
    for (int k = 0; k < PEER_ALGORITHMS; ++k) {
        MUST_CUDA(cusparseDestroySpMat(peer->matrices[k]));
        must(sinter_tensor_free(peer->ctx, &peer->buffers[k]));
    }
    MUST_CUDA(cusparseDestroyDnVec(peer->x));
    MUST_CUDA(cusparseDestroyDnVec(peer->y));
    MUST_CUDA(cusparseDestroy(peer->handle));
    sinter_csr_destroy(peer->own);
    for (size_t i = 0; i < COUNT_OF(peer->arrays); ++i)
        must(sinter_tensor_free(peer->ctx, &peer->arrays[i]));
}

void sparse_peer_multiply(const sparse_peer *peer, const double *x, double *y) {
    MUST_CUDA(cusparseDnVecSetValues(peer->x, (void *)x));
    MUST_CUDA(cusparseDnVecSetValues(peer->y, y));
    MUST_CUDA(cusparseSpMV(SPMV_ARGUMENTS(peer), peer->buffers[peer->algorithm].data));
}
