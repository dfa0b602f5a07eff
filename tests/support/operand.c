#include "tests/support/operand.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

operand operand_of(sinter_context *ctx, sinter_dtype dtype, arrangement where, double *values) {
    const size_t size = sinter_dtype_size(dtype);
    char *elements = elements_of(dtype, element_count(&where.view), values);
    const operand x = {place_raw(ctx, dtype, where, elements), values};
    fetch_raw(&x.at, elements);
    for (int64_t i = 0; i < x.at.count; ++i)
        values[i] = load_value(dtype, elements + (size_t)i * size);
    free(elements);
    return x;
}

const sinter_tensor *view_of(const operand *x) {
    return x->values ? &x->at.view : NULL;
}

void operand_free(operand *x) {
    if (x->values)
        discard(&x->at);
    free(x->values);
    x->values = NULL;
}

double *values_for(const arrangement *where) {
    return must_allocate(element_count(&where->view), sizeof(double));
}

double *uniform_values(random_source *random, sinter_dtype dtype, const arrangement *where) {
    double *values = values_for(where);
    for (int64_t i = 0, count = element_count(&where->view); i < count; ++i)
        values[i] = integer_between(random, lowest_of(dtype), highest_of(dtype));
    return values;
}

void *elements_of(sinter_dtype dtype, int64_t count, const double *values) {
    const size_t size = sinter_dtype_size(dtype);
    char *elements = must_allocate(count, size);
    for (int64_t i = 0; i < count; ++i)
        store_value(dtype, values[i], elements + (size_t)i * size);
    return elements;
}

void require_elements(placed *got, const void *wanted, const char *about) {
    const sinter_tensor *view = &got->view;
    const size_t size = sinter_dtype_size(view->dtype);
    const int64_t width = view->rank ? view->shape[view->rank - 1] : 1;
    char *elements = must_allocate(got->count, size);
    fetch_raw(got, elements);
    const bool differ = memcmp(elements, wanted, (size_t)got->count * size) != 0;
    for (int64_t i = 0; differ && i < got->count; ++i) {
        const char *is = elements + (size_t)i * size,
                   *should = (const char *)wanted + (size_t)i * size;
        uint32_t bits = 0;
        memcpy(&bits, is, size);
        REQUIRE(memcmp(is, should, size) == 0,
                "%s: the %s in row %" PRId64 ", column %" PRId64 " is %.10g (0x%" PRIx32
                "), not %.10g",
                about, sinter_dtype_name(view->dtype), i / width, i % width,
                load_value(view->dtype, is), bits, load_value(view->dtype, should));
    }
    free(elements);
    discard(got);
}

void require_values(placed *got, const double *wanted, const char *about) {
    void *elements = elements_of(got->view.dtype, got->count, wanted);
    require_elements(got, elements, about);
    free(elements);
}

bool one_in(random_source *random, int64_t odds) {
    return random_below(random, odds) == 0;
}

double integer_between(random_source *random, double low, double high) {
    return low + (double)random_below(random, (int64_t)(high - low) + 1);
}

double float_above(random_source *random, double low) {
    return (float)(low * (1 + integer_between(random, 0, 0x1p23 - 1) * 0x1p-23));
}

double wild_integer(random_source *random) {
    static const double edges[] = {INT32_MIN, INT32_MIN + 1, -0x1p30,       -1,       0,
                                   1,         0x1p30,        INT32_MAX - 1, INT32_MAX};
    const double size = ldexp(1, 1 + (int)random_below(random, 31));
    return one_in(random, 3) ? ONE_OF(random, edges) : integer_between(random, -size, size - 1);
}

double wild_scale(random_source *random) {
    static const double edges[] = {FLT_TRUE_MIN, 0x1.8p-130, FLT_MIN, 0x1p-70, 1, 0x1p70, FLT_MAX};
    return one_in(random, 4) ? ONE_OF(random, edges)
                             : float_above(random, ldexp(1, (int)integer_between(random, -24, 4)));
}

double bad_scale(random_source *random) {
    static const double scales[] = {0, -0.0, -0.01, -3, INFINITY, -INFINITY, NAN};
    return ONE_OF(random, scales);
}

arrangement aligned_layout(random_source *random, sinter_dtype dtype, int rank,
                           const int64_t *shape, int inner, bool is_source) {
    arrangement where = row_major(rank, shape);
    if (rank == 0)
        return where;
    const int64_t unit = 16 / (int64_t)sinter_dtype_size(dtype);
    int64_t stride = (shape[inner] + unit - 1) / unit * unit;
    where.view.strides[inner] = 1;
    for (int axis = rank - 1; axis >= 0; --axis) {
        if (axis == inner)
            continue;
        stride += stride == 0 || one_in(random, 3) ? unit : 0;
        where.view.strides[axis] = is_source && axis < rank - 2 && one_in(random, 5) ? 0 : stride;
        stride *= shape[axis];
    }
    return where;
}

arrangement any_layout(random_source *random, sinter_dtype dtype, int rank, const int64_t *shape,
                       int inner, bool is_source) {
    const int64_t kind = random_below(random, 12);
    if (kind >= 8 || rank == 0)
        return random_layout(random, rank, shape, is_source);
    arrangement where = kind >= 5 ? row_major(rank, shape)
                                  : aligned_layout(random, dtype, rank, shape, inner, is_source);
    int64_t *stride = &where.view.strides[random_below(random, rank)];
    if (kind == 0 || kind == 5)
        where.shift = 1 + (int)random_below(random, 15);
    if (kind == 1)
        *stride = -*stride;
    if (kind == 2 && is_source)
        *stride = one_in(random, 2) ? 0 : *stride + 8;
    return where;
}

placed any_output(sinter_context *ctx, random_source *random, sinter_dtype dtype, int rank,
                  const int64_t *shape) {
    return place_raw(ctx, dtype, any_layout(random, dtype, rank, shape, rank - 1, false), NULL);
}
