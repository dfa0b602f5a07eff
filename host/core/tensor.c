/* Element types, view constructors and pooled tensors. */
#include "host/core/buffers.h"
#include "host/core/view.h"

static const struct {
    const char *name;
    size_t bytes;
} dtypes[] = {
    [0] = {"unknown", 0},      [SINTER_I8] = {"I8", 1},     [SINTER_U8] = {"U8", 1},
    [SINTER_I16] = {"I16", 2}, [SINTER_U16] = {"U16", 2},   [SINTER_I32] = {"I32", 4},
    [SINTER_U32] = {"U32", 4}, [SINTER_I64] = {"I64", 8},   [SINTER_U64] = {"U64", 8},
    [SINTER_F16] = {"F16", 2}, [SINTER_BF16] = {"BF16", 2}, [SINTER_F32] = {"F32", 4},
    [SINTER_F64] = {"F64", 8}, [SINTER_C64] = {"C64", 8},   [SINTER_C128] = {"C128", 16},
};

static size_t dtype_row(sinter_dtype dtype) {
    return (size_t)dtype < sizeof dtypes / sizeof *dtypes ? (size_t)dtype : 0;
}

size_t sinter_dtype_size(sinter_dtype dtype) {
    return dtypes[dtype_row(dtype)].bytes;
}

const char *sinter_dtype_name(sinter_dtype dtype) {
    return dtypes[dtype_row(dtype)].name;
}

sinter_tensor sinter_vector(void *data, sinter_dtype dtype, int64_t length) {
    return (sinter_tensor){data, dtype, 1, {length}, {1}};
}

sinter_tensor sinter_matrix(void *data, sinter_dtype dtype, int64_t rows, int64_t cols,
                            int64_t row_stride, int64_t col_stride) {
    return (sinter_tensor){data, dtype, 2, {rows, cols}, {row_stride, col_stride}};
}

static sinter_status tensor_alloc(sinter_context *ctx, sinter_dtype dtype, int rank,
                                  const int64_t *shape, sinter_tensor *tensor) {
    if (!tensor)
        return REFUSE("tensor is NULL");
    int64_t count;
    TRY(shape_check("the tensor", dtype, rank, shape, &count));
    sinter_tensor fresh = {.dtype = dtype, .rank = rank};
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; --axis) {
        fresh.shape[axis] = shape[axis];
        fresh.strides[axis] = stride;
        stride *= shape[axis] > 0 ? shape[axis] : 1;
    }
    TRY(context_check_not_capturing(ctx, "allocating"));
    TRY(buffer_allocate(ctx, count, sinter_dtype_size(dtype), &fresh.data));
    buffer_around(ctx, fresh.data)->is_callers = true;
    ++ctx->handles;
    *tensor = fresh;
    return SINTER_OK;
}

sinter_status sinter_tensor_alloc(sinter_context *ctx, sinter_dtype dtype, int rank,
                                  const int64_t *shape, sinter_tensor *tensor) {
    RETURN_CALL(ctx, tensor_alloc(ctx, dtype, rank, shape, tensor));
}

static sinter_status tensor_free(sinter_context *ctx, sinter_tensor *tensor) {
    if (!tensor)
        return REFUSE("tensor is NULL");
    if (!tensor->data)
        return REFUSE("tensor points to NULL: it was freed already, or never allocated");
    buffer *held = buffer_around(ctx, tensor->data);
    if (!held || held->data != tensor->data || !held->is_callers)
        return REFUSE("%p was freed already, or was not allocated by this context", tensor->data);
    TRY(context_check_not_capturing(ctx, "freeing"));
    tensor->data = NULL;
    held->is_callers = false;
    --ctx->handles;
    return buffer_release(ctx, held);
}

sinter_status sinter_tensor_free(sinter_context *ctx, sinter_tensor *tensor) {
    RETURN_CALL(ctx, tensor_free(ctx, tensor));
}
