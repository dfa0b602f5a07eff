/* The product in steps: sums, offset contribution and output stages. */
#include "tests/quantized/trial.h"

#include <stdlib.h>
#include <string.h>

typedef struct steps {
    int64_t k;
    const sinter_tensor *col_sums, *row_sums;
    placed *acc;
} steps;

/* In one pass, and then in two if the zero points are single values. Discards acc. */
static void check_from_raw_product(const trial *t, steps raw) {
    sinter_qgemm_options options = t->options;
    if (!options.a_zero_points && options.a_zero_point == 0 && one_in(t->random, 2))
        raw.col_sums = NULL;
    if (!options.b_zero_points && options.b_zero_point == 0 && one_in(t->random, 2))
        raw.row_sums = NULL;
    placed c = trial_output(t);
    OK(sinter_offset_output_stage(t->ctx, &options, raw.k, raw.col_sums, raw.row_sums,
                                  &raw.acc->view, &c.view));
    trial_check(t, &c, "offsets and stage in one pass");

    if (options.a_zero_points || options.b_zero_points) {
        int32_t *sums = must_allocate(raw.acc->count, sizeof *sums);
        for (int64_t i = 0; i < raw.acc->count; ++i)
            sums[i] = wrapped(t->sums[i]);
        OK(sinter_upload(t->ctx, sums, &raw.acc->view));
        free(sums);
    } else {
        const sinter_tensor *bias = NULL;
        /* acc is an I32 output, so a large bias would wrap in it. */
        if (options.bias && options.bias->dtype == SINTER_I32 && one_in(t->random, 2) &&
            t->range == TYPICAL) {
            bias = options.bias;
            options.bias = NULL;
        }
        OK(sinter_offset_contribution(t->ctx, raw.k, wrapped(-(int64_t)options.a_zero_point),
                                      wrapped(-(int64_t)options.b_zero_point), raw.col_sums,
                                      raw.row_sums, bias, &raw.acc->view));
    }
    c = trial_output(t);
    OK(sinter_output_stage(t->ctx, &options, &raw.acc->view, &c.view));
    trial_check(t, &c, "offsets and then a stage");

    if (sinter_dtype_size(t->c_type) == sizeof(int32_t)) {
        c = *raw.acc;
        c.view.dtype = t->c_type;
        OK(sinter_output_stage(t->ctx, &options, &raw.acc->view, &c.view));
        trial_check(t, &c, "a stage in place");
    } else {
        discard(raw.acc);
    }
}

BACKEND_TEST(oracle, the_steps_agree_with_the_fused_product) {
    random_source random = {85};
    for (int round = 0; round < 3 * OUTPUT_KINDS; ++round) {
        trial *t = trial_open(ctx, &random, random_extents(&random), round % 4, TYPICAL);
        trial_multiply(t);
        trial_stage(t, output_kind_of(round));
        const sinter_tensor *a = view_of(&t->a), *b = view_of(&t->b);
        placed c = trial_output(t);
        OK(sinter_qgemm(ctx, &t->options, a, b, &c.view));
        trial_check(t, &c, "the product");

        int64_t shape[SINTER_MAX_RANK];
        const int rank = batched_shape(t, t->size.n, -1, shape);
        placed acc = any_output(ctx, &random, SINTER_I32, c.view.rank, c.view.shape);
        placed row_sums = any_output(ctx, &random, SINTER_I32, rank, a->shape);
        placed col_sums =
            any_output(ctx, &random, SINTER_I32, b->rank - 1, shape + rank - (b->rank - 1));
        OK(sinter_qgemm(ctx, NULL, a, b, &acc.view));
        OK(sinter_row_sums(ctx, a, &row_sums.view));
        OK(sinter_col_sums(ctx, b, &col_sums.view));
        check_from_raw_product(t, (steps){t->size.k, &col_sums.view, &row_sums.view, &acc});
        discard(&row_sums);
        discard(&col_sums);
        trial_close(t);
    }
}

static operand random_sums(const trial *t, int rank, const int64_t *shape, bool is_source) {
    const arrangement where = any_layout(t->random, SINTER_I32, rank, shape, rank - 1, is_source);
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = t->range == TYPICAL ? integer_between(t->random, -30000, 30000)
                                        : wild_integer(t->random);
    return operand_of(t->ctx, SINTER_I32, where, values);
}

