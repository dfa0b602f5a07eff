/* qgemm.fused, against cuBLASLt's I32 product and a pass that requantizes it; and qgemm.offset. */
#include "perf/qgemm.h"
#include "perf/gpu/cublas_peer.h"
#include "perf/gpu/peer_kernels.h"
#include "tests/reference/numbers.h"
#include "tests/reference/quantized.h"

#include <cublasLt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Column-major, so its c is the transposed product: b's lines by a's. */
typedef struct peer_call {
    cublas_peer blas;
    layer *product;
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t lines, a, sums_layout;
    cublasLtMatmulAlgo_t algorithm;
    sinter_tensor sums, constants; /* the latter: the bias with a's offset contribution */
} peer_call;

static void call_cublas(void *argument, int index) {
    const peer_call *peer = argument;
    const layer *p = peer->product;
    const int32_t one = 1, zero = 0;
    (void)index;
    MUST_CUDA(cublasLtMatmul((cublasLtHandle_t)peer->blas.handle, peer->operation, &one,
                             p->b_lines.data, peer->lines, p->a.data, peer->a, &zero,
                             peer->sums.data, peer->sums_layout, peer->sums.data, peer->sums_layout,
                             &peer->algorithm, peer->blas.workspace.data,
                             (size_t)peer->blas.workspace.shape[0], sinter_get_stream(p->ctx)));
}

static void call_peer(void *argument, int index) {
    const peer_call *peer = argument;
    const layer *p = peer->product;
    call_cublas(argument, index);
    launch_requantize(sinter_get_stream(p->ctx), peer->sums.data, peer->constants.data,
                      p->scales.data, p->options.c_zero_point, (int)p->m, (int)p->n, p->c.data);
}

static void call_own(void *argument, int index) {
    layer_call(((peer_call *)argument)->product, index);
}

/* A graph has enough calls for about a millisecond. */
static double time_warm(timed_call call, void *argument) {
    const layer *p = ((const peer_call *)argument)->product;
    const double calls = fmax(2, fmin(100, 7e11 / (double)(p->m * p->n * p->k)));
    return device_microseconds(p->ctx, call, argument, (int)calls, false);
}

/* The fastest of those that cuBLASLt proposes. */
static void choose_algorithm(peer_call *peer) {
    enum { MOST = 8 };
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t proposed[MOST];
    int count, best = 0;
    MUST_CUDA(cublasLtMatmulPreferenceCreate(&preference));
    MUST_CUDA(cublasLtMatmulPreferenceSetAttribute(preference,
                                                   CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                   peer->blas.workspace.shape, sizeof(int64_t)));
    MUST_CUDA(cublasLtMatmulAlgoGetHeuristic(
        (cublasLtHandle_t)peer->blas.handle, peer->operation, peer->lines, peer->a,
        peer->sums_layout, peer->sums_layout, preference, MOST, proposed, &count));
    MUST_CUDA(cublasLtMatmulPreferenceDestroy(preference));
    if (count == 0)
        give_up("cuBLASLt proposes no algorithm");
    double times[MOST];
    for (int i = 0; i < count; ++i) {
        peer->algorithm = proposed[i].algo;
        times[i] = time_warm(call_peer, peer);
        best = times[i] < times[best] ? i : best;
    }
    peer->algorithm = proposed[best].algo;
}

static void peer_open(peer_call *peer, layer *p) {
    const cublasOperation_t transposed = CUBLAS_OP_T;
    const uint64_t m = (uint64_t)p->m, n = (uint64_t)p->n, k = (uint64_t)p->k;
    if (!peer->blas.handle)
        peer->blas = cublas_peer_open(p->ctx, CUBLAS_POINTER_MODE_HOST);
    peer->product = p;
    MUST_CUDA(cublasLtMatmulDescCreate(&peer->operation, CUBLAS_COMPUTE_32I, CUDA_R_32I));
    MUST_CUDA(cublasLtMatmulDescSetAttribute(peer->operation, CUBLASLT_MATMUL_DESC_TRANSA,
                                             &transposed, sizeof transposed));
    MUST_CUDA(cublasLtMatrixLayoutCreate(&peer->lines, CUDA_R_8I, k, n, p->k));
    MUST_CUDA(cublasLtMatrixLayoutCreate(&peer->a, CUDA_R_8I, k, m, p->k));
    MUST_CUDA(cublasLtMatrixLayoutCreate(&peer->sums_layout, CUDA_R_32I, n, m, p->n));
    must(sinter_tensor_alloc(p->ctx, SINTER_I32, 2, p->c.shape, &peer->sums));
    int32_t *constants = downloaded(p->ctx, &p->bias);
    int8_t *b = downloaded(p->ctx, &p->b_lines);
    for (int64_t j = 0; j < p->n; ++j)
        for (int64_t i = 0; i < p->k; ++i)
            constants[j] -= p->options.a_zero_point * b[j * p->k + i];
    peer->constants = tensor_of(p->ctx, SINTER_I32, 1, &p->n, constants);
    free(constants);
    free(b);
    choose_algorithm(peer);
}

