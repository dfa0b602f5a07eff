#include "tests/quantized/trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t batches_of(const extents *size) {
    int64_t batches = 1;
    for (int axis = 0; axis < size->batch_rank; ++axis)
        batches *= size->batch[axis];
    return batches;
}

extents random_extents(random_source *random) {
    static const int64_t ms[] = {1, 1, 2, 5, 8, 9, 13, 16, 17, 30, 64, 65, 97, 127, 128, 129, 200},
                         ns[] = {1,  3,  8,   9,   16,  23,  32,  33, 63,
                                 64, 66, 100, 128, 131, 256, 257, 300},
                         ks[] = {1,   2,   3,   5,   16,  17,  32,   63,
                                 100, 128, 129, 300, 512, 515, 1100, 2200};
    for (;;) {
        extents size = {ONE_OF(random, ms), ONE_OF(random, ns), ONE_OF(random, ks),
                        .batches_b = one_in(random, 2)};
        size.batch_rank = one_in(random, 2) ? 0 : 1 + (int)random_below(random, MOST_BATCH_AXES);
        for (int axis = 0; axis < size.batch_rank; ++axis)
            size.batch[axis] = 1 + random_below(random, 3);
        const int64_t batches = batches_of(&size);
        if (batches * size.m * size.n > 40000 || batches * (size.m + size.n) * size.k > 200000)
            continue;
        int64_t *const emptied[] = {&size.m, &size.n, &size.k, &size.k, &size.batch[0]};
        if (one_in(random, 14))
            *ONE_OF(random, emptied) = 0;
        return size;
    }
}

output_kind output_kind_of(int round) {
    static const sinter_dtype integers[] = {SINTER_U8, SINTER_I8, SINTER_I16},
                              floats[] = {SINTER_F32, SINTER_F16, SINTER_BF16};
    const int index = round % OUTPUT_KINDS;
    const sinter_stage stage = (sinter_stage)((index + 2) / 3);
    return (output_kind){stage, stage == SINTER_STAGE_NONE         ? SINTER_I32
                                : stage == SINTER_STAGE_DEQUANTIZE ? floats[index % 3]
                                                                   : integers[index % 3]};
}

int batched_shape(const trial *t, int64_t first, int64_t second, int64_t *shape) {
    int rank = t->size.batch_rank;
    memcpy(shape, t->size.batch, (size_t)rank * sizeof *shape);
    if (first >= 0)
        shape[rank++] = first;
    if (second >= 0)
        shape[rank++] = second;
    return rank;
}

int shape_of_c(const trial *t, int64_t *shape) {
    const extents *size = &t->size;
    const int rank = size->width ? batched_shape(t, size->m / size->width, size->width, shape)
                                 : batched_shape(t, size->m, -1, shape);
    shape[rank] = size->n;
    return rank + 1;
}

int shape_of_rows(const trial *t, int64_t *shape) {
    return one_in(t->random, 3) ? shape_of_c(t, shape) - 1 : batched_shape(t, t->size.m, -1, shape);
}

double parameter_at(const trial *t, int which, int64_t index) {
    const operand *array = &t->arrays[which];
    if (!array->values)
        return t->singles[which];
    return array->values[index < array->at.count ? index : index % array->at.count];
}

static double near_the_middle(random_source *random, sinter_dtype dtype) {
    return lowest_of(dtype) + (highest_of(dtype) - lowest_of(dtype) + 1) / 2 +
           integer_between(random, -20, 20);
}

static double any_value(random_source *random, sinter_dtype dtype) {
    const double limits[] = {lowest_of(dtype), highest_of(dtype)};
    return one_in(random, 2) ? ONE_OF(random, limits)
                             : integer_between(random, limits[0], limits[1]);
}

static bool is_integer_stage(const trial *t) {
    return t->options.stage == SINTER_STAGE_INTEGER ||
           t->options.stage == SINTER_STAGE_INTEGER_ROUNDED;
}

/* Powers of two make ties. */
static double typical_factor(random_source *random, double low) {
    return one_in(random, 4) ? low : float_above(random, low);
}

