/* Products whose x does not fit in I32, because K is long or the bias is large. */
#include "tests/support/operand.h"

#include <math.h>
#include <stdlib.h>

enum { FEW_ROWS = 1, MANY_ROWS = 17, COLUMNS = 5 }; /* a GPU has a kernel for each height */

static operand filled(sinter_context *ctx, sinter_dtype dtype, arrangement where, double value) {
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = value;
    return operand_of(ctx, dtype, where, values);
}

static arrangement matrix(int64_t rows, int64_t columns) {
    return row_major(2, (int64_t[]){rows, columns});
}

static void require_all(operand c, double wanted, const char *about) {
    for (int64_t i = 0; i < c.at.count; ++i)
        c.values[i] = wanted;
    require_values(&c.at, c.values, about);
    free(c.values);
}

/* All of a and b is `value`. The product is fused, packed, recorded, and in steps. */
static void check_constant(sinter_context *ctx, const sinter_qgemm_options *options,
                           sinter_dtype input, double value, int64_t k, sinter_dtype output,
                           double wanted) {
    for (int rows = FEW_ROWS; rows <= MANY_ROWS; rows += MANY_ROWS - FEW_ROWS) {
        operand a = filled(ctx, input, matrix(rows, k), value),
                b = filled(ctx, input, matrix(k, COLUMNS), value),
                c = filled(ctx, output, matrix(rows, COLUMNS), 77);
        OK(sinter_qgemm(ctx, options, view_of(&a), view_of(&b), &c.at.view));
        require_all(c, wanted, "the fused product");

        sinter_qgemm_weights *weights;
        sinter_graph *graph;
        c = filled(ctx, output, matrix(rows, COLUMNS), 77);
        OK(sinter_qgemm_pack(ctx, view_of(&b), &weights));
        OK(sinter_graph_begin(ctx, NULL));
        OK(sinter_qgemm_packed(ctx, options, view_of(&a), weights, &c.at.view));
        OK(sinter_graph_end(ctx, &graph));
        sinter_qgemm_weights_destroy(weights);
        for (int launch = 0; launch < 2; ++launch)
            OK(sinter_graph_launch(ctx, graph));
        require_all(c, wanted, "the packed product in a graph");
        sinter_graph_destroy(graph);

        operand acc = filled(ctx, SINTER_I32, matrix(rows, COLUMNS), 0),
                row_sums = filled(ctx, SINTER_I32, dense(rows), 0),
                col_sums = filled(ctx, SINTER_I32, dense(COLUMNS), 0);
        c = filled(ctx, output, matrix(rows, COLUMNS), 77);
        OK(sinter_qgemm(ctx, NULL, view_of(&a), view_of(&b), &acc.at.view));
        OK(sinter_row_sums(ctx, view_of(&a), &row_sums.at.view));
        OK(sinter_col_sums(ctx, view_of(&b), &col_sums.at.view));
        OK(sinter_offset_output_stage(ctx, options, k, view_of(&col_sums), view_of(&row_sums),
                                      view_of(&acc), &c.at.view));
        require_all(c, wanted, "the product in steps");
        operand_free(&a);
        operand_free(&b);
        operand_free(&acc);
        operand_free(&row_sums);
        operand_free(&col_sums);
    }
}

/* Each scales by 2^-20. */
static sinter_qgemm_options options_for(sinter_stage stage) {
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    const bool has_fixed_point = stage > SINTER_STAGE_INTEGER_ROUNDED;
    options.stage = stage;
    options.multiplier = has_fixed_point ? 1 << 30 : 1;
    options.shift = has_fixed_point ? 19 : 20;
    options.scale = 0x1p-20F;
    return options;
}

static sinter_dtype output_of(sinter_stage stage) {
    return stage == SINTER_STAGE_NONE         ? SINTER_I32
           : stage == SINTER_STAGE_DEQUANTIZE ? SINTER_F32
                                              : SINTER_I16;
}

/* 40,000 255^2 is 2,601,000,000, or 2480.507 2^20. */
BACKEND_TEST(oracle, worked_values_past_32_bits) {
    static const double wanted[] = {2601000000 - 0x1p32, 2480, 2481, 2481, 2481, 2481,
                                    2601000000 * 0x1p-20};
    for (sinter_stage stage = 0; stage <= SINTER_STAGE_DEQUANTIZE; ++stage) {
        const sinter_qgemm_options options = options_for(stage);
        check_constant(ctx, &options, SINTER_U8, 255, 40000, output_of(stage), wanted[stage]);
    }
    sinter_qgemm_options options = options_for(SINTER_STAGE_NONE);
    options.max = 1000;
    check_constant(ctx, &options, SINTER_U8, 255, 40000, SINTER_I32, 1000);

    /* The raw product fits, and the zero points take x out of I32; and then the other way. */
    options = options_for(SINTER_STAGE_FLOAT);
    options.a_zero_point = options.b_zero_point = 127;
    check_constant(ctx, &options, SINTER_I8, -128, 40000, SINTER_I16, 2481);
    options.a_zero_point = options.b_zero_point = 239;
    check_constant(ctx, &options, SINTER_U8, 255, 40960, SINTER_I16, 10);
}

/* 2^31 - 1 + 100 255^2 is 2054.2 2^20. */
BACKEND_TEST(oracle, a_large_bias_does_not_wrap) {
    operand bias = filled(ctx, SINTER_I32, dense(COLUMNS), INT32_MAX);
    for (sinter_stage stage = SINTER_STAGE_INTEGER; stage <= SINTER_STAGE_DEQUANTIZE; ++stage) {
        sinter_qgemm_options options = options_for(stage);
        options.bias = view_of(&bias);
        check_constant(ctx, &options, SINTER_U8, 255, 100, output_of(stage),
                       stage == SINTER_STAGE_DEQUANTIZE ? 2153986147 * 0x1p-20 : 2054);
    }
    operand_free(&bias);
}
