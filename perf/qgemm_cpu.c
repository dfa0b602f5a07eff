/* qgemm.cpu: the fused product on all cores, against OpenBLAS's F32 product of the same shape. */
#include "perf/qgemm.h"

#include <cblas.h>

typedef struct peer_call {
    const layer *product;
    sinter_tensor a, b, c;
    bool b_is_transposed;
} peer_call;

static void call_openblas(void *argument, int index) {
    const peer_call *call = argument;
    const int m = (int)call->product->m, n = (int)call->product->n, k = (int)call->product->k;
    (void)index;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, call->b_is_transposed ? CblasTrans : CblasNoTrans, m,
                n, k, 1, call->a.data, k, call->b.data, call->b_is_transposed ? k : n, 0,
                call->c.data, n);
}

/* The threads of OpenBLAS's pthread build spin for a tenth of a second after a call. */
static double time_alone(timed_call call, void *argument) {
    return settled_microseconds(call, argument, 140e3);
}

static sinter_tensor as_floats(sinter_context *ctx, const sinter_tensor *bytes) {
    sinter_tensor floats;
    must(sinter_tensor_alloc(ctx, SINTER_F32, 2, bytes->shape, &floats));
    must(sinter_dequantize(ctx, 1, 0, bytes, &floats));
    return floats;
}

void bench_qgemm_cpu(sinter_context *ctx) {
    for (int s = 0; s < QGEMM_CPU_SHAPES; ++s) {
        layer product;
        if (!layer_open(&product, ctx, qgemm_shapes[s]))
            continue;
        layer_check(&product, layer_call, &product);
        peer_call peer = {&product, as_floats(ctx, &product.a), as_floats(ctx, &product.b_lines),
                          as_floats(ctx, &product.c), false};
        const double plain = time_alone(call_openblas, &peer);
        peer.b_is_transposed = true; /* weights may lie either way, so it gets the faster one */
        peer.b_is_transposed = time_alone(call_openblas, &peer) < plain;
        measurement result = {.baseline = "OpenBLAS in F32", .bytes = product.bytes};
        time_in_turns(time_alone, layer_call, &product, call_openblas, &peer, &result);
        report_case(result);
        must(sinter_tensor_free(ctx, &peer.a));
        must(sinter_tensor_free(ctx, &peer.b));
        must(sinter_tensor_free(ctx, &peer.c));
        layer_close(&product);
    }
}
