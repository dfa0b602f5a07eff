/* What is refused, and in which words. */
#include "tests/support/layouts.h"

#include <math.h>
#include <string.h>

enum { M = 4, N = 6, K = 5, ROOM = 512 };

/* A dense view of new memory, with room for the wider shapes and types that tests give it. */
static placed roomy(sinter_context *ctx, sinter_dtype dtype, int rank, const int64_t *shape) {
    placed room = place_raw(ctx, SINTER_U8, dense(ROOM), NULL);
    void *data = room.view.data;
    room.view = row_major(rank, shape).view;
    room.view.data = data;
    room.view.dtype = dtype;
    room.count = 0; /* so every byte is a guard */
    return room;
}

#define ROOMY(dtype, ...) \
    roomy(ctx, dtype, COUNT_OF(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})
#define INPUT(dtype, ...) ROOMY(dtype, __VA_ARGS__).view

static void require_untouched(const placed *output) {
    if (strcmp(sinter_context_device(output->ctx), "check") != 0)
        fetch_raw(output, NULL);
}

/* One of each in a call. */
#define WITH(tensor, change) (other = (tensor), other.change, &other)
#define OPTIONS(change) (changed = options, changed.change, &changed)

static void refuse_bad_options(sinter_context *ctx, const sinter_tensor *a, const sinter_tensor *b,
                               sinter_tensor c) {
    const sinter_tensor per_row = INPUT(SINTER_I32, M), per_column = INPUT(SINTER_I32, N),
                        row_floats = INPUT(SINTER_F32, M), column_floats = INPUT(SINTER_F32, N);
    sinter_tensor other;
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT, changed;
#define REFUSED_WITH(change, words) REFUSED(sinter_qgemm(ctx, OPTIONS(change), a, b, &c), words)
    REFUSED_WITH(size = 0, "SINTER_QGEMM_OPTIONS_INIT");
    REFUSED_WITH(stage = (sinter_stage)7, "stage is 7");
    REFUSED_WITH(a_zero_point = -1, "a_zero_point is -1, but a is U8");
    REFUSED_WITH(a_zero_point = 256, "a_zero_point is 256");
    REFUSED_WITH(b_zero_point = -129, "b_zero_point is -129, but b is I8");
    REFUSED_WITH(b_zero_point = 128, "b_zero_point is 128");
    REFUSED_WITH(a_zero_points = &per_column, "a_zero_points is [6]");
    REFUSED_WITH(a_zero_points = &row_floats, "a_zero_points is F32");
    REFUSED_WITH(b_zero_points = &per_row, "b_zero_points is [4]");
    REFUSED_WITH(b_zero_points = WITH(per_column, dtype = SINTER_I16), "b_zero_points is I16");
    REFUSED_WITH(b_zero_points = WITH(per_column, data = c.data), "overlaps b_zero_points");
    REFUSED_WITH(bias = &per_row, "bias is [4]");
    REFUSED_WITH(bias = &column_floats, "bias is F32");
    REFUSED_WITH(bias = WITH(per_column, data = c.data), "overlaps bias");
    REFUSED_WITH(stage = SINTER_STAGE_FLOAT, "c is I32");
    REFUSED_WITH(stage = SINTER_STAGE_DEQUANTIZE, "c is I32");

    c.dtype = SINTER_U8;
    REFUSED_WITH(stage = SINTER_STAGE_NONE, "c is U8");
    for (int stage = SINTER_STAGE_INTEGER; stage <= SINTER_STAGE_SINGLE_ROUNDING; ++stage) {
        options.stage = (sinter_stage)stage;
        REFUSED_WITH(shift = 32, "shift is 32");
        REFUSED_WITH(shift = stage <= SINTER_STAGE_INTEGER_ROUNDED ? -1 : -31, "shift is -");
        REFUSED_WITH(shifts = &per_row, "shifts is [4]");
        REFUSED_WITH(multipliers = &column_floats, "multipliers is F32");
    }
    REFUSED_WITH(c_zero_point = 256, "c_zero_point is 256, but c is U8");
    REFUSED_WITH(c_zero_point = -1, "c_zero_point is -1");
    REFUSED_WITH(min = 255.5, "min is 255.5");
    REFUSED_WITH(max = -1, "max is -1");
    REFUSED_WITH(min = NAN, "min is nan");
    REFUSED_WITH(max = NAN, "max is nan");
    options.min = 3.25;
    REFUSED_WITH(max = 3.75, "min is 3.25 and max is 3.75");

    static const float bad_scales[] = {0, -1, INFINITY, NAN};
    for (int stage = SINTER_STAGE_FLOAT; stage <= SINTER_STAGE_DEQUANTIZE; ++stage) {
        options.stage = (sinter_stage)stage;
        c.dtype = stage == SINTER_STAGE_FLOAT ? SINTER_I8 : SINTER_F16;
        for (size_t i = 0; i < COUNT_OF(bad_scales); ++i) {
            REFUSED_WITH(scale = bad_scales[i], ": scale is");
            REFUSED_WITH(a_scale = bad_scales[i], "a_scale is");
        }
        REFUSED_WITH(scales = &row_floats, ": scales is [4]");
        REFUSED_WITH(scales = &per_column, ": scales is I32");
        REFUSED_WITH(a_scales = &column_floats, "a_scales is [6]");
        REFUSED_WITH(bias = WITH(column_floats, dtype = SINTER_F64), "bias is F64");
        REFUSED_WITH(max = 3, "min is 3.25 and max is 3,");
    }
}

