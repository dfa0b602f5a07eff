/* The operations on rows in plain C, and the check of sampled rows against them. */
#include "perf/rows.h"
#include "tests/reference/numbers.h"

#include <math.h>
#include <stdlib.h>

/* `count` elements of a dense tensor, from its element `first` on. A blank tensor gives zeros. */
static double *download(sinter_context *ctx, const sinter_tensor *tensor, int64_t first,
                        int64_t count) {
    double *values = must_allocate(count, sizeof *values);
    if (!tensor->data)
        return values;
    const size_t size = sinter_dtype_size(tensor->dtype);
    const sinter_tensor part =
        sinter_vector((char *)tensor->data + (size_t)first * size, tensor->dtype, count);
    if (size == 1) {
        uint8_t *bytes = must_allocate(count, 1);
        must(sinter_download(ctx, &part, bytes));
        for (int64_t i = 0; i < count; ++i)
            values[i] = tensor->dtype == SINTER_I8 ? (int8_t)bytes[i] : bytes[i];
        free(bytes);
    } else {
        sinter_tensor doubles;
        must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &count, &doubles));
        must(sinter_copy(ctx, &part, &doubles));
        must(sinter_download(ctx, &doubles, values));
        must(sinter_tensor_free(ctx, &doubles));
    }
    return values;
}

static double value_of_row(sinter_context *ctx, const sinter_tensor *tensor, int64_t row) {
    double *values = download(ctx, tensor, tensor->rank == 0 ? 0 : row, 1);
    const double value = values[0];
    free(values);
    return value;
}

static void softmax(double *x, int64_t n) {
    double sum = 0;
    for (int64_t i = 0; i < n; ++i)
        sum += exp(x[i]);
    for (int64_t i = 0; i < n; ++i)
        x[i] = exp(x[i]) / sum;
}

static void norm(const row_problem *p, double *x, int64_t n) {
    double mean = 0, variance = 0;
    for (int64_t i = 0; i < n && p->operation != ROW_RMS_NORM; ++i)
        mean += x[i] / (double)n;
    for (int64_t i = 0; i < n; ++i)
        variance += (x[i] - mean) * (x[i] - mean) / (double)n;
    double *weight = download(p->ctx, &p->weight, 0, n), *bias = download(p->ctx, &p->bias, 0, n);
    for (int64_t i = 0; i < n; ++i)
        x[i] = (x[i] - mean) / sqrt(variance + ROW_EPSILON) * weight[i] + bias[i];
    free(bias);
    free(weight);
}

/* Before any quantization. */
static double *expected_row(const row_problem *p, int64_t row, int64_t n) {
    double *x = download(p->ctx, &p->x, row * n, n);
    double *residual = download(p->ctx, &p->residual, row * n, n);
    for (int64_t i = 0; i < n; ++i)
        x[i] += residual[i];
    free(residual);
    if (p->operation == ROW_SOFTMAX)
        softmax(x, n);
    else if (p->weight.data)
        norm(p, x, n);
    else if (p->operation == ROW_GELU || p->operation == ROW_GELU_QUANTIZE)
        for (int64_t i = 0; i < n; ++i)
            x[i] *= (1 + erf(x[i] / sqrt(2))) / 2;
    return x;
}

static void check_row(const row_problem *p, int64_t row) {
    const int64_t n = p->x.shape[1];
    double *expected = expected_row(p, row, n), *got = download(p->ctx, &p->y, row * n, n);
    double low = 0, high = 0;
    for (int64_t i = 0; i < n; ++i) {
        low = fmin(low, expected[i]);
        high = fmax(high, expected[i]);
    }
    if (p->operation == ROW_QUANTIZE_BY_TENSOR) { /* so many random numbers reach both bounds */
        low = -ROW_INPUT_BOUND;
        high = ROW_INPUT_BOUND;
    }
    const double largest = fmax(high, -low);
    double scale = 1, tolerance = largest * (p->x.dtype == SINTER_F16 ? 1e-3 : 1e-5);
    if (p->scales.data) {
        scale = value_of_row(p->ctx, &p->scales, row);
        must_agree(scale, p->zero_points.data ? (high - low) / 255 : largest / 127, 1e-4 * scale);
        tolerance = 0.51 * scale;
    }
    const double zero_point = value_of_row(p->ctx, &p->zero_points, row);
    for (int64_t i = 0; i < n; ++i)
        must_agree((got[i] - zero_point) * scale, expected[i], tolerance);
    free(got);
    free(expected);
}

void row_problem_check(const row_problem *problem) {
    enum { SAMPLES = 20 };
    for (int64_t s = 0; s <= SAMPLES; ++s)
        check_row(problem, s * (problem->x.shape[0] - 1) / SAMPLES);
}
