#include "perf/factor/gpu/triangle_peer.h"

#include "perf/gpu/timing.h"

static const double one = 1;

#define SPSV_ARGUMENTS(peer)                                                              \
    (peer)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (peer)->matrix, (peer)->from, \
        (peer)->to, CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, (peer)->analysis

void peer_buffer_reserve(peer_buffer *buffer, size_t bytes) {
    if (bytes <= buffer->bytes)
        return;
    MUST_CUDA(cudaFree(buffer->data));
    MUST_CUDA(cudaMalloc(&buffer->data, bytes));
    buffer->bytes = bytes;
}

triangle_peer triangle_open(cusparseHandle_t handle, const placed_system *factors,
                            cusparseFillMode_t triangle, void *from, void *to) {
    triangle_peer peer = {.handle = handle};
    cusparseDiagType_t diagonal = triangle == CUSPARSE_FILL_MODE_LOWER
                                      ? CUSPARSE_DIAG_TYPE_UNIT
                                      : CUSPARSE_DIAG_TYPE_NON_UNIT;
    MUST_CUDA(cusparseCreateCsr(&peer.matrix, factors->rows, factors->rows, factors->entries,
                                factors->row_offsets.data, factors->columns.data,
                                factors->values.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    MUST_CUDA(cusparseSpMatSetAttribute(peer.matrix, CUSPARSE_SPMAT_FILL_MODE, &triangle,
                                        sizeof triangle));
    MUST_CUDA(cusparseSpMatSetAttribute(peer.matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                        sizeof diagonal));
    MUST_CUDA(cusparseCreateDnVec(&peer.from, factors->rows, from, CUDA_R_64F));
    MUST_CUDA(cusparseCreateDnVec(&peer.to, factors->rows, to, CUDA_R_64F));
    return peer;
}

void triangle_close(triangle_peer *peer) {
    triangle_forget(peer);
    MUST_CUDA(cusparseDestroyDnVec(peer->from));
    MUST_CUDA(cusparseDestroyDnVec(peer->to));
    MUST_CUDA(cusparseDestroySpMat(peer->matrix));
    MUST_CUDA(cudaFree(peer->buffer.data));
}

void triangle_analyse(triangle_peer *peer) {
    size_t bytes;
    MUST_CUDA(cusparseSpSV_createDescr(&peer->analysis));
    MUST_CUDA(cusparseSpSV_bufferSize(SPSV_ARGUMENTS(peer), &bytes));
    peer_buffer_reserve(&peer->buffer, bytes);
    MUST_CUDA(cusparseSpSV_analysis(SPSV_ARGUMENTS(peer), peer->buffer.data));
}

void triangle_forget(triangle_peer *peer) {
    if (peer->analysis)
        MUST_CUDA(cusparseSpSV_destroyDescr(peer->analysis));
    peer->analysis = NULL;
}

void triangle_solve(const triangle_peer *peer) {
    MUST_CUDA(cusparseSpSV_solve(SPSV_ARGUMENTS(peer)));
}