VALIDATION_TEST(bad_input, of_products) {
    const sinter_tensor a = INPUT(SINTER_U8, M, K), b = INPUT(SINTER_I8, K, N),
                        two_as = INPUT(SINTER_U8, 2, M, K), three_bs = INPUT(SINTER_I8, 3, K, N);
    placed output = ROOMY(SINTER_I32, M, N), two_outputs = ROOMY(SINTER_I32, 2, M, N);
    sinter_tensor c = output.view, other;
    refuse_bad_options(ctx, &a, &b, c);
    REFUSED(sinter_qgemm(NULL, NULL, &a, &b, &c), "ctx is NULL");
    REFUSED(sinter_qgemm(ctx, NULL, NULL, &b, &c), "a is NULL");
    REFUSED(sinter_qgemm(ctx, NULL, &a, NULL, &c), "b is NULL");
    REFUSED(sinter_qgemm(ctx, NULL, &a, &b, NULL), "c is NULL");
    REFUSED(sinter_qgemm(ctx, NULL, WITH(a, dtype = SINTER_I16), &b, &c), "a is I16");
    REFUSED(sinter_qgemm(ctx, NULL, &a, WITH(b, dtype = SINTER_F32), &c), "b is F32");
    REFUSED(sinter_qgemm(ctx, NULL, WITH(a, rank = 1), &b, &c),
            "a is [4], but must have a rank of at least 2");
    REFUSED(sinter_qgemm(ctx, NULL, &a, WITH(b, rank = 1), &c), "b is [5], but");
    REFUSED(sinter_qgemm(ctx, NULL, &a, WITH(b, shape[0] = K - 1), &c),
            "b is [4, 6] and a is [4, 5]");
    REFUSED(sinter_qgemm(ctx, NULL, &a, &b, WITH(c, shape[0] = M - 1)),
            "c is [3, 6] and a is [4, 5]");
    REFUSED(sinter_qgemm(ctx, NULL, &a, &b, WITH(c, shape[1] = N - 1)),
            "c is [4, 5] and b is [5, 6]");
    REFUSED(sinter_qgemm(ctx, NULL, &two_as, &b, &c), "c is [4, 6] and a is [2, 4, 5]");
    REFUSED(sinter_qgemm(ctx, NULL, &two_as, &three_bs, &two_outputs.view),
            "b is [3, 5, 6] and a is [2, 4, 5]");
    REFUSED(sinter_qgemm(ctx, NULL, &a, &three_bs, &c), "b is [3, 5, 6] and a is [4, 5]");
    REFUSED(sinter_qgemm(ctx, NULL, &a, &b, WITH(c, strides[0] = 0)), "c is written");
    REFUSED(sinter_qgemm(ctx, NULL, WITH(a, data = c.data), &b, &c), "overlaps a");
    REFUSED(sinter_qgemm(ctx, NULL, &a, WITH(b, data = c.data), &c), "overlaps b");

    sinter_qgemm_weights *weights, *foreign;
    REFUSED(sinter_qgemm_pack(ctx, &b, NULL), "weights is NULL");
    REFUSED(sinter_qgemm_pack(ctx, WITH(b, dtype = SINTER_I32), &weights), "b is I32");
    REFUSED(sinter_qgemm_pack(ctx, WITH(b, rank = 1), &weights), "b is [5], but");
    OK(sinter_qgemm_pack(ctx, &b, &weights));
    sinter_context *another = open_backend("check");
    OK(sinter_qgemm_pack(another, &b, &foreign));
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT, changed;
    REFUSED(sinter_qgemm_packed(ctx, NULL, &a, foreign, &c), "another context");
    REFUSED(sinter_qgemm_packed(ctx, NULL, &a, NULL, &c), "b is NULL");
    REFUSED(sinter_qgemm_packed(ctx, NULL, WITH(a, shape[1] = K - 1), weights, &c),
            "b is [5, 6] and a is [4, 4]");
    REFUSED(sinter_qgemm_packed(ctx, OPTIONS(b_zero_point = 128), &a, weights, &c),
            "b_zero_point is 128");
    sinter_context_destroy(another);

    require_untouched(&output);
    require_untouched(&two_outputs);
    OK(sinter_qgemm_packed(ctx, NULL, &a, weights, &c));
}

