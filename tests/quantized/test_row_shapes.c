/* The shapes that a value for each row may have, and which row each of its elements belongs to. */
#include "tests/support/operand.h"

/* All of c's extents are equal, so that no wrong reading of a shape would be refused. */
enum { SIDE = 3, PLANE = SIDE * SIDE, ROWS = SIDE * PLANE, K = 5 };

/* Row (i, j, m) of c takes the value whose row-major index is its dot product with `steps`. */
typedef struct row_form {
    int rank;
    int64_t shape[4], steps[3];
} row_form;

static const row_form forms[] = {{0, {0}, {0, 0, 0}},
                                 {1, {1}, {0, 0, 0}},
                                 {1, {SIDE}, {0, 0, 1}},
                                 {2, {SIDE, 1}, {0, 0, 1}},
                                 {2, {SIDE, SIDE}, {0, SIDE, 1}},
                                 {3, {SIDE, SIDE, 1}, {0, SIDE, 1}},
                                 {3, {SIDE, 1, 1}, {0, 1, 0}},
                                 {3, {SIDE, SIDE, SIDE}, {PLANE, SIDE, 1}},
                                 {4, {SIDE, SIDE, SIDE, 1}, {PLANE, SIDE, 1}},
                                 {4, {SIDE, 1, SIDE, 1}, {SIDE, 0, 1}}};
static const row_form planes[] = {{1, {PLANE}, {0, SIDE, 1}},
                                  {2, {PLANE, 1}, {0, SIDE, 1}},
                                  {2, {SIDE, PLANE}, {PLANE, SIDE, 1}},
                                  {3, {SIDE, PLANE, 1}, {PLANE, SIDE, 1}}};
static const int64_t a_shape[] = {SIDE, SIDE, SIDE, K}, c_shape[] = {SIDE, SIDE, SIDE, SIDE};

/* So small that every result is exact in F32. */
static operand small_numbers(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                             int rank, const int64_t *shape) {
    const arrangement where = scattered(random, rank, shape);
    double *values = values_for(&where);
    for (int64_t i = 0; i < element_count(&where.view); ++i)
        values[i] = integer_between(random, 1, 50);
    return operand_of(ctx, dtype, where, values);
}

static double of_row(const operand *x, const row_form *form, int64_t row) {
    return x->values[row / PLANE * form->steps[0] + row / SIDE % SIDE * form->steps[1] +
                     row % SIDE * form->steps[2]];
}

static sinter_qgemm_options options_with(const operand *zeros, const operand *scales) {
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_DEQUANTIZE;
    options.a_zero_points = view_of(zeros);
    options.a_scales = view_of(scales);
    options.b_zero_point = 7;
    return options;
}

static void check_product(sinter_context *ctx, random_source *random, const row_form *form) {
    operand a = small_numbers(ctx, random, SINTER_U8, 4, a_shape);
    operand b = small_numbers(ctx, random, SINTER_I8, 2, (int64_t[]){K, SIDE});
    operand zeros = small_numbers(ctx, random, SINTER_U8, form->rank, form->shape);
    operand scales = small_numbers(ctx, random, SINTER_F32, form->rank, form->shape);
    const sinter_qgemm_options options = options_with(&zeros, &scales);
    double wanted[ROWS * SIDE] = {0};
    for (int i = 0; i < ROWS * SIDE; ++i)
        for (int k = 0, row = i / SIDE; k < K; ++k)
            wanted[i] += (a.values[row * K + k] - of_row(&zeros, form, row)) *
                         (b.values[k * SIDE + i % SIDE] - options.b_zero_point) *
                         of_row(&scales, form, row);
    placed c = any_output(ctx, random, SINTER_F32, 4, c_shape);
    OK(sinter_qgemm(ctx, &options, view_of(&a), view_of(&b), &c.view));
    require_values(&c, wanted, "the product");
    operand_free(&a);
    operand_free(&b);
    operand_free(&zeros);
    operand_free(&scales);
}

