/* The very same view as an input and an output. The input keeps its values from before the call. */
#include "tests/reduce/exact_call.h"

#include <stdlib.h>

static void share_each_pair(sinter_context *ctx, const functor_row *row, sinter_dtype dtype,
                            arrangement where) {
    for (int in = 0; in < vector_count(row); ++in)
        for (int out = 0; out < vector_count(row); ++out)
            if (row->vectors[in] == 'r' && row->vectors[out] != 'r')
                assert_exact_call(
                    ctx, &(exact_call){row, dtype, where, .shared_vectors = 1U << in | 1U << out});
}

BACKEND_TEST(in_place, every_input_may_be_any_output) {
    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            share_each_pair(ctx, row, dtype, dense(1101));
            share_each_pair(ctx, row, dtype, spaced(37, 1, 1));
            share_each_pair(ctx, row, dtype, spaced(37, -2, 0));
        }
    }
}

/* Each GPU thread then has several tiles in flight, and each CPU thread prefetches. */
BACKEND_TEST(in_place, long_vectors) {
    const int64_t length = is_gpu(ctx) ? 2300001 : 100001;
    assert_exact_call(ctx, &(exact_call){functor_named("axpy_dot"), SINTER_C128, dense(length),
                                         .shared_vectors = 0x3});
}

VALIDATION_TEST(in_place, nothing_else_may_overlap) {
    placed data = place_doubles(ctx, 4, (double[]){1, 2, 3, 4});
    sinter_tensor *x = &data.view, square = sinter_matrix(x->data, SINTER_F64, 2, 2, 2, 1),
                  turned = sinter_matrix(x->data, SINTER_F64, 2, 2, 1, 2);
    const sinter_scalar two = sinter_real(2);
    double result;
    OK(sinter_axpy_sqnorm(ctx, two, &square, &square, &result));
    OK(sinter_block_axpy(ctx, 1, 1, two, (double[]){1}, &square, &square));
    REFUSED(sinter_axpy_sqnorm(ctx, two, &turned, &square, &result),
            "y is written, but overlaps x");
    REFUSED(sinter_block_axpy(ctx, 1, 1, two, (double[]){1}, &turned, &square),
            "y[0] is written, but overlaps x[0]");
    REFUSED(sinter_scale_axpy_sqnorm(ctx, two, two, x, x, &result), "x is written, but overlaps y");
}

enum { BLOCK = 6, BLOCK_LENGTH = 1100 }; /* more than one tile each way */

static double block_entry(int vector, int i) {
    return (vector * 7 + i) % 11 - 5;
}

/* Y += X A, where X is Y backwards, but for a last vector of its own. */
static void assert_block_update(sinter_context *ctx, int64_t stride, bool is_recorded) {
    placed data[BLOCK + 1];
    sinter_tensor x[BLOCK + 1], y[BLOCK];
    double a[BLOCK + 1][BLOCK], values[BLOCK_LENGTH];
    for (int v = 0; v <= BLOCK; ++v) {
        for (int i = 0; i < BLOCK_LENGTH; ++i)
            values[i] = block_entry(v, i);
        data[v] = place_raw(ctx, SINTER_F64, spaced(BLOCK_LENGTH, stride, v % 2), values);
        x[v] = data[v].view;
        for (int j = 0; j < BLOCK; ++j)
            a[v][j] = (v * 3 + j) % 5 - 2;
    }
    for (int j = 0; j < BLOCK; ++j)
        y[j] = x[BLOCK - 1 - j];
    if (is_recorded)
        OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_block_axpy(ctx, BLOCK + 1, BLOCK, sinter_real(1), &a[0][0], x, y));
    if (is_recorded) {
        sinter_graph *graph;
        OK(sinter_graph_end(ctx, &graph));
        OK(sinter_graph_launch(ctx, graph));
        sinter_graph_destroy(graph);
    }
    for (int j = 0; j < BLOCK; ++j) {
        fetch_raw(&data[BLOCK - 1 - j], values);
        for (int i = 0; i < BLOCK_LENGTH; ++i) {
            double wanted = block_entry(BLOCK - 1 - j, i);
            for (int v = 0; v <= BLOCK; ++v)
                wanted += a[v][j] * block_entry(v, i);
            REQUIRE(values[i] == wanted, "element %d of y[%d]", i, j);
        }
    }
}

BACKEND_TEST(in_place, blocks) {
    assert_block_update(ctx, 1, false);
    assert_block_update(ctx, -2, false);
    assert_block_update(ctx, 1, true);
}