static void refuse_bad_steps(sinter_context *ctx) {
    const sinter_tensor a = INPUT(SINTER_U8, M, K), b = INPUT(SINTER_I8, K, N);
    placed outputs[] = {ROOMY(SINTER_I32, M, N), ROOMY(SINTER_I32, M, N), ROOMY(SINTER_I32, M),
                        ROOMY(SINTER_I32, N), ROOMY(SINTER_I32, 2, 3, N)};
    sinter_tensor acc = outputs[0].view, c = outputs[1].view, rows = outputs[2].view,
                  columns = outputs[3].view, image = outputs[4].view, other;
    REFUSED(sinter_row_sums(ctx, &a, &columns), "row_sums is [6]");
    REFUSED(sinter_row_sums(ctx, &a, WITH(rows, dtype = SINTER_F32)), "row_sums is F32");
    REFUSED(sinter_row_sums(ctx, &acc, &rows), "a is I32");
    REFUSED(sinter_row_sums(ctx, WITH(a, data = rows.data), &rows), "overlaps a");
    REFUSED(sinter_col_sums(ctx, &b, &rows), "col_sums is [4]");
    REFUSED(sinter_col_sums(ctx, WITH(b, data = columns.data), &columns), "overlaps b");

#define CONTRIBUTE(...) sinter_offset_contribution(ctx, __VA_ARGS__)
    REFUSED(CONTRIBUTE(K, 1, 0, NULL, &rows, NULL, &acc), "col_sums is NULL, but a_offset is 1");
    REFUSED(CONTRIBUTE(K, 0, 1, &columns, NULL, NULL, &acc), "row_sums is NULL, but b_offset is 1");
    REFUSED(CONTRIBUTE(-1, 1, 1, &columns, &rows, NULL, &acc), "k is -1");
    REFUSED(CONTRIBUTE(K, 1, 1, &rows, &rows, NULL, &acc), "col_sums is [4]");
    REFUSED(CONTRIBUTE(K, 1, 1, &columns, &columns, NULL, &acc), "row_sums is [6]");
    REFUSED(CONTRIBUTE(K, 1, 1, &columns, &rows, NULL, &image),
            "row_sums is [4] and acc is [2, 3, 6]");
    REFUSED(CONTRIBUTE(K, 1, 1, &columns, &rows, &rows, &acc), "bias is [4]");
    REFUSED(CONTRIBUTE(K, 1, 1, WITH(columns, dtype = SINTER_U8), &rows, NULL, &acc),
            "col_sums is U8");
    REFUSED(CONTRIBUTE(K, 1, 1, &columns, &rows, NULL, WITH(acc, dtype = SINTER_F32)),
            "acc is F32");
    REFUSED(CONTRIBUTE(K, 1, 1, &columns, WITH(rows, data = acc.data), NULL, &acc),
            "overlaps row_sums");

    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT, changed;
    REFUSED(sinter_output_stage(ctx, OPTIONS(size = 8), &acc, &c), "SINTER_QGEMM_OPTIONS_INIT");
    REFUSED(sinter_output_stage(ctx, &options, &a, &c), "acc is U8");
    REFUSED(sinter_output_stage(ctx, &options, &acc, WITH(c, shape[1] = N - 1)),
            "acc is [4, 6] but c is [4, 5]");
    REFUSED(sinter_output_stage(ctx, &options, &acc, WITH(c, data = (int32_t *)acc.data + 1)),
            "overlaps acc");
    options.stage = SINTER_STAGE_INTEGER;
    c.dtype = SINTER_I8;
    REFUSED(sinter_output_stage(ctx, OPTIONS(shift = -1), &acc, &c), "shift is -1");
    REFUSED(sinter_output_stage(ctx, &options, &acc, WITH(c, data = acc.data)), "overlaps acc");
#define IN_ONE_PASS(change, col_sums, row_sums) \
    sinter_offset_output_stage(ctx, OPTIONS(change), K, col_sums, row_sums, &acc, &c)
    REFUSED(IN_ONE_PASS(a_zero_point = 1, NULL, &rows), "col_sums is NULL, but a_zero_point is");
    REFUSED(IN_ONE_PASS(a_zero_points = &rows, NULL, &rows), "col_sums is NULL, but a_zero_points");
    REFUSED(IN_ONE_PASS(b_zero_point = 1, &columns, NULL), "row_sums is NULL, but b_zero_point is");
    REFUSED(IN_ONE_PASS(b_zero_points = &columns, &columns, NULL),
            "row_sums is NULL, but b_zero_points");

    for (size_t i = 0; i < COUNT_OF(outputs); ++i)
        require_untouched(&outputs[i]);
    OK(IN_ONE_PASS(a_zero_point = 1000, &columns, NULL));
}

