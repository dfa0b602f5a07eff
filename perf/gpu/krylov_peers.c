#include "perf/gpu/krylov_peers.h"

#include "perf/gpu/peer_kernels.h"

#include <math.h>

enum { X, R, P, Q, SHADOW, T, BICGSTAB_VECTORS, CG_VECTORS = SHADOW, BASIS = R };
/* RR has two places, which iterations use in turn. ALPHA and BETA are followed by
   their negatives. */
enum { ONE, PQ, RR, ALPHA = RR + 2, BETA = ALPHA + 2, SCALARS = 2 * PEER_RESTART + 1 };

static const double one = 1, minus_one = -1, zero = 0;

void krylov_peer_open(krylov_peer *peer, sparse_peer *a, const double *b, sinter_method method) {
    const int64_t count = method == SINTER_CG         ? CG_VECTORS
                          : method == SINTER_BICGSTAB ? BICGSTAB_VECTORS
                                                      : BASIS + PEER_RESTART + 1;
    *peer =
        (krylov_peer){.a = a, .cublas = cublas_peer_open(a->ctx, CUBLAS_POINTER_MODE_HOST), .b = b};
    must(sinter_tensor_alloc(a->ctx, SINTER_F64, 2, (int64_t[]){count, a->rows}, &peer->vectors));
    must(sinter_tensor_alloc(a->ctx, SINTER_F64, 1, &(int64_t){SCALARS}, &peer->scalars));
    MUST_CUDA(cudaMallocHost((void **)&peer->pinned, SCALARS * sizeof(double)));
}

void krylov_peer_close(krylov_peer *peer) {
    cublas_peer_close(peer->a->ctx, &peer->cublas);
    must(sinter_tensor_free(peer->a->ctx, &peer->vectors));
    must(sinter_tensor_free(peer->a->ctx, &peer->scalars));
    MUST_CUDA(cudaFreeHost(peer->pinned));
}

void krylov_peer_choose(krylov_peer *peer, int variant) {
    peer->a->algorithm = variant / 2;
    peer->uses_geam = variant % 2;
}

static double *vector(const krylov_peer *peer, int which) {
    return (double *)peer->vectors.data + which * peer->a->rows;
}

static cudaStream_t stream_of(const krylov_peer *peer) {
    return sinter_get_stream(peer->a->ctx);
}

static void multiply(const krylov_peer *peer, int x, int y) {
    sparse_peer_multiply(peer->a, vector(peer, x), vector(peer, y));
}

static void axpy(const krylov_peer *peer, const double *a, int x, int y) {
    MUST_CUDA(cublasDaxpy(peer->cublas.handle, (int)peer->a->rows, a, vector(peer, x), 1,
                          vector(peer, y), 1));
}

static void scale(const krylov_peer *peer, const double *a, int x) {
    MUST_CUDA(cublasDscal(peer->cublas.handle, (int)peer->a->rows, a, vector(peer, x), 1));
}

static void dot_into(const krylov_peer *peer, int x, int y, double *result) {
    MUST_CUDA(cublasDdot(peer->cublas.handle, (int)peer->a->rows, vector(peer, x), 1,
                         vector(peer, y), 1, result));
}

static double dot(const krylov_peer *peer, int x, int y) {
    double result;
    dot_into(peer, x, y, &result);
    return result;
}

/* p = r + beta p */
static void turn(const krylov_peer *peer, const double *beta, const double *unit) {
    const int n = (int)peer->a->rows;
    double *p = vector(peer, P);
    if (peer->uses_geam) {
        MUST_CUDA(cublasDgeam(peer->cublas.handle, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, beta, p, n, unit,
                              vector(peer, R), n, p, n));
    } else {
        scale(peer, beta, P);
        axpy(peer, unit, R, P);
    }
}

