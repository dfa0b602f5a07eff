/* Copies as CUDA sees them, and past 32 bits. */
#include "tests/cuda/streams.h"
#include "tests/support/layouts.h"

/* Nothing is warmed up first. */
GPU_TEST(held, a_copy_never_waits) {
    static const char *const sources[] = {":10000", "1:10001", ":20000:2", "::40"};
    sinter_tensor x, y;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, (int64_t[]){400000}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, (int64_t[]){10000}, &y));
    volatile int *released = hold_stream(sinter_get_stream(ctx));
    for (size_t s = 0; s < COUNT_OF(sources); ++s) {
        sinter_tensor from = part_of(&x, sources[s]), reversed = part_of(&from, "::-1");
        OK(sinter_copy(ctx, &from, &y));
        OK(sinter_copy(ctx, &reversed, &from));
        from.dtype = SINTER_BF16;
        OK(sinter_copy(ctx, &from, &y));
    }
    cr_assert_eq(cudaStreamQuery(sinter_get_stream(ctx)), cudaErrorNotReady);
    *released = 1;
    OK(sinter_synchronize(ctx));
}

GPU_TEST(copies, scratch_outlives_the_callers_capture) {
    placed x = place_doubles(ctx, 3, (double[]){1, 2, 3}), longer = place_doubles(ctx, 9000, NULL);
    sinter_tensor reversed = part_of(&x.view, "::-1");
    cudaStream_t stream = sinter_get_stream(ctx);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    size_t nodes;
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(sinter_copy(ctx, &reversed, &x.view));
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphGetNodes(graph, NULL, &nodes));
    cr_assert_eq(nodes, 2);
    CUDA_OK(cudaGraphInstantiate(&replay, graph, 0));

    const int64_t scratch = usage_of(ctx).scratch_bytes;
    reversed = part_of(&longer.view, "::-1");
    OK(sinter_copy(ctx, &reversed, &longer.view));
    cr_assert_eq(usage_of(ctx).scratch_bytes - scratch, 9000 * sizeof(double));
    CUDA_OK(cudaGraphLaunch(replay, stream));
    double got[3];
    fetch_raw(&x, got);
    cr_assert(got[0] == 3 && got[1] == 2 && got[2] == 1);
}

/* The tensor repeats a pattern whose period is prime, so an index that wraps gets another value. */
GPU_TEST(memory, a_slice_of_more_than_2_to_the_32_elements) {
    enum { PERIOD = 251, SAMPLE = 4099 };
    static const struct {
        const char *text;
        int64_t first, step;
    } cases[] = {{":", 0, 1}, {"3:", 3, 1}, {"::-1", -1, -1}, {"1::3", 1, 3}, {"7::1001", 7, 1001}};
    const int64_t shape[] = {(INT64_C(1) << 24) + (1 << 20), PERIOD}, count = shape[0] * PERIOD;
    uint8_t pattern[PERIOD], got[SAMPLE];
    for (int i = 0; i < PERIOD; ++i)
        pattern[i] = (uint8_t)i;
    sinter_tensor repeated = place_raw(ctx, SINTER_U8, dense(PERIOD), pattern).view, x, room;
    OK(sinter_tensor_alloc(ctx, SINTER_U8, 2, shape, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_U8, 1, &count, &room));
    OK(sinter_broadcast_view(&repeated, 2, shape, &repeated));
    OK(sinter_copy(ctx, &repeated, &x));
    OK(sinter_reshape_view(&x, 1, &count, &x));
    cr_assert_gt(count, INT64_C(1) << 32);
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        const sinter_tensor from = part_of(&x, cases[c].text);
        const int64_t length = from.shape[0], spacing = (length - 1) / (SAMPLE - 1);
        sinter_tensor out = sinter_vector(room.data, SINTER_U8, length);
        CUDA_OK(cudaMemsetAsync(room.data, GUARD_BYTE, (size_t)count, sinter_get_stream(ctx)));
        OK(sinter_copy(ctx, &from, &out));
        uint8_t most;
        OK(sinter_max(ctx, &out, &most));
        cr_assert_eq(most, PERIOD - 1, "%s left a gap", cases[c].text);
        for (int64_t stride = 1; stride <= spacing;
             stride += spacing - 1) { /* the end, and all over */
            const sinter_tensor sample = {
                (char *)out.data + length - 1, SINTER_U8, 1, {SAMPLE}, {-stride}};
            OK(sinter_download(ctx, &sample, got));
            for (int64_t i = 0; i < SAMPLE; ++i)
                REQUIRE(got[i] ==
                            (count + cases[c].first + (length - 1 - i * stride) * cases[c].step) %
                                PERIOD,
                        "%s", cases[c].text);
        }
    }
}