static double typical_value(const trial *t, int which, sinter_dtype dtype) {
    random_source *random = t->random;
    const int exponent = ilogb(t->scale);
    /* The INTEGER stages have no fixed point, so their multipliers get this many bits. */
    const int bits = (int)fmin(exponent + 30, 4 + (double)((t->size.n + t->size.k) % 27));
    switch (which) {
    case A_ZERO_POINTS:
        return near_the_middle(random, t->a_type);
    case B_ZERO_POINTS:
        return near_the_middle(random, t->b_type);
    case MULTIPLIERS:
        return floor(typical_factor(random, ldexp(1, is_integer_stage(t) ? bits : 30)));
    case SHIFTS:
        return is_integer_stage(t) ? fmax(0, bits - exponent + integer_between(random, 0, 1))
                                   : -exponent - integer_between(random, 0, 1);
    case A_SCALES:
        return typical_factor(random, 0x1p-5);
    case SCALES:
        return typical_factor(random, ldexp(0x1p4, exponent));
    default:
        return dtype == SINTER_I32
                   ? integer_between(random, -ceil(16 / t->scale), ceil(16 / t->scale))
                   : 100 * creal(random_number(random, SINTER_F32, 0));
    }
}

static double extreme_value(const trial *t, int which, sinter_dtype dtype, bool may_be_bad) {
    random_source *random = t->random;
    const bool is_bad = may_be_bad && one_in(random, 2);
    const double least_shift = is_integer_stage(t) ? 0 : -30;
    const double shifts[] = {least_shift, 0, 31, integer_between(random, least_shift, 31),
                             integer_between(random, 8, 31)},
                 bad_shifts[] = {least_shift - 1, 32, 64, wild_integer(random)};
    if (dtype <= SINTER_U8)
        return any_value(random, dtype);
    if (dtype != SINTER_I32)
        return is_bad ? bad_scale(random) : wild_scale(random);
    if (which == SHIFTS)
        return is_bad ? ONE_OF(random, bad_shifts) : ONE_OF(random, shifts);
    if (which == MULTIPLIERS || which == BIAS || is_bad)
        return wild_integer(random);
    return any_value(random, which == A_ZERO_POINTS ? t->a_type : t->b_type);
}

static double value_for(const trial *t, int which, sinter_dtype dtype, bool is_in_array) {
    return t->range == TYPICAL ? typical_value(t, which, dtype)
                               : extreme_value(t, which, dtype, is_in_array && t->range == BAD);
}

static const sinter_tensor *add_array(trial *t, int which, sinter_dtype dtype, int rank,
                                      const int64_t *shape) {
    const arrangement where = any_layout(t->random, dtype, rank, shape, rank - 1, true);
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = value_for(t, which, dtype, true);
    t->arrays[which] = operand_of(t->ctx, dtype, where, values);
    return view_of(&t->arrays[which]);
}

/* A single value or an array of any form. One that an array replaces is left invalid. */
static const sinter_tensor *add_parameter(trial *t, int which, sinter_dtype dtype) {
    const bool is_zero_point = which == A_ZERO_POINTS || which == B_ZERO_POINTS;
    if (t->has_singles || one_in(t->random, 3)) {
        t->singles[which] =
            is_zero_point && one_in(t->random, 3) ? 0 : value_for(t, which, dtype, false);
        return NULL;
    }
    t->singles[which] = -1000;
    if (is_zero_point && one_in(t->random, 2))
        dtype = SINTER_I32;
    else if (is_zero_point && t->range == BAD)
        dtype = one_in(t->random, 2) ? SINTER_U8 : SINTER_I8;
    int64_t shape[SINTER_MAX_RANK] = {which <= A_SCALES ? t->size.m : t->size.n};
    int rank = one_in(t->random, 5) ? 0 : 1;
    if (rank && which <= A_SCALES && (t->size.width || one_in(t->random, 2)))
        rank = shape_of_rows(t, shape);
    return add_array(t, which, dtype, rank, shape);
}

