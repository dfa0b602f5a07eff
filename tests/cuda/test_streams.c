/* The promises that only CUDA can observe. */
#include "tests/cuda/streams.h"
#include "tests/reference/functors.h"
#include "tests/support/matrices.h"

#include <math.h>

enum { LENGTH = 12 * 1024, BLOCK_VECTORS = 16 };

SINTER_FUNCTOR(triple_and_sum, types(F64), updates(x), sums(s), op(x *= 3; add_value(s, x);))

static cudaStream_t new_stream(void) {
    cudaStream_t stream;
    CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

/* Views of `data`, which has room for 2 * ROW_VECTORS * LENGTH elements. */
static sinter_status call_on(sinter_context *ctx, const functor_row *row, sinter_dtype dtype,
                             void *data, int64_t stride, int64_t site, double *result) {
    sinter_tensor vectors[ROW_VECTORS];
    for (int v = 0; v < ROW_VECTORS; ++v)
        vectors[v] = sinter_matrix((number *)data + 2 * v * LENGTH, dtype, 12, LENGTH / 12,
                                   stride * LENGTH / 12, 1);
    const sinter_scalar a = sinter_div(sinter_real_at(result), sinter_real(3));
    return row->call(ctx, site, (sinter_scalar[]){a, a, a}, vectors, result);
}

/* Each shape of tile, in each type, with coefficients on either side. */
static void call_blocks(sinter_context *ctx, void *data, double *entries) {
    static const int shapes[][2] = {{3, 1}, {8, 1}, {16, 1}, {1, 16}, {4, 4}};
    static const double on_host[BLOCK_VECTORS] = {1};
    FOR_EACH_FLOAT_TYPE(dtype) {
        sinter_tensor v[BLOCK_VECTORS + 1];
        for (int i = 0; i <= BLOCK_VECTORS; ++i)
            v[i] = sinter_vector((number *)data + i * LENGTH, dtype, LENGTH);
        for (size_t s = 0; s < COUNT_OF(shapes); ++s) {
            const int nx = shapes[s][0], ny = shapes[s][1];
            OK(sinter_block_cdot(ctx, nx, ny, v, v + nx, entries));
            OK(sinter_block_axpy(ctx, nx, ny, sinter_real(-1), s % 2 ? entries : on_host, v,
                                 v + nx));
        }
    }
}

/* Nothing is warmed up first: a kernel's very first launch must not wait either. */
GPU_TEST(held, a_call_with_a_device_result_never_waits) {
    placed data = place(ctx, SINTER_C128, dense(2 * ROW_VECTORS * LENGTH), NULL);
    placed result = place_doubles(ctx, ROW_RESULTS, NULL),
           x = place_doubles(ctx, 2, (double[]){3, 4});
    host_matrix diagonal = diagonal_matrix(SINTER_F64, 2, (double[]){2, 1});
    sinter_csr *matrix = matrix_upload(ctx, &diagonal, SINTER_I32);
    placed matrix_entries = place_doubles(ctx, 2 * BLOCK_VECTORS, NULL);
    OK(sinter_functor_prepare(ctx, &triple_and_sum_functor, SINTER_F64));
    cudaStream_t stream = sinter_get_stream(ctx);
    volatile int *released = hold_stream(stream);

    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            for (int variant = 0; variant < (takes_site(row) ? 3 : 2); ++variant)
                OK(call_on(ctx, row, dtype, data.view.data, 1 + variant % 2, variant ? 12 : 1,
                           result.view.data));
            cr_assert_eq(cudaStreamQuery(stream), cudaErrorNotReady, "%s waited", row->name);
        }
    }
    OK(triple_and_sum(ctx, &(sinter_tensor){data.view.data, SINTER_F64, 1, {9}, {2}},
                      result.view.data));
    call_blocks(ctx, data.view.data, matrix_entries.view.data);
    sinter_tensor y;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){2}, &y));
    OK(sinter_csr_multiply_dot(ctx, matrix, &x.view, &y, result.view.data));
    OK(sinter_scalar_store(ctx, sinter_neg(sinter_real_at(result.view.data)), result.view.data));
    OK(sinter_tensor_free(ctx, &y));
    sinter_csr_destroy(matrix);
    cr_assert_eq(cudaStreamQuery(stream), cudaErrorNotReady);

    *released = 1;
    double got[ROW_RESULTS];
    fetch_raw(&result, got);
    cr_assert_eq(got[0], -34);
    matrix_free(&diagonal);
}

GPU_TEST(held, a_new_stream_follows_the_old_one) {
    placed x = place_doubles(ctx, 2, (double[]){3, 4}), result = place_doubles(ctx, 1, NULL);
    cudaStream_t first = new_stream(), second = new_stream();
    OK(sinter_set_stream(ctx, first));
    volatile int *released = hold_stream(first);
    OK(sinter_scale(ctx, sinter_real(2), &x.view));
    OK(sinter_set_stream(ctx, second));
    cr_assert_eq(sinter_get_stream(ctx), second);
    OK(sinter_norm2(ctx, &x.view, result.view.data));
    cr_assert_eq(cudaStreamQuery(second), cudaErrorNotReady);
    *released = 1;
    OK(sinter_set_stream(ctx, NULL));
    double got;
    OK(sinter_scalar_store(ctx, sinter_real_at(result.view.data), &got));
    cr_assert_eq(got, 10);
}