static void refuse_bad_conversions(sinter_context *ctx) {
    placed outputs[] = {ROOMY(SINTER_F32, M, K), ROOMY(SINTER_I8, M, K), ROOMY(SINTER_F32, M),
                        ROOMY(SINTER_I8, M)};
    sinter_tensor x = outputs[0].view, q = outputs[1].view, scales = outputs[2].view,
                  zeros = outputs[3].view, other;
    static const float bad_scales[] = {0, -1, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(bad_scales); ++i) {
        REFUSED(sinter_quantize(ctx, bad_scales[i], 0, &x, &q), ": scale is");
        REFUSED(sinter_dequantize(ctx, bad_scales[i], 0, &q, &x), ": scale is");
    }
    REFUSED(sinter_quantize(ctx, 1, 128, &x, &q), "zero_point is 128, but q is I8");
    REFUSED(sinter_dequantize(ctx, 1, -129, &q, &x), "zero_point is -129");
    REFUSED(sinter_quantize(ctx, 1, 0, WITH(x, dtype = SINTER_F64), &q), "x is F64");
    REFUSED(sinter_quantize(ctx, 1, 0, &x, WITH(q, dtype = SINTER_U16)), "q is U16");
    REFUSED(sinter_quantize(ctx, 1, 0, &x, WITH(q, shape[1] = K - 1)),
            "x is [4, 5] but q is [4, 4]");
    REFUSED(sinter_quantize(ctx, 1, 0, &x, WITH(q, data = x.data)), "overlaps x");
    REFUSED(sinter_dequantize(ctx, 1, 0, &q, WITH(x, data = q.data)), "overlaps q");

    REFUSED(sinter_quantize_axis(ctx, 2, &scales, NULL, &x, &q), "axis is 2");
    REFUSED(sinter_dequantize_axis(ctx, -3, &scales, NULL, &q, &x), "axis is -3");
    REFUSED(sinter_quantize_axis(ctx, 1, &scales, NULL, &x, &q), "scales is [4] and x is [4, 5]");
    REFUSED(sinter_quantize_axis(ctx, 0, NULL, &zeros, &x, &q), "scales is NULL");
    REFUSED(sinter_quantize_axis(ctx, 0, &zeros, NULL, &x, &q), "scales is I8");
    REFUSED(sinter_quantize_axis(ctx, 0, &scales, WITH(zeros, dtype = SINTER_U8), &x, &q),
            "zero_points is U8");
    REFUSED(sinter_dequantize_axis(ctx, 0, &scales, WITH(zeros, shape[0] = 2), &q, &x),
            "zero_points is [2]");
    REFUSED(sinter_dequantize_axis(ctx, 0, WITH(scales, data = x.data), NULL, &q, &x),
            "overlaps scales");

    REFUSED(sinter_quantize_rows(ctx, &x, WITH(q, dtype = SINTER_U8), &scales, NULL), "q is U8");
    REFUSED(sinter_quantize_rows(ctx, &x, WITH(q, dtype = SINTER_I16), &scales, &zeros),
            "q is I16");
    REFUSED(sinter_quantize_rows(ctx, &x, &q, NULL, NULL), "scales is NULL");
    REFUSED(sinter_quantize_rows(ctx, &x, &q, WITH(scales, shape[0] = K), NULL), "scales is [5]");
    REFUSED(sinter_quantize_rows(ctx, &x, &q, WITH(scales, strides[0] = 0), NULL),
            "scales is written");
    REFUSED(sinter_quantize_rows(ctx, &x, &q, WITH(scales, data = x.data), NULL), "overlaps x");
    REFUSED(sinter_quantize_rows(ctx, &x, &q, &scales, WITH(zeros, dtype = SINTER_U8)),
            "zero_points is U8");
    REFUSED(sinter_quantize_rows(ctx, &x, &q, &scales, WITH(zeros, data = scales.data)),
            "overlaps zero_points");

    for (size_t i = 0; i < COUNT_OF(outputs); ++i)
        require_untouched(&outputs[i]);
    OK(sinter_quantize_rows(ctx, &x, &q, &scales, &zeros));
}