/* x = 0, and the vectors from R to `last` take b. */
static void start(const krylov_peer *peer, int last) {
    const size_t bytes = (size_t)peer->a->rows * sizeof(double);
    MUST_CUDA(cudaMemsetAsync(vector(peer, X), 0, bytes, stream_of(peer)));
    for (int v = R; v <= last; ++v)
        MUST_CUDA(
            cudaMemcpyAsync(vector(peer, v), peer->b, bytes, cudaMemcpyDefault, stream_of(peer)));
}

static void finish(krylov_peer *peer, double residual) {
    MUST_CUDA(cudaStreamSynchronize(stream_of(peer)));
    peer->residual = residual;
}

void peer_cg(void *argument, int index) {
    krylov_peer *peer = argument;
    (void)index;
    start(peer, P);
    double rr = dot(peer, R, R);
    for (int i = 0; i < peer->iterations; ++i) {
        multiply(peer, P, Q);
        const double before = rr, alpha = rr / dot(peer, P, Q);
        axpy(peer, &alpha, P, X);
        axpy(peer, &(double){-alpha}, Q, R);
        rr = dot(peer, R, R);
        turn(peer, &(double){rr / before}, &one);
    }
    finish(peer, sqrt(rr));
}

static void iterate_on_the_device(void *argument, int index) {
    const krylov_peer *peer = argument;
    double *s = peer->scalars.data, *rr = s + RR + index % 2, *next_rr = s + RR + 1 - index % 2;
    multiply(peer, P, Q);
    dot_into(peer, P, Q, s + PQ);
    launch_quotient(stream_of(peer), rr, s + PQ, s + ALPHA);
    axpy(peer, s + ALPHA, P, X);
    axpy(peer, s + ALPHA + 1, Q, R);
    dot_into(peer, R, R, next_rr);
    launch_quotient(stream_of(peer), next_rr, rr, s + BETA);
    turn(peer, s + BETA, s + ONE);
}

static void start_on_the_device(krylov_peer *peer) {
    start(peer, P);
    must(sinter_fill(peer->a->ctx, sinter_real(1), &peer->scalars));
    dot_into(peer, R, R, (double *)peer->scalars.data + RR);
}

double peer_cg_in_a_graph(krylov_peer *peer) {
    MUST_CUDA(cublasSetPointerMode(peer->cublas.handle, CUBLAS_POINTER_MODE_DEVICE));
    start_on_the_device(peer);
    for (int i = 0; i < peer->iterations; ++i)
        iterate_on_the_device(peer, i);
    const sinter_tensor r = sinter_vector(vector(peer, R), SINTER_F64, peer->a->rows);
    must(sinter_norm2(peer->a->ctx, &r, &peer->residual));
    start_on_the_device(peer);
    const double time =
        device_microseconds(peer->a->ctx, iterate_on_the_device, peer, peer->iterations, false);
    MUST_CUDA(cublasSetPointerMode(peer->cublas.handle, CUBLAS_POINTER_MODE_HOST));
    return time;
}

/* v lives in Q, and s in R. */
void peer_bicgstab(void *argument, int index) {
    krylov_peer *peer = argument;
    (void)index;
    start(peer, SHADOW);
    double rho = dot(peer, R, R), rr = rho;
    for (int i = 0; i < peer->iterations; ++i) {
        multiply(peer, P, Q);
        const double before = rho, alpha = rho / dot(peer, SHADOW, Q);
        axpy(peer, &(double){-alpha}, Q, R);
        multiply(peer, R, T);
        axpy(peer, &alpha, P, X);
        const double omega = dot(peer, T, R) / dot(peer, T, T);
        axpy(peer, &omega, R, X);
        axpy(peer, &(double){-omega}, T, R);
        rr = dot(peer, R, R);
        rho = dot(peer, SHADOW, R);
        axpy(peer, &(double){-omega}, Q, P);
        turn(peer, &(double){rho / before * alpha / omega}, &one);
    }
    finish(peer, sqrt(rr));
}

static void gemv(const krylov_peer *peer, cublasOperation_t side, int count, const double *alpha,
                 const double *x, const double *beta, double *y) {
    const int n = (int)peer->a->rows;
    MUST_CUDA(cublasDgemv(peer->cublas.handle, side, n, count, alpha, vector(peer, BASIS), n, x, 1,
                          beta, y, 1));
}