/* The sums come from no product, so they can be any I32, and acc can be a convolution's window. */
static void check_on_any_sums(trial *t, output_kind output) {
    int64_t shape[SINTER_MAX_RANK], k = t->size.k;
    const int64_t n = t->size.n;
    if (t->range != TYPICAL && one_in(t->random, 2)) {
        k = INT32_MAX - random_below(t->random, 1 << 30); /* too long for the sums to be whole */
        t->options.a_zero_point = (int32_t)(t->singles[A_ZERO_POINTS] = wild_integer(t->random));
        t->options.b_zero_point = (int32_t)(t->singles[B_ZERO_POINTS] = wild_integer(t->random));
    }
    operand acc = random_sums(t, shape_of_c(t, shape), shape, false);
    operand row_sums = random_sums(t, shape_of_rows(t, shape), shape, true);
    operand col_sums = t->size.batches_b
                           ? random_sums(t, batched_shape(t, n, -1, shape), shape, true)
                           : random_sums(t, 1, &n, true);
    for (int64_t row = 0, i = 0; row < t->rows; ++row)
        for (int64_t column = 0; column < n; ++column, ++i)
            t->sums[i] = offset_sum(
                (int64_t)acc.values[i], k, -(int64_t)parameter_at(t, A_ZERO_POINTS, row),
                -(int64_t)parameter_at(t, B_ZERO_POINTS, column),
                (int64_t)col_sums.values[(t->size.batches_b ? row / t->size.m * n : 0) + column],
                (int64_t)row_sums.values[row]);
    trial_stage(t, output);
    check_from_raw_product(t, (steps){k, view_of(&col_sums), view_of(&row_sums), &acc.at});
    free(acc.values);
    operand_free(&row_sums);
    operand_free(&col_sums);
    trial_close(t);
}

BACKEND_TEST(oracle, offsets_and_stages_agree) {
    static const int64_t wide_and_narrow[][2] = {{2, 20001}, {3, 8192}, {9000, 1},
                                                 {5000, 3},  {3000, 4}, {70, 1030}};
    random_source random = {86};
    for (int round = 0; round < 9 * OUTPUT_KINDS; ++round) {
        extents size = random_extents(&random);
        if (round % 10 == 0) {
            const int64_t *sides = wide_and_narrow[(size_t)round / 10 % COUNT_OF(wide_and_narrow)];
            size = (extents){.m = sides[0], .n = sides[1], .k = size.k};
        } else if (one_in(&random, 2)) {
            size.width = 1 + random_below(&random, 9);
            size.m = (size.m + size.width - 1) / size.width * size.width;
        }
        check_on_any_sums(trial_open(ctx, &random, size, round % 4, (value_range)(round % 3)),
                          output_kind_of(round));
    }
}

static void check_sums(sinter_context *ctx, random_source *random, sinter_dtype dtype, extents size,
                       bool of_columns) {
    int64_t shape[SINTER_MAX_RANK];
    const int rank = size.batch_rank + 2;
    memcpy(shape, size.batch, sizeof size.batch);
    shape[rank - 2] = of_columns ? size.k : size.m;
    shape[rank - 1] = of_columns ? size.m : size.k;
    const arrangement where =
        any_layout(random, dtype, rank, shape, rank - 1 - one_in(random, 2), true);
    operand x = operand_of(ctx, dtype, where, uniform_values(random, dtype, &where));
    shape[rank - 2] = size.m;
    placed sums = any_output(ctx, random, SINTER_I32, rank - 1, shape);
    double *wanted = must_allocate(sums.count, sizeof *wanted);
    for (int64_t i = 0; i < x.at.count; ++i)
        wanted[of_columns ? i / (size.k * size.m) * size.m + i % size.m : i / size.k] +=
            x.values[i];
    OK((of_columns ? sinter_col_sums : sinter_row_sums)(ctx, view_of(&x), &sums.view));
    char about[100];
    snprintf(about, sizeof about, "%d %s sums of %d %s", (int)sums.count,
             of_columns ? "column" : "row", (int)size.k, sinter_dtype_name(dtype));
    require_values(&sums, wanted, about);
    free(wanted);
    operand_free(&x);
}

BACKEND_TEST(oracle, row_and_column_sums_agree) {
    static const extents long_and_short[] = {
        {.m = 1, .k = 100003}, {.m = 5, .k = 20000}, {.m = 70, .k = 3001}, {.m = 20001, .k = 3}};
    random_source random = {87};
    for (int round = 0; round < 160; ++round)
        check_sums(ctx, &random, round & 1 ? SINTER_I8 : SINTER_U8,
                   round < 32 ? long_and_short[round / 8] : random_extents(&random), round & 2);
}
