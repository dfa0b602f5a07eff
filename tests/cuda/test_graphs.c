/* Graphs and solves beside the caller's own streams and captures. */
#include "tests/cuda/streams.h"
#include "tests/support/matrices.h"

static sinter_graph *record_halving(sinter_context *ctx, placed *x, int64_t *trips) {
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_upload(ctx, (double[]){8}, &x->view));
    OK(sinter_loop_begin(ctx, sinter_real_at(x->view.data), sinter_real(1), 99, trips));
    OK(sinter_scale(ctx, sinter_real(0.5), &x->view));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    return graph;
}

GPU_TEST(held, a_graph_launch_never_waits_and_follows_the_stream) {
    placed x = place_doubles(ctx, 1, NULL);
    int64_t trips = -1;
    sinter_graph *graph = record_halving(ctx, &x, &trips);
    cudaStream_t stream;
    CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(sinter_set_stream(ctx, stream));
    volatile int *released = hold_stream(stream);
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_graph_launch(ctx, graph));
    cr_assert(cudaStreamQuery(stream) == cudaErrorNotReady && trips == -1);
    *released = 1;
    OK(sinter_synchronize(ctx));
    cr_assert_eq(trips, 3);
}

static int halve(void *user, void *stream) {
    placed *x = user;
    (void)stream;
    return (int)sinter_scale(x->ctx, sinter_real(0.5), &x->view);
}

GPU_TEST(graphs, the_callers_capture_takes_work_and_products_but_no_launch) {
    enum { ENTRIES = 5000 };
    placed x = place_doubles(ctx, 1, (double[]){6}), y = place_doubles(ctx, 1, NULL),
           dot = place_doubles(ctx, 2, NULL);
    host_matrix a = matrix_begin(SINTER_F64, 1, 1, ENTRIES); /* one split row */
    for (int k = 0; k < ENTRIES; ++k)
        matrix_append(&a, 0, 1);
    a.offsets[1] = ENTRIES;
    sinter_csr *matrix = matrix_upload(ctx, &a, SINTER_I32);
    sinter_graph *own = record_halving(ctx, &x, NULL);
    cudaStream_t stream = sinter_get_stream(ctx);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(sinter_enqueue(ctx, halve, &x));
    REFUSED(sinter_graph_launch(ctx, own),
            "a graph launch is not possible while the stream is being");
    REFUSED(sinter_graph_begin(ctx, NULL), "being captured");
    OK(sinter_csr_multiply_dot(ctx, matrix, &x.view, &y.view, dot.view.data));
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphInstantiate(&replay, graph, 0));
    CUDA_OK(cudaGraphLaunch(replay, stream));
    double got[2];
    fetch_raw(&dot, got);
    cr_assert_eq(got[0], 9 * ENTRIES);
    matrix_free(&a);
}

static int wait_for_the_stream(void *user, void *stream) {
    (void)user;
    (void)cudaStreamSynchronize(stream);
    return 0;
}

static void do_nothing(void *user) {
    (void)user;
}

static int call_the_host(void *user, void *stream) {
    return (int)cudaLaunchHostFunc(stream, do_nothing, user);
}

GPU_TEST(uncapturable, work_is_an_error_and_the_context_goes_on) {
    const sinter_work works[] = {wait_for_the_stream, call_the_host};
    placed x = place_doubles(ctx, 1, NULL);
    for (size_t w = 0; w < 2 * COUNT_OF(works) - 1; ++w) {
        const bool in_a_loop = w < COUNT_OF(works);
        sinter_graph *graph;
        OK(sinter_graph_begin(ctx, NULL));
        if (in_a_loop)
            OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), 2, NULL));
        OK(sinter_enqueue(ctx, works[w % 2], NULL));
        if (in_a_loop)
            OK(sinter_loop_end(ctx));
        assert_refusal(sinter_graph_end(ctx, &graph), SINTER_CALLBACK_ERROR, "cannot be captured",
                       "end");
        int64_t trips;
        OK(sinter_graph_launch(ctx, record_halving(ctx, &x, &trips)));
        OK(sinter_synchronize(ctx));
        cr_assert_eq(trips, 3);
    }
}
