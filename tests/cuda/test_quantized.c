/* Quantized calls as CUDA sees them, and past 32 bits. */
#include "tests/cuda/streams.h"
#include "tests/quantized/chain.h"

#include <inttypes.h>
#include <stdlib.h>

/* Nothing is warmed up first. The shapes take each kernel, with a copy of a and without. */
GPU_TEST(held, quantized_calls_never_wait) {
    chain chains[] = {chain_open(ctx, 5, 70, 203), chain_open(ctx, 150, 130, 208),
                      chain_open(ctx, 300, 200, 1001)};
    for (size_t i = 0; i < COUNT_OF(chains); ++i)
        chain_reset(&chains[i], i);
    volatile int *released = hold_stream(sinter_get_stream(ctx));
    for (size_t i = 0; i < COUNT_OF(chains); ++i) {
        sinter_qgemm_weights *weights = chain_pack(&chains[i]);
        chain_run(&chains[i], weights);
        sinter_qgemm_weights_destroy(weights);
        cr_assert_eq(cudaStreamQuery(sinter_get_stream(ctx)), cudaErrorNotReady, "shape %zu", i);
    }
    *released = 1;
    for (size_t i = 0; i < COUNT_OF(chains); ++i) {
        const uint64_t hash = chain_hash(&chains[i]);
        chain_reset(&chains[i], i);
        chain_run(&chains[i], chain_pack(&chains[i]));
        cr_assert_eq(chain_hash(&chains[i]), hash, "shape %zu", i);
    }
}

static sinter_tensor uploaded(sinter_context *ctx, sinter_dtype dtype, int64_t rows,
                              int64_t columns, const void *elements) {
    sinter_tensor matrix;
    OK(sinter_tensor_alloc(ctx, dtype, 2, (int64_t[]){rows, columns}, &matrix));
    if (elements)
        OK(sinter_upload(ctx, elements, &matrix));
    return matrix;
}

/* Ends the capture, and launches what it made. */
static void launch_one_kernel(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    enum cudaGraphNodeType type;
    cudaGraphExec_t replay;
    size_t count = 0;
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphGetNodes(graph, NULL, &count));
    cr_assert_eq(count, 1, "the capture has %zu nodes", count);
    CUDA_OK(cudaGraphGetNodes(graph, &node, &count));
    CUDA_OK(cudaGraphNodeGetType(node, &type));
    cr_assert_eq(type, cudaGraphNodeTypeKernel);
    CUDA_OK(cudaGraphInstantiate(&replay, graph, 0));
    CUDA_OK(cudaGraphLaunch(replay, stream));
}

/* Only a zero point of b would need the row sums of a. */
GPU_TEST(quantized, a_packed_product_is_one_kernel) {
    enum { MOST_ROWS = 200, N = 300, K = 272 };
    static uint8_t got[MOST_ROWS * N], wanted[MOST_ROWS * N];
    uint8_t *bytes = random_bytes(&(random_source){92}, (MOST_ROWS + N) * K);
    const sinter_tensor b = uploaded(ctx, SINTER_I8, K, N, bytes + MOST_ROWS * K);
    const placed bias = place_raw(ctx, SINTER_I32, dense(N), NULL); /* all -1 */
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_DOUBLE_ROUNDING;
    options.a_zero_point = options.c_zero_point = 120;
    options.bias = &bias.view;
    OK(sinter_multiplier_from_scale(0.0004, &options.multiplier, &options.shift));
    sinter_qgemm_weights *weights;
    OK(sinter_qgemm_pack(ctx, &b, &weights));
    for (int rows = MOST_ROWS; rows > 0; rows /= 50) {
        const sinter_tensor a = uploaded(ctx, SINTER_U8, rows, K, bytes);
        placed c = place_raw(ctx, SINTER_U8, row_major(2, (int64_t[]){rows, N}), NULL);
        CUDA_OK(cudaStreamBeginCapture(sinter_get_stream(ctx), cudaStreamCaptureModeGlobal));
        OK(sinter_qgemm_packed(ctx, &options, &a, weights, &c.view));
        launch_one_kernel(sinter_get_stream(ctx));
        fetch_raw(&c, got);
        OK(sinter_qgemm(ctx, &options, &a, &b, &c.view));
        fetch_raw(&c, wanted);
        cr_assert_arr_eq(got, wanted, (size_t)rows * N);
    }
    free(bytes);
}

/* Factors from 0 to 3, so that a byte holds each sum with room to spare. */
enum { SIDE = 46400, DEPTH = 16, SAMPLES = 1001 };
static uint8_t left[SIDE][DEPTH], right[DEPTH][SIDE];

/* By the total, and by samples back from the last element. */
static void require_product_plus(sinter_context *ctx, const sinter_tensor *c, int extra) {
    const int64_t count = (int64_t)SIDE * SIDE, spacing = (count - 1) / (SAMPLES - 1);
    uint64_t total, wanted = (uint64_t)(count * extra);
    for (int k = 0; k < DEPTH; ++k) {
        uint64_t of_left = 0, of_right = 0;
        for (int i = 0; i < SIDE; ++i) {
            of_left += left[i][k];
            of_right += right[k][i];
        }
        wanted += of_left * of_right;
    }
    OK(sinter_sum(ctx, c, &total));
    cr_assert_eq(total, wanted, "plus %d: %" PRIu64 ", not %" PRIu64, extra, total, wanted);
    uint8_t got[SAMPLES];
    OK(sinter_download(
        ctx, &(sinter_tensor){(uint8_t *)c->data + count - 1, SINTER_U8, 1, {SAMPLES}, {-spacing}},
        got));
    for (int64_t s = 0, at = count - 1; s < SAMPLES; ++s, at -= spacing) {
        int sum = extra;
        for (int k = 0; k < DEPTH; ++k)
            sum += left[at / SIDE][k] * right[k][at % SIDE];
        REQUIRE(got[s] == sum, "plus %d: element %" PRId64 " is %d, not %d", extra, at, got[s],
                sum);
    }
}

/* Each step adds to the values, so an element that it missed shows. */
GPU_TEST(memory, quantized_outputs_of_more_than_2_to_the_31_elements) {
    random_source random = {93};
    for (int i = 0; i < SIDE; ++i)
        for (int k = 0; k < DEPTH; ++k) {
            left[i][k] = (uint8_t)random_below(&random, 4);
            right[k][i] = (uint8_t)random_below(&random, 4);
        }
    cr_assert_gt((int64_t)SIDE * SIDE, INT64_C(1) << 31);
    const sinter_tensor a = uploaded(ctx, SINTER_U8, SIDE, DEPTH, left),
                        b = uploaded(ctx, SINTER_I8, DEPTH, SIDE, right);
    sinter_tensor bytes = uploaded(ctx, SINTER_U8, SIDE, SIDE, NULL),
                  words = uploaded(ctx, SINTER_I32, SIDE, SIDE, NULL);
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_INTEGER;
    OK(sinter_qgemm(ctx, &options, &a, &b, &bytes));
    require_product_plus(ctx, &bytes, 0);

    options.c_zero_point = 1;
    OK(sinter_qgemm(ctx, NULL, &a, &b, &words));
    OK(sinter_output_stage(ctx, &options, &words, &bytes));
    require_product_plus(ctx, &bytes, 1);

    words.dtype = SINTER_F32;
    OK(sinter_dequantize(ctx, 0.5F, 0, &bytes, &words));
    OK(sinter_quantize(ctx, 0.5F, 1, &words, &bytes));
    require_product_plus(ctx, &bytes, 2);
}
