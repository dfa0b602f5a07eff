/* The contraction groups on a GPU, against a plain cuBLAS product of the same m, n and k. */
#include "perf/contraction.h"
#include "perf/gpu/cublas_peer.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct peer_call {
    cublas_peer peer;
    contraction *product;
} peer_call;

static void call_cublas(void *argument, int index) {
    const peer_call *call = argument;
    const sinter_tensor *t = call->product->tensors;
    const int m = (int)call->product->m, n = (int)call->product->n, k = (int)call->product->k;
    const float one = 1, zero = 0;
    cublasHandle_t handle = call->peer.handle;
    (void)index;
    if (t->dtype == SINTER_F32)
        MUST_CUDA(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, t[0].data, m,
                              t[1].data, k, &zero, t[2].data, m));
    else if (t->dtype == SINTER_F64)
        MUST_CUDA(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &(double){1}, t[0].data, m,
                              t[1].data, k, &(double){0}, t[2].data, m));
    else
        MUST_CUDA(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, t[0].data,
                               CUDA_R_16F, m, t[1].data, CUDA_R_16F, k, &zero, t[2].data,
                               CUDA_R_16F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static sinter_contraction *plan_of(contraction *p) {
    sinter_contraction *plan;
    must(sinter_contraction_create(p->ctx, NULL, p->spec, &p->tensors[0], &p->tensors[1],
                                   &p->tensors[2], &plan));
    return plan;
}

static void measure(peer_call *peer, contraction *product, int calls, bool cold) {
    sinter_context *ctx = product->ctx;
    sinter_contraction_info info = SINTER_CONTRACTION_INFO_INIT;
    sinter_contraction *plan = plan_of(product);
    must(sinter_contraction_get_info(plan, &info));
    if ((double)info.workspace_bytes > product->bytes)
        give_up("the workspace is larger than the operands");
    char baseline[200];
    snprintf(baseline, sizeof baseline, "cuBLAS; Sinter: %s", info.description);
    sinter_contraction_destroy(plan);
    if (!peer->peer.handle)
        peer->peer = cublas_peer_open(ctx, CUBLAS_POINTER_MODE_HOST);
    peer->product = product;
    contraction_check(product, contraction_call, product);
    const double own = device_microseconds(ctx, contraction_call, product, calls, cold);
    report_case((measurement){own, device_microseconds(ctx, call_cublas, peer, calls, cold),
                              baseline, product->bytes});
    contraction_close(product);
}

static void close_peer(sinter_context *ctx, peer_call *peer) {
    if (peer->peer.handle)
        cublas_peer_close(ctx, &peer->peer);
}

void bench_contract_eigen(sinter_context *ctx) {
    peer_call peer = {0};
    for (int s = 0; s < EIGEN_SHAPES; ++s) {
        const int64_t *shape = eigen_shapes[s];
        contraction product;
        if (!begin_case("%" PRId64 ",%" PRId64 ",%" PRId64, shape[0], shape[1], shape[2]))
            continue;
        matrix_product_open(&product, ctx, shape);
        measure(&peer, &product, 100, false);
    }
    close_peer(ctx, &peer);
}

/* After a heading, each line has a family, a spec, and its extents in F32 and in F64, as
 * a=384,b=24. */
static void bench_tccg(sinter_context *ctx, sinter_dtype dtype) {
    const char *folder = getenv("SINTER_TEST_DATA");
    char path[PATH_MAX], line[512], family[sizeof line], spec[64], lists[2][128];
    snprintf(path, sizeof path, "%s/tccg.tsv", folder ? folder : "");
    FILE *table = folder ? fopen(path, "r") : NULL;
    if (!table) {
        fputs("the TCCG cases are skipped: SINTER_TEST_DATA names no folder with tccg.tsv\n",
              stderr);
        return;
    }
    peer_call peer = {0};
    while (fgets(line, sizeof line, table)) {
        if (sscanf(line, "%511s %63s %127s %127s", family, spec, lists[0], lists[1]) != 4 ||
            !strstr(spec, "->"))
            continue;
        for (char *c = family; *c; ++c) /* a case's name goes into JSON as it is */
            if (!isalnum((unsigned char)*c))
                *c = '_';
        if (!begin_case("%.15s %s", family, spec))
            continue;
        int64_t extents[128] = {0};
        for (const char *sign = lists[dtype == SINTER_F64]; (sign = strchr(sign + 1, '='));)
            extents[sign[-1] & 127] = strtoll(sign + 1, NULL, 10);
        contraction product;
        contraction_open(&product, ctx, dtype, spec, extents);
        measure(&peer, &product, product.m * product.n * product.k > 100000000000 ? 1 : 4, true);
    }
    close_peer(ctx, &peer);
    fclose(table);
}

void bench_contract_f32(sinter_context *ctx) {
    bench_tccg(ctx, SINTER_F32);
}

void bench_contract_f64(sinter_context *ctx) {
    bench_tccg(ctx, SINTER_F64);
}

void bench_contract_f16(sinter_context *ctx) {
    bench_tccg(ctx, SINTER_F16);
}

typedef struct planned_call {
    sinter_contraction *plan;
    contraction *product;
} planned_call;

static void call_plan(void *argument, int index) {
    const planned_call *call = argument;
    sinter_tensor *t = call->product->tensors;
    (void)index;
    must(sinter_contraction_run(call->product->ctx, call->plan, sinter_real(1), &t[0], &t[1],
                                sinter_real(0), &t[2]));
}

/* The host's time for a call, in short turns so that the stream never fills. */
void bench_contract_cache(sinter_context *ctx) {
    enum { TURNS = 41, CALLS = 51 };
    if (!begin_case("host time of a cached call"))
        return;
    contraction product;
    contraction_open(&product, ctx, SINTER_F32, "dega,gfbc->abcdef",
                     (int64_t[128]){['a'] = 4, 2, 2, 4, 2, 2, 4});
    planned_call planned = {plan_of(&product), &product};
    contraction_check(&product, contraction_call, &product);
    contraction_check(&product, call_plan, &planned);
    double times[2][TURNS];
    for (int turn = 0; turn < 2 * TURNS; ++turn) {
        must(sinter_synchronize(ctx));
        times[turn % 2][turn / 2] = turn % 2 ? wall_microseconds(call_plan, &planned, CALLS)
                                             : wall_microseconds(contraction_call, &product, CALLS);
    }
    const measurement result = {median(times[0], TURNS), median(times[1], TURNS), "its plan", 0};
    report_case(result);
    if (result.sinter_us - result.baseline_us >= 1)
        give_up("finding a plan in the cache took 1 us or more");
    contraction_close(&product);
}
