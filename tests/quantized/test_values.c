/* Values worked out on paper, which hold the oracle to account as well as the library. */
#include "tests/support/operand.h"

#include <math.h>
#include <stdlib.h>

enum { FEW_ROWS = 1, MANY_ROWS = 17 }; /* a GPU has a kernel for each */

static operand filled(sinter_context *ctx, sinter_dtype dtype, int64_t rows, int64_t columns,
                      double value) {
    const arrangement where = row_major(2, (int64_t[]){rows, columns});
    double *values = values_for(&where);
    for (int64_t i = 0; i < rows * columns; ++i)
        values[i] = value;
    return operand_of(ctx, dtype, where, values);
}

static void require_all(operand *c, double wanted, const char *about) {
    for (int64_t i = 0; i < c->at.count; ++i)
        c->values[i] = wanted;
    require_values(&c->at, c->values, about);
    free(c->values);
}

typedef struct worked {
    sinter_stage stage;
    int32_t x, z, multiplier, shift;
    double wanted;
} worked;

/* The stage alone, and after a product of zeros whose bias is x. */
static void check_stage(sinter_context *ctx, worked w) {
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = w.stage;
    options.c_zero_point = w.z;
    options.multiplier = w.multiplier;
    options.shift = w.shift;
    options.scale = ldexpf((float)w.multiplier, -31 - w.shift);
    char about[100];
    snprintf(about, sizeof about, "stage %d of x = %d, z = %d, M = %d, s = %d", w.stage, w.x, w.z,
             w.multiplier, w.shift);
    REQUIRE(staged(&options, SINTER_I16, w.x, NULL) == w.wanted, "the oracle fails %s", about);

    operand acc = filled(ctx, SINTER_I32, 1, 1, w.x), b = filled(ctx, SINTER_I8, 1, 1, 0),
            c = filled(ctx, SINTER_I16, 1, 1, 77);
    OK(sinter_output_stage(ctx, &options, view_of(&acc), &c.at.view));
    require_all(&c, w.wanted, about);
    const sinter_tensor bias = sinter_vector(acc.at.view.data, SINTER_I32, 1);
    options.bias = &bias;
    for (int rows = FEW_ROWS; rows <= MANY_ROWS; rows += MANY_ROWS - FEW_ROWS) {
        operand a = filled(ctx, SINTER_U8, rows, 1, 0);
        c = filled(ctx, SINTER_I16, rows, 1, 77);
        OK(sinter_qgemm(ctx, &options, view_of(&a), view_of(&b), &c.at.view));
        require_all(&c, w.wanted, about);
        operand_free(&a);
    }
    operand_free(&acc);
    operand_free(&b);
}

static void check_stages(sinter_context *ctx) {
    /* x, and a quarter of it by the double, single and float roundings. */
    static const int32_t quarters[][4] = {
        {1, 1, 0, 0}, {10, 3, 3, 2}, {-6, -2, -1, -2}, {-10, -3, -2, -2}};
    static const worked others[] = {
        {SINTER_STAGE_DOUBLE_ROUNDING, 7984, 0, 1583594044, 9, 12},
        {SINTER_STAGE_SINGLE_ROUNDING, 7984, 0, 1583594044, 9, 11},
        {SINTER_STAGE_DOUBLE_ROUNDING, 101, -5, 1610612736, -1, 147},
        {SINTER_STAGE_INTEGER, 7, 3, 1, 2, 2},
        {SINTER_STAGE_INTEGER, -7, -3, 1, 2, -3},
        {SINTER_STAGE_INTEGER_ROUNDED, 7, 3, 1, 2, 3},
        {SINTER_STAGE_INTEGER_ROUNDED, -6, 0, 1, 2, -2},
        /* x + z needs 33 bits. */
        {SINTER_STAGE_INTEGER, INT32_MAX, INT32_MAX, 1000, 31, 1999},
        {SINTER_STAGE_INTEGER_ROUNDED, INT32_MIN, INT32_MIN, 1000, 31, -2000},
        /* The one (x + z) M that is 2^63. */
        {SINTER_STAGE_INTEGER, INT32_MIN, INT32_MIN, INT32_MIN, 31, INT16_MAX},
        {SINTER_STAGE_INTEGER_ROUNDED, INT32_MIN, INT32_MIN, INT32_MIN, 31, INT16_MAX},
        /* H saturates, and so does the shift to the left before it. */
        {SINTER_STAGE_DOUBLE_ROUNDING, INT32_MIN, 0, INT32_MIN, 31, 1},
        {SINTER_STAGE_DOUBLE_ROUNDING, 1000, 0, 100, -30, 100},
        {SINTER_STAGE_SINGLE_ROUNDING, 100, 0, 100, -30, 5000},
        /* Adding z must not wrap. */
        {SINTER_STAGE_DOUBLE_ROUNDING, INT32_MAX, 100, INT32_MAX, 0, INT16_MAX},
        {SINTER_STAGE_SINGLE_ROUNDING, INT32_MIN, -100, INT32_MAX, -30, INT16_MIN},
        {SINTER_STAGE_FLOAT, INT32_MAX, 100, INT32_MAX, -30, INT16_MAX}};
    for (size_t i = 0; i < COUNT_OF(quarters); ++i)
        for (int rounding = 0; rounding < 3; ++rounding)
            check_stage(ctx, (worked){(sinter_stage)(SINTER_STAGE_DOUBLE_ROUNDING + rounding),
                                      quarters[i][0], 0, 1073741824, 1, quarters[i][1 + rounding]});
    for (size_t i = 0; i < COUNT_OF(others); ++i)
        check_stage(ctx, others[i]);
}

