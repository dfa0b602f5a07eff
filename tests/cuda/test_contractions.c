/* Contractions as CUDA sees them, and past 32 bits. */
#include "tests/cuda/streams.h"
#include "tests/support/layouts.h"

#include <math.h>

static sinter_tensor filled(sinter_context *ctx, int64_t rows, int64_t columns, double value) {
    sinter_tensor matrix;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){rows, columns}, &matrix));
    OK(sinter_fill(ctx, sinter_real(value), &matrix));
    return matrix;
}

static void multiply(sinter_context *ctx, sinter_contraction_kernel kernel, const sinter_tensor *a,
                     const sinter_tensor *b, double beta, sinter_tensor *c) {
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction *plan;
    options.kernel = kernel;
    OK(sinter_contraction_create(ctx, &options, "ik,kj", a, b, c, &plan));
    OK(sinter_contraction_run(ctx, plan, sinter_real(1), a, b, sinter_real(beta), c));
}

/* Nothing is warmed up first. Both sums are split. */
GPU_TEST(held, a_contraction_by_sinters_own_kernels_never_waits) {
    sinter_tensor a = filled(ctx, 4, 300000, 1), b = filled(ctx, 300000, 4, 2),
                  c = filled(ctx, 4, 4, 0);
    volatile int *released = hold_stream(sinter_get_stream(ctx));
    multiply(ctx, SINTER_KERNEL_SKINNY, &a, &b, 1, &c);
    multiply(ctx, SINTER_KERNEL_TILED, &a, &b, 1, &c);
    cr_assert_eq(cudaStreamQuery(sinter_get_stream(ctx)), cudaErrorNotReady);
    *released = 1;
    double total;
    OK(sinter_asum(ctx, &c, &total));
    cr_assert_eq(total, 16 * 4 * 300000.0);
}

/* cuBLAS is loaded, and the workspace is made, during the capture. */
GPU_TEST(contractions, work_in_the_callers_capture) {
    sinter_tensor a = filled(ctx, 100, 4000, 1), b = filled(ctx, 4000, 50, 2),
                  c = filled(ctx, 100, 50, 0);
    cudaStream_t stream = sinter_get_stream(ctx);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int kernel = SINTER_KERNEL_SKINNY; kernel <= SINTER_KERNEL_BLAS; ++kernel)
        multiply(ctx, (sinter_contraction_kernel)kernel, &a, &b, 1, &c);
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphInstantiate(&replay, graph, 0));
    for (int launch = 0; launch < 2; ++launch)
        CUDA_OK(cudaGraphLaunch(replay, stream));
    double total;
    OK(sinter_asum(ctx, &c, &total));
    cr_assert_eq(total, 5000.0 * 6 * 8000);
}

enum { CHAIN_SIDE = 4, CHAIN_RUNS = 12 };

/* Often enough for the plan to make a graph, where it may. */
static void add_fourth_powers(sinter_context *ctx, const sinter_tensor *x, sinter_tensor *sum) {
    const sinter_tensor *inputs[] = {x, x, x, x};
    for (int run = 0; run < CHAIN_RUNS; ++run)
        OK(sinter_einsum(ctx, "ab,bc,cd,de->ae", sinter_real(1), 4, inputs, sinter_real(1), sum));
}

GPU_TEST(held, an_einsum_never_waits_to_make_its_graph) {
    sinter_tensor x = filled(ctx, CHAIN_SIDE, CHAIN_SIDE, 1),
                  sum = filled(ctx, CHAIN_SIDE, CHAIN_SIDE, 0);
    volatile int *released = hold_stream(sinter_get_stream(ctx));
    add_fourth_powers(ctx, &x, &sum);
    cr_assert_eq(cudaStreamQuery(sinter_get_stream(ctx)), cudaErrorNotReady);
    *released = 1;
    double total;
    OK(sinter_asum(ctx, &sum, &total));
    cr_assert_eq(total, CHAIN_RUNS * pow(CHAIN_SIDE, 5));
}

GPU_TEST(contractions, of_an_einsum_that_has_a_graph_work_in_the_callers_capture) {
    sinter_tensor x = filled(ctx, CHAIN_SIDE, CHAIN_SIDE, 1),
                  sum = filled(ctx, CHAIN_SIDE, CHAIN_SIDE, 0);
    cudaStream_t stream = sinter_get_stream(ctx);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    add_fourth_powers(ctx, &x, &sum);
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add_fourth_powers(ctx, &x, &sum);
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphInstantiate(&replay, graph, 0));
    for (int launch = 0; launch < 2; ++launch)
        CUDA_OK(cudaGraphLaunch(replay, stream));
    double total;
    OK(sinter_asum(ctx, &sum, &total));
    cr_assert_eq(total, 3 * CHAIN_RUNS * pow(CHAIN_SIDE, 5));
}

/* c[i][j] = i + 7 j, which floats hold exactly. The second shape has more than 2^31 rows. */
GPU_TEST(memory, an_output_of_more_than_2_to_the_31_elements) {
    enum { SIDE = 46400, SAMPLE = 1001 };
    static float rows[SIDE][2], columns[2][SIDE], got[SAMPLE];
    const int64_t count = (int64_t)SIDE * SIDE;
    for (int i = 0; i < SIDE; ++i) {
        rows[i][0] = columns[1][i] = (float)i;
        rows[i][1] = 7;
        columns[0][i] = 1;
    }
    sinter_tensor a = filled(ctx, SIDE, 2, 0), b = filled(ctx, 2, SIDE, 0),
                  c = filled(ctx, SIDE, SIDE, NAN);
    sinter_tensor one = filled(ctx, 1, 1, 1), copy = filled(ctx, SIDE, SIDE, NAN);
    OK(sinter_upload(ctx, rows, &a));
    OK(sinter_upload(ctx, columns, &b));
    sinter_tensor long_c = sinter_matrix(c.data, SINTER_F32, count, 1, 1, 1), long_copy = long_c;
    long_copy.data = copy.data;
    cr_assert_gt(count, INT64_C(1) << 31);
    for (int kernel = SINTER_KERNEL_SKINNY; kernel <= SINTER_KERNEL_BLAS; ++kernel) {
        OK(sinter_fill(ctx, sinter_real(NAN), &c));
        OK(sinter_fill(ctx, sinter_real(NAN), &copy));
        multiply(ctx, (sinter_contraction_kernel)kernel, &a, &b, 0, &c);
        multiply(ctx, (sinter_contraction_kernel)kernel, &long_c, &one, 0, &long_copy);
        double total;
        OK(sinter_asum(ctx, &copy, &total));
        cr_assert_eq(total, 4.0 * (double)count * (SIDE - 1), "kernel %d", kernel);
        const int64_t spacing = (count - 1) / (SAMPLE - 1);
        OK(sinter_download(
            ctx,
            &(sinter_tensor){(float *)copy.data + count - 1, SINTER_F32, 1, {SAMPLE}, {-spacing}},
            got));
        for (int64_t s = 0, at = count - 1; s < SAMPLE; ++s, at -= spacing) {
            const int64_t wanted = at / SIDE + 7 * (at % SIDE);
            REQUIRE(got[s] == (float)wanted, "kernel %d", kernel);
        }
    }
}