GPU_TEST(held, a_fault_ends_the_wait_for_a_host_result) {
    placed x = place_doubles(ctx, 2, (double[]){3, 4});
    double result = -1;
    CUDA_OK(launch_late_trap(sinter_get_stream(ctx)));
    assert_refusal(sinter_norm2(ctx, &x.view, &result), SINTER_DEVICE_ERROR,
                   "cudaErrorLaunchFailure", "norm2");
    cr_assert_eq(result, -1);
}

static void assert_one_kernel(cudaStream_t stream, const char *name) {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    enum cudaGraphNodeType type;
    size_t count = 0;
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphGetNodes(graph, NULL, &count));
    cr_assert_eq(count, 1, "%s made %zu nodes", name, count);
    CUDA_OK(cudaGraphGetNodes(graph, &node, &count));
    CUDA_OK(cudaGraphNodeGetType(node, &type));
    cr_assert_eq(type, cudaGraphNodeTypeKernel);
    CUDA_OK(cudaGraphDestroy(graph));
}

GPU_TEST(streams, a_reduction_is_one_kernel_and_allocates_nothing) {
    placed data = place(ctx, SINTER_C128, dense(2 * ROW_VECTORS * LENGTH), NULL);
    placed result = place_doubles(ctx, ROW_RESULTS, NULL);
    const sinter_memory_usage before = usage_of(ctx);
    cudaStream_t stream = sinter_get_stream(ctx);
    FOR_EACH_FUNCTOR(row) {
        for (int64_t stride = 1; stride <= 2; ++stride) {
            CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
            OK(call_on(ctx, row, SINTER_C64, data.view.data, stride, 12, result.view.data));
            assert_one_kernel(stream, row->name);
        }
    }
    const sinter_tensor huge =
        sinter_matrix(data.view.data, SINTER_F32, INT64_C(1) << 30, LENGTH, 0, 1);
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(sinter_sqnorm(ctx, &huge, result.view.data));
    assert_one_kernel(stream, "a huge sqnorm");
    cr_assert_eq(usage_of(ctx).allocations, before.allocations);
    cr_assert_lt(usage_of(ctx).scratch_bytes, 1 << 20);
}

GPU_TEST(streams, a_functors_first_call_can_be_captured) {
    placed x = place_doubles(ctx, 2, (double[]){3, 4}), result = place_doubles(ctx, 1, NULL);
    cudaStream_t stream = sinter_get_stream(ctx);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(triple_and_sum(ctx, &x.view, result.view.data));
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphInstantiate(&replay, graph, 0));
    CUDA_OK(cudaGraphLaunch(replay, stream));
    CUDA_OK(cudaGraphLaunch(replay, stream));
    double got;
    fetch_raw(&result, &got);
    cr_assert_eq(got, 63);
}

GPU_TEST(streams, a_capture_refuses_waits_and_replays_the_rest) {
    placed x = place_doubles(ctx, 2, (double[]){3, 4}), result = place_doubles(ctx, 1, NULL);
    cudaStream_t stream = new_stream();
    sinter_tensor fresh;
    double host[2];
    OK(sinter_set_stream(ctx, stream));
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(sinter_scale(ctx, sinter_real(2), &x.view));
    REFUSED(sinter_norm2(ctx, &x.view, host), "a result in host memory is not possible");
    REFUSED(sinter_download(ctx, &x.view, host), "being captured");
    REFUSED(sinter_synchronize(ctx), "being captured");
    REFUSED(sinter_tensor_alloc(ctx, SINTER_F32, 0, NULL, &fresh), "being captured");
    REFUSED(sinter_set_stream(ctx, NULL), "during stream capture");
    OK(sinter_norm2(ctx, &x.view, result.view.data));
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < 3; ++i)
        CUDA_OK(cudaGraphLaunch(executable, stream));
    fetch_raw(&result, host);
    cr_assert_eq(host[0], 40);
}

GPU_TEST(streams, pinned_memory_is_host_and_managed_memory_is_device) {
    double *pinned, *managed, *own;
    CUDA_OK(cudaMallocHost((void **)&pinned, 2 * sizeof(double)));
    CUDA_OK(cudaMallocManaged((void **)&managed, 3 * sizeof(double), cudaMemAttachGlobal));
    CUDA_OK(cudaMalloc((void **)&own, 2 * sizeof(double)));
    managed[0] = 3;
    managed[1] = 4;
    sinter_tensor x = sinter_vector(managed, SINTER_F64, 2), y = sinter_vector(own, SINTER_F64, 2);
    OK(sinter_fill(ctx, sinter_real(1), &y));
    OK(sinter_dot(ctx, &x, &y, pinned));
    cr_assert_eq(pinned[0], 7);
    OK(sinter_norm2(ctx, &x, managed + 2));
    OK(sinter_synchronize(ctx));
    cr_assert_eq(managed[2], 5);
    x.data = pinned;
    REFUSED(sinter_dot(ctx, &x, &y, managed), "x is in host memory");
}

GPU_TEST(memory, running_out_leaves_the_context_usable) {
    size_t available, total;
    CUDA_OK(cudaMemGetInfo(&available, &total));
    sinter_tensor all;
    assert_refusal(sinter_tensor_alloc(ctx, SINTER_U8, 1, &(int64_t){(int64_t)total}, &all),
                   SINTER_OUT_OF_MEMORY, "free", "all of the GPU's memory");
    placed x = place_doubles(ctx, 2, (double[]){3, 4});
    double norm = NAN;
    OK(sinter_norm2(ctx, &x.view, &norm));
    cr_assert_eq(norm, 5);
}
