/* Products that reach each of Hopper's tiles with each way of ending. Their lines repeat, so that
   the oracle has little to multiply. */
#include "tests/support/operand.h"

#include <stdlib.h>

enum { A_PERIOD = 67, B_PERIOD = 71 }; /* primes, so that no two tiles are alike */

typedef struct tiled_case {
    int64_t m, n, k;
    sinter_stage stage;
    sinter_dtype c_type;
} tiled_case;

/* [lines, k], with aligned lines. */
static operand repeating_lines(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                               int64_t lines, int64_t k, int64_t period) {
    arrangement where = row_major(2, (int64_t[]){lines, k});
    where.view.strides[0] = (k + 15) / 16 * 16;
    double *values = values_for(&where);
    for (int64_t i = 0; i < lines * k; ++i)
        values[i] = i < period * k ? integer_between(random, lowest_of(dtype), highest_of(dtype))
                                   : values[i - period * k];
    return operand_of(ctx, dtype, where, values);
}

static operand scales_from(sinter_context *ctx, random_source *random, int64_t count, double low) {
    double *values = must_allocate(count, sizeof *values);
    for (int64_t i = 0; i < count; ++i)
        values[i] = float_above(random, low);
    return operand_of(ctx, SINTER_F32, dense(count), values);
}

/* One column leaves I32, so its tiles must end the usual way. */
static operand integer_bias(sinter_context *ctx, random_source *random, int64_t count) {
    double *values = must_allocate(count, sizeof *values);
    for (int64_t i = 0; i < count; ++i)
        values[i] = i == count / 2 ? INT32_MAX : integer_between(random, -50000, 50000);
    return operand_of(ctx, SINTER_I32, dense(count), values);
}

static void sum_periods(const operand *a, const operand *b, int64_t k, int32_t a_zero_point,
                        int64_t sums[A_PERIOD][B_PERIOD]) {
    for (int64_t i = 0; i < A_PERIOD * B_PERIOD; ++i) {
        const double *row = a->values + i / B_PERIOD * k, *column = b->values + i % B_PERIOD * k;
        double sum = 0;
        for (int64_t step = 0; step < k; ++step)
            sum += (row[step] - a_zero_point) * column[step];
        sums[i / B_PERIOD][i % B_PERIOD] = (int64_t)sum;
    }
}

static void multiply(sinter_context *ctx, const sinter_qgemm_options *options,
                     const sinter_tensor *a, const sinter_tensor *b, sinter_tensor *c,
                     bool in_a_graph) {
    if (in_a_graph)
        OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_qgemm(ctx, options, a, b, c));
    if (!in_a_graph)
        return;
    sinter_graph *graph;
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    sinter_graph_destroy(graph);
}

/* `mix`, from 0 to 3, picks a's and b's types. One mix also goes through a graph. */
static void check_case(sinter_context *ctx, random_source *random, tiled_case of, int mix) {
    const bool is_real = of.stage == SINTER_STAGE_DEQUANTIZE;
    operand a = repeating_lines(ctx, random, mix & 1 ? SINTER_I8 : SINTER_U8, of.m, of.k, A_PERIOD);
    operand b = repeating_lines(ctx, random, mix & 2 ? SINTER_I8 : SINTER_U8, of.n, of.k, B_PERIOD);
    operand a_scales = scales_from(ctx, random, of.m, 0x1p-5);
    operand scales = scales_from(ctx, random, of.n, 0.1 / sqrt((double)of.k));
    operand bias = is_real ? scales_from(ctx, random, of.n, 1) : integer_bias(ctx, random, of.n);
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = of.stage;
    options.a_zero_point = mix & 1 ? -1 : 127;
    options.c_zero_point = of.c_type == SINTER_U8 ? 131 : -5;
    options.min = of.c_type == SINTER_I8 ? -100 : -HUGE_VAL;
    options.max = of.c_type == SINTER_U8 ? 200 : HUGE_VAL;
    options.a_scales = view_of(&a_scales);
    options.scales = view_of(&scales);
    options.bias = view_of(&bias);
    const arrangement where = row_major(2, (int64_t[]){of.m, of.n});
    placed c = place_raw(ctx, of.c_type, where, NULL);
    const sinter_tensor columns =
        sinter_matrix(b.at.view.data, b.at.view.dtype, of.k, of.n, 1, b.at.view.strides[0]);
    multiply(ctx, &options, view_of(&a), &columns, &c.view, mix == 1);

    int64_t sums[A_PERIOD][B_PERIOD];
    sum_periods(&a, &b, of.k, options.a_zero_point, sums);
    double *wanted = values_for(&where);
    for (int64_t i = 0; i < of.m; ++i)
        for (int64_t j = 0; j < of.n; ++j) {
            options.a_scale = (float)a_scales.values[i];
            options.scale = (float)scales.values[j];
            const int64_t x =
                sums[i % A_PERIOD][j % B_PERIOD] + (is_real ? 0 : (int64_t)bias.values[j]);
            wanted[i * of.n + j] = staged(&options, of.c_type, x, is_real ? &bias.values[j] : NULL);
        }
    require_values(&c, wanted, sinter_dtype_name(of.c_type));
    free(wanted);
    operand operands[] = {a, b, a_scales, scales, bias};
    for (size_t i = 0; i < COUNT_OF(operands); ++i)
        operand_free(&operands[i]);
}

/* The three smaller tiles, with ragged edges and slabs of both depths. */
BACKEND_TEST(tiles, end_in_bytes) {
    static const int64_t sides[][2] = {{70, 144}, {650, 1104}, {1300, 1680}};
    random_source random = {90};
    for (int round = 0; round < 6; ++round) {
        const int64_t *side = sides[round / 2];
        check_case(ctx, &random,
                   (tiled_case){side[0], side[1], round % 2 ? 50 : 150, SINTER_STAGE_FLOAT,
                                round % 2 ? SINTER_U8 : SINTER_I8},
                   round % 4);
    }
}

/* On 132 SMs, some clusters have two tiles. At the lower edge, a cluster's second block has no
   rows. */
static void check_paired(sinter_context *ctx, sinter_stage stage, sinter_dtype c_type, int mix) {
    const int64_t k = stage == SINTER_STAGE_NONE ? 8100 : 2001; /* a slow ending needs more */
    check_case(ctx, &(random_source){91}, (tiled_case){2580, 2448, k, stage, c_type}, mix);
}

GPU_TEST(tiles, paired_ones_end_in_signed_bytes) {
    check_paired(ctx, SINTER_STAGE_FLOAT, SINTER_I8, 3);
}

GPU_TEST(tiles, paired_ones_end_in_unsigned_bytes) {
    check_paired(ctx, SINTER_STAGE_FLOAT, SINTER_U8, 2);
}

GPU_TEST(tiles, paired_ones_end_in_halves) {
    check_paired(ctx, SINTER_STAGE_DEQUANTIZE, SINTER_F16, 1);
}

GPU_TEST(tiles, large_paired_ones_end_in_sums) {
    check_paired(ctx, SINTER_STAGE_NONE, SINTER_I32, 0);
}
