#include "tests/reference/quantized.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef __int128 wide;

double highest_of(sinter_dtype dtype) {
    static const double highest[] = {[SINTER_I8] = INT8_MAX,
                                     [SINTER_U8] = UINT8_MAX,
                                     [SINTER_I16] = INT16_MAX,
                                     [SINTER_I32] = INT32_MAX};
    return dtype <= SINTER_I32 ? highest[dtype] : INFINITY;
}

double lowest_of(sinter_dtype dtype) {
    return dtype == SINTER_U8 ? 0 : -highest_of(dtype) - 1;
}

double load_value(sinter_dtype dtype, const void *element) {
    switch (dtype) {
    case SINTER_I8:
        return *(const int8_t *)element;
    case SINTER_U8:
        return *(const uint8_t *)element;
    case SINTER_I16:
        return *(const int16_t *)element;
    case SINTER_I32:
        return *(const int32_t *)element;
    default:
        return load_float(dtype, element);
    }
}

void store_value(sinter_dtype dtype, double value, void *element) {
    if (dtype <= SINTER_U8)
        *(uint8_t *)element = (uint8_t)(int)value;
    else if (dtype == SINTER_I16)
        *(int16_t *)element = (int16_t)value;
    else if (dtype == SINTER_I32)
        *(int32_t *)element = (int32_t)value;
    else
        store_float(dtype, value, element);
}

int32_t wrapped(int64_t value) {
    return (int32_t)(uint32_t)value;
}

/* Lines along K, less their zero points. The 16-bit copy is there for speed, and counts only if
   every difference is within 255. */
typedef struct lines {
    int32_t *values;
    int16_t *small;
    bool are_small;
} lines;

static lines centred(const double *x, const double *zero_points, int64_t count, int64_t k,
                     int64_t line_stride, int64_t k_stride) {
    lines result = {must_allocate(count * k, sizeof(int32_t)),
                    must_allocate(count * k, sizeof(int16_t)), true};
    for (int64_t line = 0; line < count; ++line)
        for (int64_t i = 0; i < k; ++i) {
            const int64_t value =
                (int64_t)(x[line * line_stride + i * k_stride] - zero_points[line]);
            result.values[line * k + i] = wrapped(value);
            result.small[line * k + i] = (int16_t)value;
            result.are_small &= llabs(value) <= UINT8_MAX;
        }
    return result;
}

static int64_t inner_product(const int32_t *x, const int32_t *y, int64_t k) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < k; ++i)
        sum += (uint64_t)((int64_t)x[i] * y[i]);
    return (int64_t)sum;
}

/* Compilers vectorize this one. */
static int32_t small_inner_product(const int16_t *x, const int16_t *y, int64_t k) {
    int32_t sum = 0;
    for (int64_t i = 0; i < k; ++i)
        sum += x[i] * y[i];
    return sum;
}

void centred_product(int64_t m, int64_t n, int64_t k, const double *a, const double *a_zero_points,
                     const double *b, const double *b_zero_points, int64_t *sums) {
    const lines rows = centred(a, a_zero_points, m, k, k, 1),
                columns = centred(b, b_zero_points, n, k, 1, n);
    const bool is_small = rows.are_small && columns.are_small && k <= INT32_MAX / (255 * 255);
    for (int64_t i = 0; i < m; ++i)
        for (int64_t j = 0; j < n; ++j)
            sums[i * n + j] =
                is_small ? small_inner_product(rows.small + i * k, columns.small + j * k, k)
                         : inner_product(rows.values + i * k, columns.values + j * k, k);
    free(rows.values);
    free(rows.small);
    free(columns.values);
    free(columns.small);
}

int32_t offset_sum(int64_t acc, int64_t k, int64_t a_offset, int64_t b_offset, int64_t col_sum,
                   int64_t row_sum) {
    return (int32_t)(uint32_t)(acc + (wide)a_offset * col_sum + (wide)b_offset * row_sum +
                               (wide)a_offset * b_offset * k);
}

