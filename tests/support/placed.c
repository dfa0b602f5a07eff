#include "tests/support/placed.h"

#include "tests/reference/slices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 256 };

arrangement dense(int64_t length) {
    return spaced(length, 1, 0);
}

arrangement spaced(int64_t length, int64_t stride, int shift) {
    return (arrangement){{.rank = 1, .shape = {length}, .strides = {stride}}, shift};
}

arrangement scattered(random_source *random, int rank, const int64_t *shape) {
    arrangement where = {{.rank = rank}, (int)random_below(random, 4)};
    int order[SINTER_MAX_RANK] = {0};
    for (int i = 0; i < rank; ++i) {
        const int64_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    int64_t stride = 1 + random_below(random, 2);
    for (int i = 0; i < rank; ++i) {
        const int64_t extent = where.view.shape[order[i]] = shape[order[i]];
        where.view.strides[order[i]] = random_below(random, 3) ? stride : -stride;
        stride = stride * (extent ? extent : 1) + (random_below(random, 3) == 0);
    }
    return where;
}

/* In bytes, from the buffer's start. */
static int64_t position_of(const placed *data, int64_t index) {
    return (char *)data->view.data - (char *)data->buffer.data +
           element_offset(&data->view, index) * (int64_t)sinter_dtype_size(data->view.dtype);
}

placed place_raw(sinter_context *ctx, sinter_dtype dtype, arrangement where, const void *elements) {
    placed data = {.ctx = ctx, .view = where.view, .count = 1};
    const size_t size = sinter_dtype_size(dtype);
    int64_t before = 0, after = 1;
    for (int axis = 0; axis < where.view.rank; ++axis) {
        const int64_t extent = where.view.shape[axis],
                      reach = (extent ? extent - 1 : 0) * where.view.strides[axis];
        data.count *= extent;
        *(reach < 0 ? &before : &after) += llabs(reach);
    }
    const int64_t origin = GUARD_BYTES + (before * (int64_t)size + 15) / 16 * 16 +
                           where.shift * (int64_t)(is_complex_type(dtype) ? size / 2 : size);
    const int64_t bytes = origin + after * (int64_t)size + GUARD_BYTES;
    OK(sinter_tensor_alloc(ctx, SINTER_U8, 1, &bytes, &data.buffer));
    data.view.dtype = dtype;
    data.view.data = (char *)data.buffer.data + origin;

    char *image = memset(must_allocate(bytes, 1), GUARD_BYTE, (size_t)bytes);
    for (int64_t i = 0; elements && i < data.count; ++i)
        memcpy(image + position_of(&data, i), (const char *)elements + (size_t)i * size, size);
    OK(sinter_upload(ctx, image, &data.buffer));
    free(image);
    return data;
}

placed place(sinter_context *ctx, sinter_dtype dtype, arrangement where, const number *values) {
    if (!values)
        return place_raw(ctx, dtype, where, NULL);
    int64_t count = 1;
    for (int axis = 0; axis < where.view.rank; ++axis)
        count *= where.view.shape[axis];
    const size_t size = sinter_dtype_size(dtype);
    char *elements = must_allocate(count, size);
    for (int64_t i = 0; i < count; ++i)
        store_number(dtype, values[i], elements + (size_t)i * size);
    const placed data = place_raw(ctx, dtype, where, elements);
    free(elements);
    return data;
}

placed place_doubles(sinter_context *ctx, int64_t count, const double *values) {
    return place_raw(ctx, SINTER_F64, dense(count), values);
}

void fetch_raw(const placed *data, void *elements) {
    const size_t size = sinter_dtype_size(data->view.dtype);
    const int64_t bytes = data->buffer.shape[0];
    unsigned char *image = must_allocate(bytes, 1);
    OK(sinter_download(data->ctx, &data->buffer, image));
    for (int64_t i = 0; i < data->count; ++i)
        memcpy((char *)elements + (size_t)i * size, image + position_of(data, i), size);
    for (int64_t i = 0; i < data->count; ++i)
        memset(image + position_of(data, i), GUARD_BYTE, size);
    for (int64_t i = 0; i < bytes; ++i)
        REQUIRE(image[i] == GUARD_BYTE, "guard byte %" PRId64 " of %" PRId64 " was overwritten", i,
                bytes);
    free(image);
}

number *fetch(const placed *data) {
    const size_t size = sinter_dtype_size(data->view.dtype);
    char *elements = must_allocate(data->count, size);
    number *values = must_allocate(data->count, sizeof *values);
    fetch_raw(data, elements);
    for (int64_t i = 0; i < data->count; ++i)
        values[i] = load_any(data->view.dtype, elements + (size_t)i * size);
    free(elements);
    return values;
}

void discard(placed *data) {
    OK(sinter_tensor_free(data->ctx, &data->buffer));
}
