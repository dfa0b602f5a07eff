/* From floats to integers and back, against the oracle. */
#include "tests/support/operand.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const sinter_dtype floats[] = {SINTER_F32, SINTER_F16, SINTER_BF16},
                          integers[] = {SINTER_U8, SINTER_I8, SINTER_I16, SINTER_I32};

static double special_float(random_source *random) {
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0, -0.0};
    return ONE_OF(random, specials);
}

/* Between `low` and `high` steps. Half are ties, or as near as rounding leaves them: there a
   product by 1 / step differs from the quotient. */
static double in_steps(random_source *random, double low, double high, double step) {
    return step * (integer_between(random, low, high - 1) +
                   (one_in(random, 2) ? 0.5 : float_above(random, 1) - 1));
}

typedef struct conversion {
    sinter_dtype x_type, q_type;
    int rank, axis;
    int64_t shape[SINTER_MAX_RANK];
    int64_t extent, inner; /* of the axis, and of all after it */
    bool has_axis;
    operand scales, zero_points;
    char about[100];
} conversion;

/* Only arrays can hold bad values. */
static void choose_parameters(sinter_context *ctx, random_source *random, conversion *c) {
    const bool is_wild = one_in(random, 3), is_bad = is_wild && c->has_axis;
    const sinter_dtype type = one_in(random, 2) ? SINTER_I32 : c->q_type;
    const arrangement where = any_layout(random, SINTER_F32, 1, &c->extent, 0, true);
    double *scales = values_for(&where), *zero_points = uniform_values(random, c->q_type, &where);
    for (int64_t i = 0; i < c->extent; ++i) {
        scales[i] = is_bad && one_in(random, 3) ? bad_scale(random)
                    : is_wild                   ? wild_scale(random)
                    : one_in(random, 3)         ? 0.25
                                                : float_above(random, 0.03125);
        if (type == SINTER_I32 && (is_bad || c->q_type == SINTER_I32))
            zero_points[i] = wild_integer(random);
    }
    c->scales = operand_of(ctx, SINTER_F32, where, scales);
    c->zero_points = operand_of(ctx, type, where, zero_points);
    if (one_in(random, 4))
        operand_free(&c->zero_points);
}

static double scale_at(const conversion *c, int64_t i) {
    return c->scales.values[i / c->inner % c->extent];
}

static double zero_point_at(const conversion *c, int64_t i) {
    return c->zero_points.values ? c->zero_points.values[i / c->inner % c->extent] : 0;
}

static void check_quantize(sinter_context *ctx, random_source *random, const conversion *c) {
    const arrangement where = any_layout(random, c->x_type, c->rank, c->shape, c->rank - 1, true);
    double *values = values_for(&where), *wanted = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i) {
        const double reach = one_in(random, 2) ? 130 : 2 * highest_of(c->q_type);
        values[i] = one_in(random, 20)   ? special_float(random)
                    : one_in(random, 20) ? wild_integer(random) * wild_scale(random)
                                         : in_steps(random, -reach, reach, scale_at(c, i));
    }
    operand x = operand_of(ctx, c->x_type, where, values);
    placed q = any_output(ctx, random, c->q_type, c->rank, c->shape);
    for (int64_t i = 0; i < q.count; ++i)
        wanted[i] = quantized(c->q_type, x.values[i], scale_at(c, i), zero_point_at(c, i));
    OK(c->has_axis ? sinter_quantize_axis(ctx, c->axis, view_of(&c->scales),
                                          view_of(&c->zero_points), view_of(&x), &q.view)
                   : sinter_quantize(ctx, (float)scale_at(c, 0), (int32_t)zero_point_at(c, 0),
                                     view_of(&x), &q.view));
    require_values(&q, wanted, c->about);
    free(wanted);
    operand_free(&x);
}