static void peer_close(peer_call *peer) {
    MUST_CUDA(cublasLtMatmulDescDestroy(peer->operation));
    MUST_CUDA(cublasLtMatrixLayoutDestroy(peer->lines));
    MUST_CUDA(cublasLtMatrixLayoutDestroy(peer->a));
    MUST_CUDA(cublasLtMatrixLayoutDestroy(peer->sums_layout));
    must(sinter_tensor_free(peer->product->ctx, &peer->sums));
    must(sinter_tensor_free(peer->product->ctx, &peer->constants));
}

void bench_qgemm_fused(sinter_context *ctx) {
    peer_call peer = {0};
    for (int s = 0; s < QGEMM_SHAPES; ++s) {
        layer product;
        if (!layer_open(&product, ctx, qgemm_shapes[s]))
            continue;
        peer_open(&peer, &product);
        layer_check(&product, call_peer, &peer);
        layer_check(&product, layer_call, &product);
        char baseline[80];
        measurement result = {.baseline = baseline, .bytes = product.bytes};
        snprintf(baseline, sizeof baseline, "cuBLASLt (%.2f alone) and a separate pass",
                 time_warm(call_cublas, &peer));
        time_in_turns(time_warm, call_own, &peer, call_peer, &peer, &result);
        report_case(result);
        peer_close(&peer);
        layer_close(&product);
    }
    if (peer.blas.handle)
        cublas_peer_close(ctx, &peer.blas);
}

enum { DEPTH = 576, A_OFFSET = -128, B_OFFSET = -3, BUFFERS = 2 };

typedef struct offset_call {
    sinter_context *ctx;
    sinter_tensor acc[BUFFERS], col_sums, row_sums, bias;
} offset_call;

static void call_offset(void *argument, int index) {
    offset_call *call = argument;
    must(sinter_offset_contribution(call->ctx, DEPTH, A_OFFSET, B_OFFSET, &call->col_sums,
                                    &call->row_sums, &call->bias, &call->acc[index % BUFFERS]));
}

static void check_offset(offset_call *call, int64_t rows, int64_t columns) {
    enum { STEP = 97 };
    int32_t *before = downloaded(call->ctx, call->acc);
    call_offset(call, 0);
    int32_t *after = downloaded(call->ctx, call->acc), *bias = downloaded(call->ctx, &call->bias);
    int32_t *col_sums = downloaded(call->ctx, &call->col_sums);
    int32_t *row_sums = downloaded(call->ctx, &call->row_sums);
    for (int64_t i = rows * columns - 1; i >= 0; i -= STEP)
        must_agree(after[i],
                   offset_sum((int64_t)before[i] + bias[i % columns], DEPTH, A_OFFSET, B_OFFSET,
                              col_sums[i % columns], row_sums[i / columns]),
                   0);
    free(before);
    free(after);
    free(bias);
    free(col_sums);
    free(row_sums);
}

void bench_qgemm_offset(sinter_context *ctx) {
    static const struct {
        const char *name;
        int rank;
        int64_t shape[4], row_shape[2];
    } cases[] = {{"8192 x 8192", 2, {8192, 8192}, {8192}},
                 {"64 x 56 x 56 x 256", 4, {64, 56, 56, 256}, {64, 56 * 56}},
                 {"8191 x 8193", 2, {8191, 8193}, {8191}}};
    double rate = 0;
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        if (!begin_case("%s", cases[c].name))
            continue;
        rate = rate > 0 ? rate : floor_rate(ctx, true);
        const int rank = cases[c].rank;
        const int64_t *shape = cases[c].shape, columns = shape[rank - 1];
        offset_call call = {ctx,
                            {tensor_of(ctx, SINTER_I32, rank, shape, NULL),
                             tensor_of(ctx, SINTER_I32, rank, shape, NULL)},
                            tensor_of(ctx, SINTER_I32, 1, &columns, NULL),
                            tensor_of(ctx, SINTER_I32, rank / 2, cases[c].row_shape, NULL),
                            tensor_of(ctx, SINTER_I32, 1, &columns, NULL)};
        const int64_t rows = shape[0] * call.acc->strides[0] / columns;
        check_offset(&call, rows, columns);
        const double bytes = 4.0 * (double)(2 * rows * columns + rows + 2 * columns);
        report_case((measurement){rotated_microseconds(ctx, call_offset, &call, BUFFERS),
                                  bytes / rate, "memory floor", bytes});
        sinter_tensor tensors[] = {call.acc[0], call.acc[1], call.col_sums, call.row_sums,
                                   call.bias};
        for (size_t t = 0; t < COUNT_OF(tensors); ++t)
            must(sinter_tensor_free(ctx, &tensors[t]));
    }
}