static void check_steps(sinter_context *ctx, random_source *random, const row_form *form) {
    operand acc = small_numbers(ctx, random, SINTER_I32, 4, c_shape);
    operand col_sums = small_numbers(ctx, random, SINTER_I32, 1, (int64_t[]){SIDE});
    operand row_sums = small_numbers(ctx, random, SINTER_I32, form->rank, form->shape);
    operand zeros = small_numbers(ctx, random, SINTER_I32, form->rank, form->shape);
    operand scales = small_numbers(ctx, random, SINTER_F32, form->rank, form->shape);
    const sinter_qgemm_options options = options_with(&zeros, &scales);
    double wanted[ROWS * SIDE];
    for (int i = 0; i < ROWS * SIDE; ++i) {
        const double zero = of_row(&zeros, form, i / SIDE);
        wanted[i] = (acc.values[i] - zero * col_sums.values[i % SIDE] +
                     options.b_zero_point * (zero * K - of_row(&row_sums, form, i / SIDE))) *
                    of_row(&scales, form, i / SIDE);
    }
    placed c = any_output(ctx, random, SINTER_F32, 4, c_shape);
    OK(sinter_offset_output_stage(ctx, &options, K, view_of(&col_sums), view_of(&row_sums),
                                  view_of(&acc), &c.view));
    require_values(&c, wanted, "the steps");
    operand_free(&acc);
    operand_free(&col_sums);
    operand_free(&row_sums);
    operand_free(&zeros);
    operand_free(&scales);
}

BACKEND_TEST(row_shapes, each_form_gives_each_row_its_value) {
    random_source random = {91};
    for (size_t f = 0; f < COUNT_OF(forms); ++f) {
        check_product(ctx, &random, &forms[f]);
        check_steps(ctx, &random, &forms[f]);
    }
    for (size_t p = 0; p < COUNT_OF(planes); ++p)
        check_steps(ctx, &random, &planes[p]);
}

BACKEND_TEST(row_shapes, row_sums_may_be_written_as_a_column) {
    random_source random = {92};
    operand a = small_numbers(ctx, &random, SINTER_U8, 4, a_shape);
    double wanted[ROWS] = {0};
    for (int i = 0; i < ROWS * K; ++i)
        wanted[i / K] += a.values[i];
    placed sums = any_output(ctx, &random, SINTER_I32, 4, (int64_t[]){SIDE, SIDE, SIDE, 1});
    OK(sinter_row_sums(ctx, view_of(&a), &sums.view));
    require_values(&sums, wanted, "the sums");
    operand_free(&a);
}

static sinter_tensor integers(sinter_context *ctx, int rank, const int64_t *shape) {
    sinter_tensor tensor;
    OK(sinter_tensor_alloc(ctx, SINTER_I32, rank, shape, &tensor));
    return tensor;
}

VALIDATION_TEST(row_shapes, a_refusal_shows_both_shapes) {
    sinter_tensor acc = integers(ctx, 4, (int64_t[]){2, 3, 4, 5});
    const sinter_tensor row = integers(ctx, 2, (int64_t[]){1, 4});
    const sinter_tensor of_batches = integers(ctx, 3, (int64_t[]){2, 1, 1});
    REFUSED(sinter_offset_contribution(ctx, K, 0, 1, NULL, &row, NULL, &acc),
            "row_sums is [1, 4] and acc is [2, 3, 4, 5], but row_sums must be [], [M], [M, 1]");
    REFUSED(sinter_offset_contribution(ctx, K, 0, 1, NULL, &of_batches, NULL, &acc),
            "row_sums is [2, 1, 1] and acc is [2, 3, 4, 5]");

    sinter_tensor a = acc, sums = integers(ctx, 2, (int64_t[]){4, 1});
    a.dtype = SINTER_U8;
    REFUSED(sinter_row_sums(ctx, &a, &sums), "row_sums is [4, 1] and a is [2, 3, 4, 5]");
}
