/* contract.cpu and contract.threads: Eigen's eleven shapes, against Eigen with as many threads. */
#include "perf/contraction.h"
#include "perf/eigen_peer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct peer_call {
    eigen_peer *peer;
    contraction *product;
} peer_call;

static void call_eigen(void *argument, int index) {
    const peer_call *call = argument;
    const contraction *p = call->product;
    (void)index;
    eigen_peer_multiply(call->peer, p->m, p->k, p->n, p->tensors[0].data, p->tensors[1].data,
                        p->tensors[2].data);
}

static double time_alone(timed_call call, void *argument) {
    return settled_microseconds(call, argument, 30e3);
}

static void measure_all(int threads, const char *label) {
    for (int s = 0; s < EIGEN_SHAPES; ++s) {
        const int64_t *shape = eigen_shapes[s];
        if (!begin_case("%" PRId64 ",%" PRId64 ",%" PRId64 " on %s", shape[0], shape[1], shape[2],
                        label))
            continue;
        char device[32];
        sinter_context *ctx;
        contraction product;
        snprintf(device, sizeof device, "cpu:%d", threads);
        must(sinter_context_create(device, &ctx));
        matrix_product_open(&product, ctx, shape);
        peer_call peer = {eigen_peer_open(threads), &product};
        contraction_check(&product, contraction_call, &product);
        contraction_check(&product, call_eigen, &peer);
        measurement result = {.baseline = "Eigen", .bytes = product.bytes};
        time_in_turns(time_alone, contraction_call, &product, call_eigen, &peer, &result);
        report_case(result);
        eigen_peer_close(peer.peer);
        sinter_context_destroy(ctx);
    }
}

void bench_contract_cpu(sinter_context *ctx) {
    const char *count = strchr(sinter_context_device(ctx), ':');
    measure_all(1, "1 thread");
    measure_all(count ? (int)strtol(count + 1, NULL, 10) : 1, "all cores");
}

void bench_contract_threads(sinter_context *ctx) {
    (void)ctx;
    for (int threads = 1; threads <= 32; threads *= 2) {
        char label[32];
        snprintf(label, sizeof label, "%d thread%s", threads, threads > 1 ? "s" : "");
        measure_all(threads, label);
    }
}
