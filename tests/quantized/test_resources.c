/* Memory, and graphs. */
#include "tests/quantized/chain.h"

#include <inttypes.h>
#include <stdlib.h>

static sinter_tensor zeros(sinter_context *ctx, sinter_dtype dtype, int64_t rows, int64_t columns) {
    sinter_tensor matrix;
    OK(sinter_tensor_alloc(ctx, dtype, 2, (int64_t[]){rows, columns}, &matrix));
    void *elements = must_allocate(rows * columns, sinter_dtype_size(dtype));
    OK(sinter_upload(ctx, elements, &matrix));
    free(elements);
    return matrix;
}

/* A copy of a or b, or an I32 product, would be many times the allowance. */
BACKEND_TEST(resources, a_packed_product_needs_little_memory) {
    enum { M = 520, N = 530, K = 1024, BYTES_A_LINE = 16 };
    sinter_tensor a = zeros(ctx, SINTER_U8, M, K), b = zeros(ctx, SINTER_I8, K, N),
                  c = zeros(ctx, SINTER_U8, M, N);
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_FLOAT;
    options.a_zero_point = 7;
    options.b_zero_point = -3;
    const int64_t without_weights = usage_of(ctx).bytes_in_use;
    sinter_qgemm_weights *weights;
    OK(sinter_qgemm_pack(ctx, &b, &weights));
    const sinter_memory_usage before = usage_of(ctx);
    const int64_t packed = before.bytes_in_use - without_weights;
    cr_assert(packed >= K * N && packed < K * N * 5 / 4, "%" PRId64 " bytes", packed);

    OK(sinter_qgemm_packed(ctx, &options, &a, weights, &c));
    const sinter_memory_usage after = usage_of(ctx);
    cr_assert_leq(after.scratch_bytes - before.scratch_bytes, BYTES_A_LINE * (M + N),
                  "scratch went from %" PRId64 " to %" PRId64 " bytes", before.scratch_bytes,
                  after.scratch_bytes);
    cr_assert_eq(after.peak_bytes, before.peak_bytes);
    OK(sinter_qgemm_packed(ctx, &options, &a, weights, &c));
    cr_assert_eq(usage_of(ctx).allocations, after.allocations);

    sinter_qgemm_weights_destroy(weights);
    sinter_qgemm_weights_destroy(NULL);
    cr_assert_eq(usage_of(ctx).bytes_in_use, without_weights);
    OK(sinter_qgemm_pack(ctx, &b, &weights)); /* the context frees these */
}

/* The recording comes first, so nothing that it needs is there yet. */
static void replay(sinter_context *ctx, int64_t m, int64_t n, int64_t k) {
    chain c = chain_open(ctx, m, n, k);
    sinter_qgemm_weights *kept = chain_pack(&c), *unmade = NULL;
    const int64_t without_recorded = usage_of(ctx).bytes_in_use;
    sinter_qgemm_weights *recorded = chain_pack(&c);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    REFUSED(sinter_qgemm_pack(ctx, &c.tensors[0].view, &unmade), "cannot be recorded");
    chain_run(&c, recorded);
    OK(sinter_graph_end(ctx, &graph));
    const int64_t held = usage_of(ctx).bytes_in_use;
    sinter_qgemm_weights_destroy(recorded);
    cr_assert_eq(usage_of(ctx).bytes_in_use, held);

    uint64_t hashes[2];
    for (uint64_t seed = 0; seed < 2; ++seed) {
        chain_reset(&c, seed);
        const int64_t allocations = usage_of(ctx).allocations;
        OK(sinter_graph_launch(ctx, graph));
        hashes[seed] = chain_hash(&c);
        chain_reset(&c, seed);
        chain_run(&c, kept);
        cr_assert_eq(chain_hash(&c), hashes[seed]);
        cr_assert(seed == 0 || usage_of(ctx).allocations == allocations);
    }
    cr_assert_neq(hashes[0], hashes[1]);
    sinter_graph_destroy(graph);
    cr_assert_eq(usage_of(ctx).bytes_in_use, without_recorded);
}

BACKEND_TEST(resources, a_graph_replays_every_call_and_keeps_its_weights) {
    replay(ctx, 5, 70, 203);
    replay(ctx, 150, 130, 208);
    replay(ctx, 40, 33, 77);
}