/* Classical Gram-Schmidt twice, with one wait, for the whole column of the Hessenberg matrix. */
static void arnoldi_step(const krylov_peer *peer, int j, double *column) {
    double *dots = peer->scalars.data, *w = vector(peer, BASIS + j + 1);
    multiply(peer, BASIS + j, BASIS + j + 1);
    for (int pass = 0; pass < 2; ++pass) {
        gemv(peer, CUBLAS_OP_T, j + 1, &one, w, &zero, dots + pass * PEER_RESTART);
        gemv(peer, CUBLAS_OP_N, j + 1, &minus_one, dots + pass * PEER_RESTART, &one, w);
    }
    MUST_CUDA(cublasSetPointerMode(peer->cublas.handle, CUBLAS_POINTER_MODE_DEVICE));
    dot_into(peer, BASIS + j + 1, BASIS + j + 1, dots + 2 * PEER_RESTART);
    MUST_CUDA(cublasSetPointerMode(peer->cublas.handle, CUBLAS_POINTER_MODE_HOST));
    MUST_CUDA(cudaMemcpyAsync(peer->pinned, dots, SCALARS * sizeof *dots, cudaMemcpyDefault,
                              stream_of(peer)));
    MUST_CUDA(cudaStreamSynchronize(stream_of(peer)));
    for (int i = 0; i <= j; ++i)
        column[i] = peer->pinned[i] + peer->pinned[PEER_RESTART + i];
    column[j + 1] = sqrt(peer->pinned[2 * PEER_RESTART]);
    scale(peer, &(double){1 / column[j + 1]}, BASIS + j + 1);
}

static void rotate(double cosine, double sine, double *pair) {
    const double top = cosine * pair[0] + sine * pair[1];
    pair[1] = cosine * pair[1] - sine * pair[0];
    pair[0] = top;
}

/* From the residual in the first basis vector to the next one there. */
static void gmres_cycle(const krylov_peer *peer, double residual) {
    double h[PEER_RESTART][PEER_RESTART + 1], cosines[PEER_RESTART], sines[PEER_RESTART];
    double rhs[PEER_RESTART + 1] = {residual};
    scale(peer, &(double){1 / residual}, BASIS);
    for (int j = 0; j < PEER_RESTART; ++j) {
        arnoldi_step(peer, j, h[j]);
        for (int i = 0; i < j; ++i)
            rotate(cosines[i], sines[i], h[j] + i);
        const double diagonal = hypot(h[j][j], h[j][j + 1]);
        cosines[j] = h[j][j] / diagonal;
        sines[j] = h[j][j + 1] / diagonal;
        h[j][j] = diagonal;
        rotate(cosines[j], sines[j], rhs + j);
    }
    for (int j = PEER_RESTART - 1; j >= 0; --j) {
        peer->pinned[j] = rhs[j] / h[j][j];
        for (int i = 0; i < j; ++i)
            rhs[i] -= h[j][i] * peer->pinned[j];
    }
    MUST_CUDA(cudaMemcpyAsync(peer->scalars.data, peer->pinned, PEER_RESTART * sizeof(double),
                              cudaMemcpyDefault, stream_of(peer)));
    gemv(peer, CUBLAS_OP_N, PEER_RESTART, &one, peer->scalars.data, &one, vector(peer, X));
    multiply(peer, X, BASIS);
    const int n = (int)peer->a->rows;
    MUST_CUDA(cublasDgeam(peer->cublas.handle, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &minus_one,
                          vector(peer, BASIS), n, &one, peer->b, n, vector(peer, BASIS), n));
}

void peer_gmres(void *argument, int index) {
    krylov_peer *peer = argument;
    (void)index;
    start(peer, BASIS);
    for (int done = 0; done < peer->iterations; done += PEER_RESTART)
        gmres_cycle(peer, sqrt(dot(peer, BASIS, BASIS)));
    finish(peer, sqrt(dot(peer, BASIS, BASIS)));
}
