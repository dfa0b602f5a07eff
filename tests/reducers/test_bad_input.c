/* Refusals name the call, the argument and the values, and change nothing. */
#include "tests/reference/reducers.h"
#include "tests/support/placed.h"

static sinter_tensor allocated(sinter_context *ctx, sinter_dtype dtype, int rank,
                               const int64_t *shape) {
    sinter_tensor tensor;
    OK(sinter_tensor_alloc(ctx, dtype, rank, shape, &tensor));
    return tensor;
}
#define TENSOR(dtype, ...) \
    allocated(ctx, dtype, (int)COUNT_OF(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})

VALIDATION_TEST(bad_input, types) {
    const sinter_tensor real = TENSOR(SINTER_F32, 2, 3), pairs = TENSOR(SINTER_C64, 2, 3);
    const sinter_tensor bytes = TENSOR(SINTER_U8, 2, 3);
    sinter_tensor floats = TENSOR(SINTER_F32, 2), integers = TENSOR(SINTER_I64, 2);
    const int last = -1;
    int64_t result = 7;
    REFUSED(sinter_sum(ctx, NULL, &result), "sinter_sum: x is NULL");
    REFUSED(sinter_bitwise_or(ctx, &real, &result),
            "sinter_bitwise_or: x is F32, but must have an integer type");
    REFUSED(sinter_max(ctx, &pairs, &result), "x is C64, but must have an integer or real type");
    REFUSED(sinter_first_nonzero(ctx, &pairs, &result), "x is C64");
    cr_assert_eq(result, 7);
    REFUSED(sinter_sum_along(ctx, 1, &last, &real, &integers),
            "sinter_sum_along: result is I64, but must be F16, BF16, F32 or F64");
    REFUSED(sinter_product_along(ctx, 1, &last, &pairs, &floats), "must be C64 or C128");
    REFUSED(sinter_sum_along(ctx, 1, &last, &bytes, &integers), "result is I64, but must be U64");
    REFUSED(sinter_min_along(ctx, 1, &last, &real, &integers), "value is I64, but must be F32");
    REFUSED(sinter_max_loc_along(ctx, 1, &last, &real, NULL, &floats),
            "index is F32, but must be I64");
    REFUSED(sinter_logical_or_along(ctx, 1, &last, &real, &floats),
            "result is F32, but must be U8");
}

VALIDATION_TEST(bad_input, axes_and_shapes) {
    const sinter_tensor x = TENSOR(SINTER_F32, 2, 3, 4);
    sinter_tensor dropped = TENSOR(SINTER_F32, 2, 4), kept = TENSOR(SINTER_F32, 2, 1, 4);
    REFUSED(sinter_sum_along(ctx, -1, NULL, &x, &kept), "axis_count is -1, but x has rank 3");
    REFUSED(sinter_sum_along(ctx, 4, (int[]){0, 1, 2, 3}, &x, &kept), "axis_count is 4");
    REFUSED(sinter_sum_along(ctx, 1, NULL, &x, &kept), "axes is NULL");
    REFUSED(sinter_sum_along(ctx, 1, &(int){3}, &x, &kept),
            "axes[0] is 3, but x has rank 3, so an axis is -3 to 2");
    REFUSED(sinter_sum_along(ctx, 1, &(int){-4}, &x, &kept), "axes[0] is -4");
    REFUSED(sinter_sum_along(ctx, 2, (int[]){1, -2}, &x, &kept),
            "axes[1] is -2, which names axis 1 a second time");
    REFUSED(sinter_sum_along(ctx, 1, &(int){1}, &x, NULL), "result is NULL");
    REFUSED(sinter_sum_along(ctx, 2, (int[]){0, 1}, &x, &dropped),
            "result is [2, 4] and x is [2, 3, 4], but result must be [4] or [1, 1, 4]");
    REFUSED(sinter_sum_along(ctx, 1, &(int){0}, &x, &dropped),
            "result is [2, 4] and x is [2, 3, 4], but result must be [3, 4] or [1, 3, 4]");
    REFUSED(sinter_sum_along(ctx, 1, &(int){0}, &x, &kept),
            "result is [2, 1, 4] and x is [2, 3, 4]");
    OK(sinter_sum_along(ctx, 1, &(int){1}, &x, &dropped));
    OK(sinter_sum_along(ctx, 1, &(int){-2}, &x, &kept));
}