VALIDATION_TEST(bad_input, of_steps_and_conversions) {
    refuse_bad_steps(ctx);
    refuse_bad_conversions(ctx);
}

static sinter_status check_product(sinter_context *ctx, int64_t batches, int64_t m, int64_t n,
                                   int64_t k) {
    const sinter_tensor a = {NULL, SINTER_U8, 3, {batches, m, k}, {m * k, k, 1}},
                        b = sinter_matrix(NULL, SINTER_I8, k, n, n, 1);
    sinter_tensor c = {NULL, SINTER_I32, 3, {batches, m, n}, {m * n, n, 1}};
    return sinter_qgemm(ctx, NULL, &a, &b, &c);
}

Test(cpu_bad_input, extents_stay_below_2_to_the_31) {
    sinter_context *ctx = open_backend("check");
    const int64_t limit = INT64_C(1) << 31;
    OK(check_product(ctx, 1, limit - 1, 100, 100));
    OK(check_product(ctx, 2, 100, limit - 1, 100));
    OK(check_product(ctx, 2, 100, 100, limit - 1));
    REFUSED(check_product(ctx, 1, limit, 2, 2), "all batches, is 2147483648");
    REFUSED(check_product(ctx, 1 << 16, 1 << 15, 2, 2), "all batches, is 2147483648");
    REFUSED(check_product(ctx, 1, 2, limit, 2), "columns of b, is 2147483648");
    REFUSED(check_product(ctx, 1, 2, 2, limit), "rows of b, is 2147483648");
    const sinter_tensor deep = sinter_matrix(NULL, SINTER_I8, limit, 2, 2, 1);
    sinter_qgemm_weights *weights;
    REFUSED(sinter_qgemm_pack(ctx, &deep, &weights), "must be below 2^31");
    sinter_context_destroy(ctx);
}