trial *trial_open(sinter_context *ctx, random_source *random, extents size, int mix,
                  value_range range) {
    trial *t = must_allocate(1, sizeof *t);
    const int64_t batches = batches_of(&size);
    *t = (trial){ctx,
                 random,
                 size,
                 batches,
                 batches * size.m,
                 range,
                 .scale = 1,
                 .options = SINTER_QGEMM_OPTIONS_INIT};
    t->is_aligned = one_in(random, 2);
    t->has_singles = range != BAD && one_in(random, 3);
    t->a_type = mix & 1 ? SINTER_I8 : SINTER_U8;
    t->b_type = mix & 2 ? SINTER_I8 : SINTER_U8;
    t->sums = must_allocate(t->rows * size.n, sizeof *t->sums);
    t->options.a_zero_points = add_parameter(t, A_ZERO_POINTS, t->a_type);
    t->options.b_zero_points = add_parameter(t, B_ZERO_POINTS, t->b_type);
    t->options.a_zero_point = (int32_t)t->singles[A_ZERO_POINTS];
    t->options.b_zero_point = (int32_t)t->singles[B_ZERO_POINTS];
    return t;
}

static operand factor(const trial *t, sinter_dtype dtype, int rank, const int64_t *shape,
                      int k_axis) {
    const arrangement where =
        (t->is_aligned ? aligned_layout : any_layout)(t->random, dtype, rank, shape, k_axis, true);
    double *values = uniform_values(t->random, dtype, &where);
    for (int64_t i = 0, count = element_count(&where.view); t->range != TYPICAL && i < count; ++i)
        values[i] = any_value(t->random, dtype);
    return operand_of(t->ctx, dtype, where, values);
}

void trial_multiply(trial *t) {
    const int64_t m = t->size.m, n = t->size.n, k = t->size.k;
    int64_t shape[SINTER_MAX_RANK];
    const int rank = batched_shape(t, m, k, shape), skipped = t->size.batches_b ? 0 : rank - 2;
    t->a = factor(t, t->a_type, rank, shape, rank - 1);
    batched_shape(t, k, n, shape);
    t->b = factor(t, t->b_type, rank - skipped, shape + skipped, rank - skipped - 2);

    double *of_a = must_allocate(t->rows + n, sizeof *of_a), *of_b = of_a + t->rows;
    for (int64_t row = 0; row < t->rows; ++row)
        of_a[row] = parameter_at(t, A_ZERO_POINTS, row);
    for (int64_t column = 0; column < n; ++column)
        of_b[column] = parameter_at(t, B_ZERO_POINTS, column);
    for (int64_t batch = 0; batch < t->batches; ++batch)
        centred_product(m, n, k, t->a.values + batch * m * k, of_a + batch * m,
                        t->b.values + (t->size.batches_b ? batch * k * n : 0), of_b,
                        t->sums + batch * m * n);
    /* Only a zero point outside its type makes a short product wrap. */
    for (int64_t i = 0; t->range == BAD && i < t->rows * n; ++i)
        t->sums[i] = wrapped(t->sums[i]);
    free(of_a);
}

/* What the stage does not name is left invalid, since nothing may read it. */
static void add_stage_parameters(trial *t) {
    static const sinter_tensor blank;
    sinter_qgemm_options *options = &t->options;
    options->multipliers = options->shifts = options->scales = options->a_scales =
        t->has_singles ? NULL : &blank;
    t->singles[MULTIPLIERS] = t->singles[SHIFTS] = t->singles[SCALES] = t->singles[A_SCALES] =
        -1000;
    if (options->stage >= SINTER_STAGE_FLOAT) {
        options->a_scales = add_parameter(t, A_SCALES, SINTER_F32);
        options->scales = add_parameter(t, SCALES, SINTER_F32);
    } else if (options->stage != SINTER_STAGE_NONE) {
        options->multipliers = add_parameter(t, MULTIPLIERS, SINTER_I32);
        options->shifts = add_parameter(t, SHIFTS, SINTER_I32);
    }
    options->multiplier = (int32_t)t->singles[MULTIPLIERS];
    options->shift = (int32_t)t->singles[SHIFTS];
    options->scale = (float)t->singles[SCALES];
    options->a_scale = (float)t->singles[A_SCALES];
}

static double c_zero_point_for(const trial *t) {
    if (t->c_type > SINTER_I16)
        return INT32_MAX;
    if (t->range == TYPICAL)
        return near_the_middle(t->random, t->c_type) / (is_integer_stage(t) ? t->scale : 1);
    return is_integer_stage(t) ? wild_integer(t->random) : any_value(t->random, t->c_type);
}