static void check_dequantize(sinter_context *ctx, random_source *random, const conversion *c) {
    const arrangement where = any_layout(random, c->q_type, c->rank, c->shape, c->rank - 1, true);
    double *values = uniform_values(random, c->q_type, &where), *wanted = values_for(&where);
    placed x = any_output(ctx, random, c->x_type, c->rank, c->shape);
    for (int64_t i = 0; c->q_type == SINTER_I32 && i < x.count; ++i)
        values[i] = wild_integer(random);
    operand q = operand_of(ctx, c->q_type, where, values);
    for (int64_t i = 0; i < x.count; ++i)
        wanted[i] = dequantized(q.values[i], scale_at(c, i), zero_point_at(c, i));
    OK(c->has_axis ? sinter_dequantize_axis(ctx, c->axis, view_of(&c->scales),
                                            view_of(&c->zero_points), view_of(&q), &x.view)
                   : sinter_dequantize(ctx, (float)scale_at(c, 0), (int32_t)zero_point_at(c, 0),
                                       view_of(&q), &x.view));
    require_values(&x, wanted, c->about);
    free(wanted);
    operand_free(&q);
}

BACKEND_TEST(oracle, quantize_and_dequantize_agree) {
    static const int64_t counts[] = {1, 7, 100, 1000, 4096, 4096, 30000};
    random_source random = {88};
    for (int round = 0; round < 192; ++round) {
        conversion c = {floats[round % 3], integers[round % 4], .extent = 1, .inner = 1,
                        .has_axis = round / 12 % 2};
        c.rank = random_shape(&random, 5, ONE_OF(&random, counts), c.shape);
        if (one_in(&random, 20))
            c.shape[random_below(&random, c.rank)] = 0;
        if (c.has_axis) {
            c.axis = (int)random_below(&random, c.rank);
            c.extent = c.shape[c.axis];
            for (int axis = c.axis + 1; axis < c.rank; ++axis)
                c.inner *= c.shape[axis];
            c.axis -= one_in(&random, 2) ? c.rank : 0;
        } else if (one_in(&random, 20)) {
            c.rank = 0;
        }
        snprintf(c.about, sizeof c.about, "round %d, between %s and %s%s", round,
                 sinter_dtype_name(c.x_type), sinter_dtype_name(c.q_type),
                 c.has_axis ? " along an axis" : "");
        choose_parameters(ctx, &random, &c);
        check_quantize(ctx, &random, &c);
        check_dequantize(ctx, &random, &c);
        operand_free(&c.scales);
        operand_free(&c.zero_points);
    }
}

/* The extremes are planted, so that the row's scale is near `step` and its ties stay ties. The
   largest step makes high - low overflow, and the least makes the scale 0. */
static void fill_row(random_source *random, bool is_symmetric, double *row, int64_t length) {
    static const double odd_steps[] = {0, 0x1p-158, 0x1p-149, 0x1.4p-140, 0x1p-24, FLT_MAX / 140};
    static const double lows[] = {0, -255, -100, -128, -127.5};
    const double step = one_in(random, 4)   ? ONE_OF(random, odd_steps)
                        : one_in(random, 2) ? 0.125
                                            : float_above(random, 0x1p-6);
    const double low = is_symmetric ? -127 : ONE_OF(random, lows),
                 high = is_symmetric ? 127 : low + 255;
    const int64_t specials = one_in(random, 12) ? 1 : one_in(random, 3) ? 8 : INT32_MAX;
    for (int64_t i = 0; i < length; ++i)
        row[i] = one_in(random, specials) ? special_float(random)
                                          : in_steps(random, ceil(low) + 1, floor(high) - 1, step);
    for (int end = 0; end < 2 && length > 0 && specials > 1; ++end) {
        const int64_t places[] = {0, length - 1, random_below(random, length)};
        if (!one_in(random, 4))
            row[ONE_OF(random, places)] = step * (end ? high : low);
    }
}