static void check_depths(sinter_context *ctx) {
    static const struct {
        sinter_dtype a_type, b_type;
        int32_t a, b, zero_point, k;
        double wanted;
    } cases[] = {{SINTER_U8, SINTER_I8, 255, 127, 0, 2, 64770}, /* past 16 bits */
                 {SINTER_I8, SINTER_U8, -128, 255, 0, 2, -65280},
                 {SINTER_I8, SINTER_I8, -128, -128, 0, 2, 32768},
                 {SINTER_U8, SINTER_U8, 255, 255, 0, 33025, 2147450625},
                 {SINTER_I8, SINTER_I8, -128, -128, 127, 33025, 2147450625},
                 {SINTER_U8, SINTER_U8, 255, 255, 0, 33026, 2147515650 - 0x1p32},
                 /* The raw product wraps, and the zero points bring it back. */
                 {SINTER_U8, SINTER_U8, 255, 255, 254, 40000, 40000}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); ++i) {
        const size_t which = i / 2;
        const int64_t rows = i % 2 ? MANY_ROWS : FEW_ROWS, k = cases[which].k;
        operand a = filled(ctx, cases[which].a_type, rows, k, cases[which].a),
                b = filled(ctx, cases[which].b_type, k, 2, cases[which].b),
                c = filled(ctx, SINTER_I32, rows, 2, 77);
        sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
        options.a_zero_point = options.b_zero_point = cases[which].zero_point;
        OK(sinter_qgemm(ctx, &options, view_of(&a), view_of(&b), &c.at.view));
        require_all(&c, cases[which].wanted, "a product of constants");
        operand_free(&a);
        operand_free(&b);
    }
}

BACKEND_TEST(oracle, worked_values) {
    check_stages(ctx);
    check_depths(ctx);
}

Test(cpu_multipliers, are_the_nearest_to_the_scale) {
    static const struct {
        double scale;
        int32_t multiplier, shift;
    } cases[] = {{0.25, 1073741824, 1},     {0.1, 1717986918, 3},
                 {1.5, 1610612736, -1},     {1 - 0x1p-40, 1073741824, -1}, /* rounds up to 1 */
                 {0x1p-32, 1073741824, 31}, {0x1.fp-33, 0, 0},
                 {0x1p29, 1073741824, -30}, {0x1p30 - 0x1p-10, INT32_MAX, -30}};
    int32_t multiplier, shift;
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        OK(sinter_multiplier_from_scale(cases[i].scale, &multiplier, &shift));
        cr_assert(multiplier == cases[i].multiplier && shift == cases[i].shift, "%a gave (%d, %d)",
                  cases[i].scale, multiplier, shift);
    }
    random_source random = {90};
    for (int round = 0; round < 1000; ++round) {
        const double scale =
            ldexp(1.5 + creal(random_number(&random, SINTER_F64, 0)) / 2, round % 62 - 32);
        OK(sinter_multiplier_from_scale(scale, &multiplier, &shift));
        REQUIRE(multiplier >= 1 << 30 && fabs(ldexp(scale, 31 + shift) - multiplier) <= 0.5,
                "%a gave (%d, %d)", scale, multiplier, shift);
    }
    static const double bad[] = {0, -0.5, 0x1p30, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(bad); ++i)
        REFUSED(sinter_multiplier_from_scale(bad[i], &multiplier, &shift), "scale is");
    REFUSED(sinter_multiplier_from_scale(1, NULL, &shift), "multiplier is NULL");
    REFUSED(sinter_multiplier_from_scale(1, &multiplier, NULL), "shift is NULL");
}