/* Bounds may lie between integers, or beyond the type. */
static void add_clamp(trial *t, double spread) {
    const double middle = t->c_type == SINTER_U8 ? 128 : 0, reach = floor(8 * spread) + 4;
    const int64_t kind = random_below(t->random, 8);
    if (kind == 0)
        t->options.min = middle;
    if (kind == 1 || kind == 2)
        t->options.min = middle - integer_between(t->random, 4, 3 * reach) / 4;
    if (kind == 2 || kind == 3)
        t->options.max = middle + integer_between(t->random, 4, 3 * reach) / 4;
}

static void work_out_c(trial *t) {
    const size_t size = sinter_dtype_size(t->c_type);
    const int64_t n = t->size.n;
    const operand *bias = &t->arrays[BIAS];
    const bool is_floating = bias->values && bias->at.view.dtype != SINTER_I32;
    sinter_qgemm_options one = t->options;
    t->wanted = must_allocate(t->rows * n, size);
    for (int64_t row = 0, i = 0; row < t->rows; ++row) {
        one.a_scale = (float)parameter_at(t, A_SCALES, row);
        for (int64_t column = 0; column < n; ++column, ++i) {
            one.multiplier = (int32_t)parameter_at(t, MULTIPLIERS, column);
            one.shift = (int32_t)parameter_at(t, SHIFTS, column);
            one.scale = (float)parameter_at(t, SCALES, column);
            const int64_t x =
                t->sums[i] + (is_floating ? 0 : (int64_t)parameter_at(t, BIAS, column));
            store_value(t->c_type,
                        staged(&one, t->c_type, x, is_floating ? &bias->values[column] : NULL),
                        (char *)t->wanted + (size_t)i * size);
        }
    }
}

void trial_stage(trial *t, output_kind output) {
    static const sinter_dtype bias_types[] = {SINTER_I32, SINTER_F32, SINTER_F16, SINTER_BF16};
    const int64_t count = t->rows * t->size.n;
    const double spread = output.dtype == SINTER_I16 ? 6000 : 30; /* of c, on average */
    double mean = 1;
    for (int64_t i = 0; i < count; ++i)
        mean += fabs((double)t->sums[i]) / (double)count;
    t->scale = spread / mean;
    t->c_type = output.dtype;
    t->options.stage = output.stage;
    t->options.c_zero_point = (int32_t)fmin(c_zero_point_for(t), INT32_MAX);
    add_stage_parameters(t);
    add_clamp(t, output.stage == SINTER_STAGE_NONE ? mean : spread);
    /* Where a product's sums have wrapped, nothing says whether an I32 bias wraps with them. */
    const bool has_wrapped =
        t->range == BAD && t->a.values && (t->options.a_zero_points || t->options.b_zero_points);
    if (!one_in(t->random, 4) && !has_wrapped)
        t->options.bias = add_array(
            t, BIAS, bias_types[output.dtype > SINTER_I32 ? random_below(t->random, 4) : 0], 1,
            &t->size.n);
    work_out_c(t);
    snprintf(t->about, sizeof t->about,
             "%s %s%s, stage %d, M N K = %" PRId64 " %" PRId64 " %" PRId64 " in %" PRId64
             " batches of rank %d%s, range %d",
             sinter_dtype_name(t->a_type), sinter_dtype_name(t->b_type),
             t->is_aligned ? " aligned" : "", output.stage, t->size.m, t->size.n, t->size.k,
             t->batches, t->size.batch_rank, t->size.batches_b ? " (b too)" : "", t->range);
}

void trial_close(trial *t) {
    operand_free(&t->a);
    operand_free(&t->b);
    for (int which = 0; which < PARAMETERS; ++which)
        operand_free(&t->arrays[which]);
    free(t->sums);
    free(t->wanted);
    free(t);
}

placed trial_output(const trial *t) {
    int64_t shape[SINTER_MAX_RANK];
    const int rank = shape_of_c(t, shape);
    if (!t->is_aligned || one_in(t->random, 4))
        return any_output(t->ctx, t->random, t->c_type, rank, shape);
    return place_raw(t->ctx, t->c_type,
                     aligned_layout(t->random, t->c_type, rank, shape, rank - 1, false), NULL);
}

void trial_check(const trial *t, placed *c, const char *how) {
    char about[2 * sizeof t->about];
    snprintf(about, sizeof about, "%s of %s", how, t->about);
    require_elements(c, t->wanted, about);
}
