/* reduce.host and reduce.device: F64, against the cuBLAS calls that do the same. */
#include "perf/gpu/cublas_peer.h"
#include "perf/workload.h"

#include <inttypes.h>

enum {
    PERIOD = 1 << 10,
    HOST_ROUNDS = 9, /* the two take turns, because the host's latency drifts */
    HOST_SAMPLES = 201,
};

static const struct operation {
    const char *name, *baseline;
} operations[] = {{"dot", "cublasDdot"},
                  {"axpy_sqnorm", "cublasDaxpy, Ddot"},
                  {"cg_update", "cublasDaxpy, Daxpy, Ddot"},
                  {"norm2", "cublasDnrm2"}};
enum { DOT, AXPY_SQNORM, CG_UPDATE, NORM2 };

typedef struct peer_call {
    cublas_peer cublas;
    workload *work;
    int operation;
    const double *a; /* a and -a, where the pointer mode wants them */
} peer_call;

static void call_cublas(void *argument, int index) {
    const peer_call *peer = argument;
    cublasHandle_t handle = peer->cublas.handle;
    const int n = (int)peer->work->length;
    double *x = workload_vector(peer->work, 0, index);
    if (peer->operation == NORM2) {
        MUST_CUDA(cublasDnrm2(handle, n, x, 1, peer->work->result));
        return;
    }
    double *y = workload_vector(peer->work, 1, index);
    if (peer->operation == AXPY_SQNORM) {
        MUST_CUDA(cublasDaxpy(handle, n, peer->a, x, 1, y, 1));
        x = y;
    } else if (peer->operation == CG_UPDATE) {
        double *r = workload_vector(peer->work, 3, index);
        MUST_CUDA(cublasDaxpy(handle, n, peer->a, x, 1, workload_vector(peer->work, 2, index), 1));
        MUST_CUDA(cublasDaxpy(handle, n, peer->a + 1, y, 1, r, 1));
        x = y = r;
    }
    MUST_CUDA(cublasDdot(handle, n, x, 1, y, 1, peer->work->result));
}

static double time_calls(const workload *work, timed_call call, void *argument, bool to_host) {
    return to_host ? wall_microseconds(call, argument, HOST_SAMPLES)
                   : rotated_microseconds(work->ctx, call, argument, work->slots);
}

static void compare(sinter_context *ctx, int operation, int64_t length, bool to_host) {
    if (!begin_case("%s f64 %" PRId64, operations[operation].name, length))
        return;
    workload work;
    workload_open(&work, ctx, functor_named(operations[operation].name), SINTER_F64, length, PERIOD,
                  rotation_slots(length * (int64_t)sizeof(double)), to_host);
    const double a[] = {work.a, -work.a};
    sinter_tensor device_a;
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){2}, &device_a));
    must(sinter_upload(ctx, a, &device_a));
    peer_call peer = {
        cublas_peer_open(ctx, to_host ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE),
        &work, operation, to_host ? a : device_a.data};

    workload_check(&work, workload_call, &work, 0);
    workload_check(&work, call_cublas, &peer, 1);
    const int rounds = to_host ? HOST_ROUNDS : 1;
    double own[HOST_ROUNDS], peers[HOST_ROUNDS];
    for (int round = 0; round < rounds; ++round) {
        own[round] = time_calls(&work, workload_call, &work, to_host);
        peers[round] = time_calls(&work, call_cublas, &peer, to_host);
    }
    report_case((measurement){median(own, rounds), median(peers, rounds),
                              operations[operation].baseline, workload_bytes(&work)});
    cublas_peer_close(ctx, &peer.cublas);
    must(sinter_tensor_free(ctx, &device_a));
    workload_close(&work);
}

void bench_reduce_host(sinter_context *ctx) {
    static const int powers[] = {10, 14, 17, 20};
    for (int operation = DOT; operation <= CG_UPDATE; ++operation)
        for (size_t p = 0; p < COUNT_OF(powers); ++p)
            compare(ctx, operation, INT64_C(1) << powers[p], true);
}

void bench_reduce_device(sinter_context *ctx) {
    static const int powers[] = {10, 17, 20, 23, 27};
    for (int operation = DOT; operation <= NORM2; ++operation)
        for (size_t p = 0; p < COUNT_OF(powers); ++p)
            compare(ctx, operation, INT64_C(1) << powers[p], false);
}