VALIDATION_TEST(bad_input, the_extremes_of_nothing) {
    const sinter_tensor x = sinter_matrix(NULL, SINTER_F64, 2, 0, INT64_MIN, INT64_MAX);
    sinter_tensor two = TENSOR(SINTER_F64, 2), none = sinter_vector(NULL, SINTER_F64, 0);
    double value = 7;
    for (reducer_id id = MIN; id <= MINMAX_LOC; ++id) {
        REFUSED(reduce_whole(ctx, id, &x, (void *[MOST_RESULTS]){&value}),
                "x has extent 0 on axis 1, and nothing has no minimum or maximum");
        REFUSED(reduce_along(ctx, id, 1, &(int){1}, &x, (sinter_tensor *[MOST_RESULTS]){&two}),
                reducer_name(id));
        OK(reduce_along(ctx, id, 1, &(int){0}, &x, (sinter_tensor *[MOST_RESULTS]){&none}));
    }
    cr_assert_eq(value, 7);
}

VALIDATION_TEST(bad_input, results_in_the_wrong_place) {
    const sinter_tensor x = TENSOR(SINTER_I64, 2, 3);
    sinter_tensor result = TENSOR(SINTER_I64, 2), inside = sinter_vector(x.data, SINTER_I64, 2);
    int64_t host[2];
    const int last = -1;
    REFUSED(sinter_sum(ctx, &x, (char *)host + 4), "not aligned to 8 bytes");
    REFUSED(sinter_max_loc(ctx, &x, NULL, (int64_t *)x.data + 5), "index overlaps x");
    REFUSED(sinter_minmax(ctx, &x, host, host), "max overlaps min");
    REFUSED(sinter_sum_along(ctx, 1, &last, &x, &inside), "result is written, but overlaps x");
    REFUSED(sinter_max_loc_along(ctx, 1, &last, &x, &result, &result),
            "index is written, but overlaps value");
    result.strides[0] = 0;
    REFUSED(sinter_sum_along(ctx, 1, &last, &x, &result), "result is written, but has stride 0");
    result.strides[0] = 2;
    REFUSED(sinter_sum_along(ctx, 1, &last, &x, &result), "result leaves its buffer");
}

BACKEND_TEST(bad_input, a_lone_result_is_needed) {
    const sinter_tensor x = TENSOR(SINTER_F32, 3);
    REFUSED(sinter_sum(ctx, &x, NULL), "sinter_sum: result is NULL");
    REFUSED(sinter_min(ctx, &x, NULL), "sinter_min: value is NULL");
}

GPU_TEST(bad_input, host_tensors) {
    float host[2] = {1, 2};
    const sinter_tensor x = TENSOR(SINTER_F32, 2, 3);
    sinter_tensor on_host = sinter_vector(host, SINTER_F32, 2);
    REFUSED(sinter_max(ctx, &on_host, &(float){0}), "x is in host memory");
    REFUSED(sinter_max_along(ctx, 1, &(int){1}, &x, &on_host), "value is in host memory");
}

Test(cpu_check_bad_input, no_data_is_needed) {
    sinter_context *ctx = open_backend("check");
    const sinter_tensor x =
        sinter_matrix(NULL, SINTER_U8, INT64_C(1) << 31, INT64_C(1) << 30, 0, 1);
    sinter_tensor sums = sinter_vector(NULL, SINTER_U64, INT64_C(1) << 30);
    OK(sinter_sum(ctx, &x, NULL));
    OK(sinter_sum_along(ctx, 1, &(int){0}, &x, &sums));
    sinter_context_destroy(ctx);
}