static void check_rows(sinter_context *ctx, random_source *random, int round, int rank,
                       const int64_t *shape) {
    const sinter_dtype x_type = floats[round % 3], q_type = round % 4 == 3 ? SINTER_U8 : SINTER_I8;
    const bool is_symmetric = round % 4 < 2;
    const int64_t k = shape[rank - 1];
    const arrangement where = any_layout(random, x_type, rank, shape, rank - 1, true);
    placed q = any_output(ctx, random, q_type, rank, shape);
    int64_t column[SINTER_MAX_RANK];
    memcpy(column, shape, (size_t)rank * sizeof *shape);
    column[rank - 1] = 1;
    placed scales = any_output(ctx, random, SINTER_F32, rank - (round % 5 > 0), column);
    placed zero_points =
        any_output(ctx, random, one_in(random, 2) ? SINTER_I32 : q_type, rank - 1, shape);
    const int64_t rows = scales.count;
    double *values = values_for(&where);
    for (int64_t row = 0; row < rows; ++row)
        fill_row(random, is_symmetric, values + row * k, k);
    operand x = operand_of(ctx, x_type, where, values);

    double *wanted = must_allocate(q.count + 2 * rows, sizeof *wanted),
           *wanted_scales = wanted + q.count, *wanted_zero_points = wanted_scales + rows;
    for (int64_t row = 0; row < rows; ++row) {
        wanted_scales[row] =
            row_scale(q_type, values + row * k, k, is_symmetric ? NULL : &wanted_zero_points[row]);
        for (int64_t i = row * k; i < (row + 1) * k; ++i)
            wanted[i] = quantized(q_type, values[i], wanted_scales[row], wanted_zero_points[row]);
    }
    OK(sinter_quantize_rows(ctx, view_of(&x), &q.view, &scales.view,
                            is_symmetric ? NULL : &zero_points.view));
    char about[100];
    snprintf(about, sizeof about, "round %d, %d%s rows of %d %s", round, (int)rows,
             is_symmetric ? " symmetric" : "", (int)k, sinter_dtype_name(x_type));
    require_values(&scales, wanted_scales, about);
    if (is_symmetric)
        discard(&zero_points);
    else
        require_values(&zero_points, wanted_zero_points, about);
    require_values(&q, wanted, about);
    free(wanted);
    operand_free(&x);
}

BACKEND_TEST(oracle, quantized_rows_agree) {
    static const int64_t lengths[] = {0,    1,    3,    16,    33,    128,  500,
                                      1024, 2049, 4096, 11008, 20001, 70000};
    random_source random = {89};
    for (int round = 0; round < 12 * (int)COUNT_OF(lengths); ++round) {
        const int64_t k = lengths[round / 12];
        int64_t shape[SINTER_MAX_RANK];
        int rank = random_shape(&random, 3, 2 + random_below(&random, 1 + 30000 / (k + 30)), shape);
        if (one_in(&random, 20))
            shape[0] = 0;
        rank = one_in(&random, 10) ? 0 : rank;
        shape[rank] = k;
        check_rows(ctx, &random, round, rank + 1, shape);
    }
}

/* The rank of the scales is what asks for one scale. */
BACKEND_TEST(oracle, quantized_tensors_agree) {
    random_source random = {90};
    for (int round = 0; round < 96; ++round) {
        const sinter_dtype x_type = floats[round % 3],
                           q_type = round % 4 == 3 ? SINTER_U8 : SINTER_I8;
        const bool is_symmetric = round % 4 < 2;
        int64_t shape[SINTER_MAX_RANK];
        int rank =
            random_shape(&random, 3, 1 + random_below(&random, round < 84 ? 3000 : 80000), shape);
        shape[0] *= !one_in(&random, 20);
        rank *= !one_in(&random, 20);
        const arrangement where =
            rank ? any_layout(&random, x_type, rank, shape, rank - 1, true) : row_major(0, shape);
        placed q = any_output(ctx, &random, q_type, rank, shape);
        placed scale = any_output(ctx, &random, SINTER_F32, 0, shape);
        placed zero_point = any_output(ctx, &random, round % 8 < 4 ? SINTER_I32 : q_type, 0, shape);
        double *values = values_for(&where), wanted_zero_point = 0;
        fill_row(&random, is_symmetric, values, q.count);
        operand x = operand_of(ctx, x_type, where, values);
        OK(sinter_quantize_rows(ctx, view_of(&x), &q.view, &scale.view,
                                is_symmetric ? NULL : &zero_point.view));
        const double wanted =
            row_scale(q_type, values, q.count, is_symmetric ? NULL : &wanted_zero_point);
        for (int64_t i = 0; i < q.count; ++i)
            values[i] = quantized(q_type, values[i], wanted, wanted_zero_point);
        require_values(&scale, &wanted, "scale");
        require_values(&q, values, "q");
        if (!is_symmetric)
            require_values(&zero_point, &wanted_zero_point, "zero point");
        operand_free(&x);
    }
}
