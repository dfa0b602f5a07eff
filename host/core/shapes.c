#include "host/core/shapes.h"

#include <inttypes.h>
#include <string.h>

shape_text shape_text_of(const sinter_tensor *tensor) {
    shape_text shape = {"["};
    size_t used = 1;
    for (int axis = 0; axis < tensor->rank; ++axis)
        used += (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%s%" PRId64,
                                 axis ? ", " : "", tensor->shape[axis]);
    shape.text[used] = ']';
    return shape;
}

void record_wrong_shape(const view *given, const view *other, const char *wanted) {
    error_record("%s is %s and %s is %s, but %s must be %s", given->name,
                 shape_text_of(given->tensor).text, other->name, shape_text_of(other->tensor).text,
                 given->name, wanted);
}

bool extents_equal(const int64_t *first, const int64_t *second, int count) {
    return memcmp(first, second, (size_t)count * sizeof *first) == 0;
}

int64_t extents_product(const int64_t *extents, int count) {
    int64_t product = 1;
    for (int axis = 0; axis < count; ++axis)
        product *= extents[axis];
    return product;
}

bool broadcast_to(const sinter_tensor *x, int rank, const int64_t *shape, sinter_tensor *repeated) {
    if (x->rank > rank)
        return false;
    sinter_tensor made = {.data = x->data, .dtype = x->dtype, .rank = rank};
    for (int axis = 0, own = x->rank - rank; axis < rank; ++axis, ++own) {
        const bool is_whole = own >= 0 && x->shape[own] == shape[axis];
        if (own >= 0 && !is_whole && x->shape[own] != 1)
            return false;
        made.shape[axis] = shape[axis];
        made.strides[axis] = is_whole ? x->strides[own] : 0;
    }
    *repeated = made;
    return true;
}

bool broadcast_to_rows(const sinter_tensor *x, int rank, const int64_t *rows,
                       sinter_tensor *repeated) {
    if (x->rank > 0 && x->shape[x->rank - 1] == 1) {
        sinter_tensor column = *x;
        --column.rank;
        if (broadcast_to(&column, rank, rows, repeated))
            return true;
    }
    return x->rank <= rank && extents_equal(x->shape, rows + rank - x->rank, x->rank) &&
           broadcast_to(x, rank, rows, repeated);
}
