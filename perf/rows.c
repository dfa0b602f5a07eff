#include "perf/rows.h"

#include "examples/encoder_functors.h"
#include "tests/reference/numbers.h"

// clang-format off
/* Steps that fit q to the range of I8. Each row gets its `scale`. */
#define QUANTIZE_TO_I8                                                          \
    row_keeps(inverse),                                                         \
    row_max(top, fabsf(q)),                                                     \
    row_op(scale = top > 0 ? top / 127 : 1; inverse = 1 / scale;),              \
    op(q *= inverse;)

SINTER_FUNCTOR(gelu, types(F32), reads(x), writes(y), op(y = GELU(x);))

SINTER_FUNCTOR(add_norm_to_i8, types(F16), scalars(epsilon),
    reads(x, residual), column_reads(weight, bias), writes((I8) q), row_writes((F32) scale),
    op(q = x + residual;),
    LAYER_NORM(q),
    QUANTIZE_TO_I8)

SINTER_FUNCTOR(gelu_to_i8, types(F16), reads(x), writes((I8) q), row_writes((F32) scale),
    op(q = GELU(x);),
    QUANTIZE_TO_I8)
// clang-format on

static sinter_tensor new_tensor(sinter_context *ctx, sinter_dtype dtype, int rank,
                                const int64_t *shape) {
    sinter_tensor tensor;
    must(sinter_tensor_alloc(ctx, dtype, rank, shape, &tensor));
    return tensor;
}

static sinter_tensor random_tensor(sinter_context *ctx, sinter_dtype dtype, int rank,
                                   const int64_t *shape, random_buffer random) {
    enum { STEP = 16 << 10 };
    sinter_tensor tensor = new_tensor(ctx, dtype, rank, shape), integers = tensor;
    integers.dtype = SINTER_I16;
    sinter_tensor buffer = random(ctx, ((int64_t)dense_bytes(&integers) + STEP - 1) / STEP * STEP);
    integers.data = buffer.data;
    must(sinter_dequantize(ctx, (float)(ROW_INPUT_BOUND / 32768), 0, &integers, &tensor));
    must(sinter_tensor_free(ctx, &buffer));
    return tensor;
}

row_problem row_problem_open(sinter_context *ctx, row_operation operation, sinter_dtype dtype,
                             int64_t rows, int64_t columns, random_buffer random) {
    const int64_t shape[] = {rows, columns};
    row_problem problem = {ctx, operation, .x = random_tensor(ctx, dtype, 2, shape, random)};
    const bool has_bias = operation == ROW_LAYER_NORM || operation == ROW_ADD_NORM_QUANTIZE;
    if (operation == ROW_ADD_NORM_QUANTIZE)
        problem.residual = random_tensor(ctx, dtype, 2, shape, random);
    if (has_bias || operation == ROW_RMS_NORM)
        problem.weight = random_tensor(ctx, dtype, 1, &columns, random);
    if (has_bias)
        problem.bias = random_tensor(ctx, dtype, 1, &columns, random);

    const bool is_quantized = operation >= ROW_ADD_NORM_QUANTIZE,
               has_zero_points = operation >= ROW_QUANTIZE_BY_ROW;
    const int scale_rank = operation == ROW_QUANTIZE_BY_TENSOR ? 0 : 1;
    const sinter_dtype y_type = has_zero_points ? SINTER_U8 : is_quantized ? SINTER_I8 : dtype;
    problem.y = new_tensor(ctx, y_type, 2, shape);
    if (is_quantized)
        problem.scales = new_tensor(ctx, SINTER_F32, scale_rank, &rows);
    if (has_zero_points)
        problem.zero_points = new_tensor(ctx, SINTER_U8, scale_rank, &rows);
    return problem;
}

void row_problem_close(row_problem *p) {
    sinter_tensor tensors[] = {p->x, p->residual, p->weight,     p->bias,
                               p->y, p->scales,   p->zero_points};
    for (size_t t = 0; t < COUNT_OF(tensors); ++t)
        if (tensors[t].data)
            must(sinter_tensor_free(p->ctx, &tensors[t]));
}

static sinter_status call(row_problem *p) {
    switch (p->operation) {
    case ROW_SOFTMAX:
        return sinter_softmax(p->ctx, &p->x, &p->y);
    case ROW_LAYER_NORM:
        return sinter_layer_norm(p->ctx, ROW_EPSILON, &p->x, &p->weight, &p->bias, &p->y);
    case ROW_RMS_NORM:
        return sinter_rms_norm(p->ctx, ROW_EPSILON, &p->x, &p->weight, &p->y);
    case ROW_GELU:
        return gelu(p->ctx, &p->x, &p->y);
    case ROW_ADD_NORM_QUANTIZE:
        return add_norm_to_i8(p->ctx, sinter_real(ROW_EPSILON), &p->x, &p->residual, &p->weight,
                              &p->bias, &p->y, &p->scales);
    case ROW_GELU_QUANTIZE:
        return gelu_to_i8(p->ctx, &p->x, &p->y, &p->scales);
    default:
        return sinter_quantize_rows(p->ctx, &p->x, &p->y, &p->scales, &p->zero_points);
    }
}

void row_problem_call(void *problem, int index) {
    (void)index;
    must(call(problem));
}

size_t dense_bytes(const sinter_tensor *tensor) {
    size_t bytes = sinter_dtype_size(tensor->dtype);
    for (int axis = 0; axis < tensor->rank; ++axis)
        bytes *= (size_t)tensor->shape[axis];
    return bytes;
}

double row_problem_bytes(const row_problem *p) {
    const size_t reads_of_x = p->operation == ROW_QUANTIZE_BY_TENSOR ? 2 : 1;
    return (double)(reads_of_x * dense_bytes(&p->x) + dense_bytes(&p->residual) +
                    dense_bytes(&p->y) + dense_bytes(&p->scales) + dense_bytes(&p->zero_points));
}
