/* Reducers with device results, as CUDA sees them. */
#include "tests/cuda/streams.h"
#include "tests/reference/reducers.h"
#include "tests/support/placed.h"

#include <stdlib.h>

enum { ROWS = 3, COLUMNS = 50000, RESULT_BYTES = ROWS * 16 };

/* Makes two calls for each reducer and type, with x at the start of `data` and results behind. */
static size_t call_everything(sinter_context *ctx, char *data) {
    size_t calls = 0;
    FOR_EACH_REDUCER(id) {
        FOR_EACH_TYPE(dtype) {
            if (!reducer_takes(id, dtype))
                continue;
            const sinter_tensor x = sinter_matrix(data, dtype, ROWS, COLUMNS, 0, 1);
            sinter_tensor tensors[MOST_RESULTS], *along[MOST_RESULTS] = {0};
            void *whole[MOST_RESULTS] = {0};
            for (int r = 0; r < result_count(id); ++r) {
                whole[r] = data + COLUMNS * sizeof(number) + r * RESULT_BYTES;
                tensors[r] = sinter_vector(whole[r], result_type(id, dtype, r), ROWS);
                along[r] = &tensors[r];
            }
            OK(reduce_whole(ctx, id, &x, whole));
            OK(reduce_along(ctx, id, 1, &(int){1}, &x, along));
            calls += 2;
        }
    }
    return calls;
}

static placed place_everything(sinter_context *ctx) {
    return place_raw(ctx, SINTER_C128, dense(COLUMNS + MOST_RESULTS * ROWS), NULL);
}

/* Nothing is warmed up first: a kernel's very first launch must not wait either. */
GPU_TEST(held, a_reducer_with_device_results_never_waits) {
    placed data = place_everything(ctx);
    volatile int *released = hold_stream(sinter_get_stream(ctx));
    call_everything(ctx, data.view.data);
    cr_assert_eq(cudaStreamQuery(sinter_get_stream(ctx)), cudaErrorNotReady);
    *released = 1;
    OK(sinter_synchronize(ctx));
}

static cudaGraph_t end_capture(cudaStream_t stream) {
    cudaGraph_t graph;
    cr_assert_eq(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    return graph;
}

GPU_TEST(reducers, each_is_one_node_and_allocates_nothing) {
    placed data = place_everything(ctx);
    const sinter_memory_usage before = usage_of(ctx);
    cudaStream_t stream = sinter_get_stream(ctx);
    cr_assert_eq(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    const size_t calls = call_everything(ctx, data.view.data);
    size_t nodes = 0;
    cr_assert_eq(cudaGraphGetNodes(end_capture(stream), NULL, &nodes), cudaSuccess);
    cr_assert_eq(nodes, calls);
    cr_assert_eq(usage_of(ctx).allocations, before.allocations);
    cr_assert_lt(usage_of(ctx).scratch_bytes, 1 << 20);
}

/* The engine's sum in between shares the scratch slots, so each must leave them empty. */
GPU_TEST(reducers, a_capture_replays_on_new_data) {
    double *values = must_allocate(COLUMNS, sizeof *values), host = 0;
    placed x = place_doubles(ctx, COLUMNS, values), sums = place_doubles(ctx, 2, NULL);
    placed index = place_raw(ctx, SINTER_I64, dense(1), NULL);
    cudaStream_t stream = sinter_get_stream(ctx);
    cr_assert_eq(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    OK(sinter_max_loc(ctx, &x.view, NULL, index.view.data));
    OK(sinter_asum(ctx, &x.view, sums.view.data));
    OK(sinter_sum(ctx, &x.view, (double *)sums.view.data + 1));
    REFUSED(sinter_max_loc(ctx, &x.view, &host, index.view.data),
            "a result in host memory is not possible");
    cudaGraphExec_t graph;
    cr_assert_eq(cudaGraphInstantiate(&graph, end_capture(stream), 0), cudaSuccess);
    for (int64_t round = 1; round <= 3; ++round) {
        values[round * 9999] = (double)round;
        values[round] = -1;
        OK(sinter_upload(ctx, values, &x.view));
        cr_assert_eq(cudaGraphLaunch(graph, stream), cudaSuccess);
        int64_t got_index;
        double got[2];
        fetch_raw(&index, &got_index);
        fetch_raw(&sums, got);
        cr_assert_eq(got_index, round * 9999);
        cr_assert_eq(2 * got[0], (double)(round * (round + 3)));
        cr_assert_eq(2 * got[1], (double)(round * (round - 1)));
    }
    free(values);
}
