/* Tensor views, pooled buffers, and transfers to and from the host. */
#ifndef SINTER_TENSOR_H
#define SINTER_TENSOR_H

#include <sinter/context.h>

#define SINTER_MAX_RANK 32

/* 0 is no type, so that a tensor left blank is refused. */
typedef enum sinter_dtype {
    SINTER_I8 = 1,
    SINTER_U8,
    SINTER_I16,
    SINTER_U16,
    SINTER_I32,
    SINTER_U32,
    SINTER_I64,
    SINTER_U64,
    SINTER_F16,
    SINTER_BF16,
    SINTER_F32,
    SINTER_F64,
    SINTER_C64, /* two floats: real part, imaginary part */
    SINTER_C128 /* two doubles */
} sinter_dtype;

/* A view: it owns nothing, and callers may fill it in. Axis 0 is outermost. Strides count elements,
   and may be negative, or zero in an input. `data` is the element at index (0, ..., 0). It is in
   the context's memory (device or managed memory on a GPU), is aligned as one element or one part
   of a complex element is, and may be NULL if an extent is zero. */
typedef struct sinter_tensor {
    void *data;
    sinter_dtype dtype;
    int rank;
    int64_t shape[SINTER_MAX_RANK];
    int64_t strides[SINTER_MAX_RANK];
} sinter_tensor;

/* Bytes in one element, or 0 if `dtype` is no type. */
SINTER_API size_t sinter_dtype_size(sinter_dtype dtype);

/* "F32", "C128" and so on, or "unknown". */
SINTER_API const char *sinter_dtype_name(sinter_dtype dtype);

/* A view of `length` adjacent elements. Views are checked by the calls that use them. */
SINTER_API sinter_tensor sinter_vector(void *data, sinter_dtype dtype, int64_t length);

/* A view whose element (i, j) is data[i * row_stride + j * col_stride]. */
SINTER_API sinter_tensor sinter_matrix(void *data, sinter_dtype dtype, int64_t rows, int64_t cols,
                                       int64_t row_stride, int64_t col_stride);

/* A dense, row-major, uninitialized tensor from the context's stream-ordered pool. Never waits.
   SINTER_OUT_OF_MEMORY if it does not fit. */
SINTER_API sinter_status sinter_tensor_alloc(sinter_context *ctx, sinter_dtype dtype, int rank,
                                             const int64_t *shape, sinter_tensor *tensor);

/* Returns the buffer to the pool after the work enqueued so far, and sets tensor->data to NULL.
   If a graph, a wrapped matrix or a solve still uses it, the memory stays until they have gone.
   Never waits. Refuses what sinter_tensor_alloc did not give on this context, and a second free. */
SINTER_API sinter_status sinter_tensor_free(sinter_context *ctx, sinter_tensor *tensor);

/* Copy between any view and dense, row-major host memory. Both wait, so `host` is free for reuse
   when they return. Both refuse device memory as `host`, and overlap. */
SINTER_API sinter_status sinter_upload(sinter_context *ctx, const void *host,
                                       sinter_tensor *tensor);
SINTER_API sinter_status sinter_download(sinter_context *ctx, const sinter_tensor *tensor,
                                         void *host);

#endif
