#include "perf/gpu/cublas_peer.h"

cublas_peer cublas_peer_open(sinter_context *ctx, cublasPointerMode_t mode) {
    const int64_t bytes = 32 << 20; /* what NVIDIA advises for Hopper */
    cublas_peer peer;
    must(sinter_tensor_alloc(ctx, SINTER_U8, 1, &bytes, &peer.workspace));
    MUST_CUDA(cublasCreate(&peer.handle));
    MUST_CUDA(cublasSetStream(peer.handle, sinter_get_stream(ctx)));
    MUST_CUDA(cublasSetWorkspace(peer.handle, peer.workspace.data, (size_t)bytes));
    MUST_CUDA(cublasSetPointerMode(peer.handle, mode));
    return peer;
}

void cublas_peer_close(sinter_context *ctx, cublas_peer *peer) {
    MUST_CUDA(cublasDestroy(peer->handle));
    must(sinter_tensor_free(ctx, &peer->workspace));
}
