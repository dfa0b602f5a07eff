/* Permuted, broadcast and reshaped views. */
#include "host/core/shapes.h"

#include <sinter/slice.h>

#include <inttypes.h>

static sinter_status check_ends(const sinter_tensor *x, const sinter_tensor *out, view *source) {
    TRY(view_measure("x", x, source));
    return out ? SINTER_OK : REFUSE("view is NULL");
}

/* For a rank that has been checked. */
static shape_text given_shape_text(int rank, const int64_t *shape) {
    sinter_tensor tensor = {.rank = rank};
    for (int axis = 0; axis < rank; ++axis)
        tensor.shape[axis] = shape[axis];
    return shape_text_of(&tensor);
}

static sinter_status permute(const sinter_tensor *x, const int *axes, sinter_tensor *out) {
    TRY(check_ends(x, out, &(view){0}));
    if (!axes && x->rank > 0)
        return REFUSE("axes is NULL");
    sinter_tensor result = *x;
    bool is_taken[SINTER_MAX_RANK] = {false};
    for (int i = 0; i < x->rank; ++i) {
        if (axes[i] < -x->rank || axes[i] >= x->rank)
            return REFUSE("axes[%d] is %d, but x has rank %d", i, axes[i], x->rank);
        const int axis = axes[i] < 0 ? axes[i] + x->rank : axes[i];
        if (is_taken[axis])
            return REFUSE("axes[%d] names axis %d a second time", i, axis);
        is_taken[axis] = true;
        result.shape[i] = x->shape[axis];
        result.strides[i] = x->strides[axis];
    }
    *out = result;
    return SINTER_OK;
}

sinter_status sinter_permute_view(const sinter_tensor *x, const int *axes, sinter_tensor *view) {
    RETURN_SCOPED(permute(x, axes, view));
}

static sinter_status broadcast(const sinter_tensor *x, int rank, const int64_t *shape,
                               sinter_tensor *out) {
    TRY(check_ends(x, out, &(view){0}));
    TRY(shape_check("shape", x->dtype, rank, shape, &(int64_t){0}));
    if (broadcast_to(x, rank, shape, out))
        return SINTER_OK;
    return REFUSE("x is %s, which does not broadcast to %s", shape_text_of(x).text,
                  given_shape_text(rank, shape).text);
}

sinter_status sinter_broadcast_view(const sinter_tensor *x, int rank, const int64_t *shape,
                                    sinter_tensor *view) {
    RETURN_SCOPED(broadcast(x, rank, shape, view));
}

/* Copies the shape, with its -1 worked out. */
static sinter_status take_shape(const view *x, const int64_t *shape, sinter_tensor *to) {
    int open_axis = -1;
    int64_t count;
    for (int axis = 0; shape && axis < to->rank && axis < SINTER_MAX_RANK; ++axis) {
        if (shape[axis] == -1 && open_axis >= 0)
            return REFUSE("shape has -1 on axes %d and %d, but only one can be worked out",
                          open_axis, axis);
        open_axis = shape[axis] == -1 ? axis : open_axis;
        to->shape[axis] = shape[axis] == -1 ? 1 : shape[axis];
    }
    TRY(shape_check("shape", to->dtype, to->rank, shape ? to->shape : NULL, &count));
    if (open_axis < 0 && count != x->count)
        return REFUSE("x is %s, with %" PRId64 " elements, but shape is %s, with %" PRId64,
                      shape_text_of(x->tensor).text, x->count, shape_text_of(to).text, count);
    if (open_axis >= 0 && (count == 0 || x->count % count != 0))
        return REFUSE("x is %s and shape is %s, so the -1 on axis %d has no single answer",
                      shape_text_of(x->tensor).text, given_shape_text(to->rank, shape).text,
                      open_axis);
    if (open_axis >= 0)
        to->shape[open_axis] = x->count / count;
    return SINTER_OK;
}

/* Each run of evenly spaced elements in x must be cut into whole new axes. */
static sinter_status reshape(const sinter_tensor *x, int rank, const int64_t *shape,
                             sinter_tensor *out) {
    view source;
    joint_layout runs;
    TRY(check_ends(x, out, &source));
    sinter_tensor result = {x->data, x->dtype, rank, {0}, {0}};
    TRY(take_shape(&source, shape, &result));
    (void)layout_join(&source, 1, &runs);
    int64_t run = 0, used = 1;
    for (int axis = rank - 1; axis >= 0; --axis) {
        result.strides[axis] = 1;
        if (result.shape[axis] <= 1 || source.count == 0)
            continue;
        if (used == runs.shape.extents[run]) {
            ++run;
            used = 1;
        }
        if (runs.shape.extents[run] / used % result.shape[axis] != 0)
            return REFUSE("the new axis %d, of extent %" PRId64 ", would not be evenly spaced in "
                          "x's memory: copy x to a dense tensor first",
                          axis, result.shape[axis]);
        result.strides[axis] = runs.strides[0][run] * used;
        used *= result.shape[axis];
    }
    *out = result;
    return SINTER_OK;
}

sinter_status sinter_reshape_view(const sinter_tensor *x, int rank, const int64_t *shape,
                                  sinter_tensor *view) {
    RETURN_SCOPED(reshape(x, rank, shape, view));
}