/* NaN stays. */
static double clamped(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static double saturated(sinter_dtype dtype, double value) {
    return clamped(value, lowest_of(dtype), highest_of(dtype));
}

static wide saturated_to_i32(wide x) {
    return x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : x;
}

static wide power_of_two(int exponent) {
    return (wide)1 << exponent;
}

/* The frameworks saturate the steps of the double rounding, but they have only an x of 32 bits. */
static wide high_product(wide x, int left_shift, wide multiplier) {
    const wide raised = x * power_of_two(left_shift);
    if (x != saturated_to_i32(x))
        return (raised * multiplier + power_of_two(30)) >> 31;
    return saturated_to_i32((saturated_to_i32(raised) * multiplier + power_of_two(30)) >> 31);
}

static wide rounded_shift(wide x, int shift) {
    const wide size = ((x < 0 ? -x : x) + power_of_two(shift) / 2) >> shift;
    return x < 0 ? -size : size;
}

/* In 128 bits, since (x + z) M reaches 2^63 when all three are INT32_MIN. */
static wide fixed_point(const sinter_qgemm_options *options, wide x) {
    const wide z = options->c_zero_point, multiplier = options->multiplier;
    const int shift =
        (int)clamped(options->shift, options->stage <= SINTER_STAGE_INTEGER_ROUNDED ? 0 : -30, 31);
    switch (options->stage) {
    case SINTER_STAGE_INTEGER:
        return (x + z) * multiplier >> shift;
    case SINTER_STAGE_INTEGER_ROUNDED:
        return rounded_shift((x + z) * multiplier, shift);
    case SINTER_STAGE_DOUBLE_ROUNDING:
        return shift < 0 ? high_product(x, -shift, multiplier) + z
                         : rounded_shift(high_product(x, 0, multiplier), shift) + z;
    case SINTER_STAGE_SINGLE_ROUNDING:
        return ((x * multiplier + power_of_two(30 + shift)) >> (31 + shift)) + z;
    default:
        return x;
    }
}

double staged(const sinter_qgemm_options *options, sinter_dtype dtype, int64_t x,
              const double *floating_bias) {
    if (options->stage == SINTER_STAGE_DEQUANTIZE) {
        const float product = (float)x * options->a_scale * options->scale;
        return (float)clamped(floating_bias ? product + (float)*floating_bias : product,
                              options->min, options->max);
    }
    if (options->stage == SINTER_STAGE_NONE && isinf(options->min) && isinf(options->max))
        return wrapped(x);
    double value;
    if (options->stage == SINTER_STAGE_FLOAT) {
        const float product = (float)x * (options->a_scale * options->scale);
        value = isnan(product) ? -INFINITY : rint(product) + options->c_zero_point;
    } else {
        value = (int32_t)saturated_to_i32(fixed_point(options, x));
    }
    return clamped(saturated(dtype, value), ceil(options->min), floor(options->max));
}

double quantized(sinter_dtype dtype, double x, double scale, double zero_point) {
    const float quotient = (float)x / (float)scale;
    return saturated(dtype, (isnan(quotient) ? 0 : rint(quotient)) + zero_point);
}

double dequantized(double q, double scale, double zero_point) {
    /* As integers, so that a difference of zero has no sign. */
    return (float)((int64_t)q - (int64_t)zero_point) * (float)scale;
}

double row_scale(sinter_dtype dtype, const double *row, int64_t length, double *zero_point) {
    float low = 0, high = 0;
    for (int64_t i = 0; i < length; ++i)
        if (isfinite(row[i])) {
            low = fminf(low, (float)row[i]);
            high = fmaxf(high, (float)row[i]);
        }
    float scale = zero_point ? (high - low) / 255 : fmaxf(high, -low) / 127;
    if (isinf(scale))
        scale = high / 255 - low / 255;
    if (scale == 0)
        scale = 1;
    if (zero_point)
        *zero_point = quantized(dtype, -low, scale, lowest_of(dtype));
    return scale;
}
