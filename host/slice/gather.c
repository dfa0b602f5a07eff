/* Validates and plans a gather. */
#include "host/core/overlap.h"
#include "host/core/shapes.h"
#include "host/graph/submit.h"

#include <sinter/slice.h>

typedef struct gather_call {
    int axis;
    view x, indices, y;
} gather_call;

/* The axis of x or of the indices that axis `a` of y runs along. */
typedef struct origin {
    const view *of;
    int axis;
} origin;

static origin origin_of(const gather_call *call, int a) {
    const int index_rank = call->indices.tensor->rank;
    if (a < call->axis)
        return (origin){&call->x, a};
    return a < call->axis + index_rank ? (origin){&call->indices, a - call->axis}
                                       : (origin){&call->x, a - index_rank + 1};
}

/* For an extent above 1, since nothing has checked the other strides. */
static gather_axis axis_of(const gather_call *call, int a) {
    const origin source = origin_of(call, a);
    const int64_t stride = source.of->tensor->strides[source.axis] * source.of->element_bytes;
    return (gather_axis){.extent.value = call->y.tensor->shape[a],
                         .from = source.of == &call->x ? stride : 0,
                         .to = call->y.tensor->strides[a] * call->y.element_bytes,
                         .index = source.of == &call->x ? 0 : stride};
}

static sinter_status check_shape(const gather_call *call) {
    const sinter_tensor *x = call->x.tensor, *indices = call->indices.tensor, *y = call->y.tensor;
    const int rank = x->rank - 1 + indices->rank;
    if (rank > SINTER_MAX_RANK)
        return REFUSE("x is %s and indices is %s, so y would have rank %d, but a rank is 0 to %d",
                      shape_text_of(x).text, shape_text_of(indices).text, rank, SINTER_MAX_RANK);
    sinter_tensor wanted = {.rank = rank};
    for (int a = 0; a < rank; ++a) {
        const origin source = origin_of(call, a);
        wanted.shape[a] = source.of->tensor->shape[source.axis];
    }
    if (y->rank != rank || !extents_equal(y->shape, wanted.shape, rank))
        return REFUSE("y is %s, x is %s and indices is %s, so for axis %d, y must be %s",
                      shape_text_of(y).text, shape_text_of(x).text, shape_text_of(indices).text,
                      call->axis, shape_text_of(&wanted).text);
    if (x->shape[call->axis] == 0 && call->y.count > 0)
        return REFUSE("x has extent 0 on axis %d, so no index is in range", call->axis);
    return SINTER_OK;
}

static sinter_status check_call(const sinter_context *ctx, int axis, const sinter_tensor *x,
                                const sinter_tensor *indices, const sinter_tensor *y,
                                gather_call *call) {
    TRY(view_check(ctx, "x", x, &call->x));
    TRY(view_check(ctx, "indices", indices, &call->indices));
    TRY(view_check(ctx, "y", y, &call->y));
    if (axis < -x->rank || axis >= x->rank)
        return REFUSE("axis is %d, but x has rank %d", axis, x->rank);
    call->axis = axis < 0 ? axis + x->rank : axis;
    TRY(type_check("indices", indices->dtype, 1U << SINTER_I32 | 1U << SINTER_I64));
    if (y->dtype != x->dtype)
        return REFUSE("x is %s but y is %s", sinter_dtype_name(x->dtype),
                      sinter_dtype_name(y->dtype));
    TRY(check_shape(call));
    TRY(view_check_output(&call->x, &call->y));
    return view_check_apart(&call->indices, &call->y);
}

static bool continues(const gather_axis *inner, const gather_axis *outer) {
    const uint64_t extent = (uint64_t)inner->extent.value; /* the products may pass 2^63 */
    return (uint64_t)outer->from == (uint64_t)inner->from * extent &&
           (uint64_t)outer->to == (uint64_t)inner->to * extent &&
           (uint64_t)outer->index == (uint64_t)inner->index * extent;
}

/* The first axis is that of an element's bytes, and of whatever continues them. */
static void merge_axes(const gather_call *call, gather_plan *plan) {
    plan->axes[0] = (gather_axis){.extent.value = call->y.element_bytes, .from = 1, .to = 1};
    plan->rank = 1;
    for (int a = call->y.tensor->rank - 1; a >= 0; --a) {
        if (call->y.tensor->shape[a] == 1)
            continue;
        const gather_axis axis = axis_of(call, a);
        gather_axis *last = &plan->axes[plan->rank - 1];
        if (continues(last, &axis))
            last->extent.value *= axis.extent.value;
        else
            plan->axes[plan->rank++] = axis;
    }
}

/* Turns the first axis's bytes into the widest units that every address allows. */
static void widen(gather_plan *plan) {
    gather_axis *inner = plan->axes;
    uint64_t bits = (uintptr_t)plan->from | (uintptr_t)plan->to |
                    (uint64_t)(COPY_CHUNK | inner->extent.value | plan->index_step);
    for (int a = 1; a < plan->rank; ++a)
        bits |= (uint64_t)(plan->axes[a].from | plan->axes[a].to);
    plan->unit_bytes = 1 << __builtin_ctzll(bits);
    inner->extent.value /= plan->unit_bytes;
    inner->from = inner->to = plan->unit_bytes;
    const int dropped = inner->extent.value == 1 && plan->rank > 1;
    plan->rank -= dropped;
    plan->units = 1;
    for (int a = 0; a < plan->rank; ++a) {
        plan->axes[a] = plan->axes[a + dropped];
        plan->axes[a].extent = count_of(plan->axes[a].extent.value);
        plan->units *= plan->axes[a].extent.value;
    }
}

static sinter_status gather(sinter_context *ctx, int axis, const sinter_tensor *x,
                            const sinter_tensor *indices, const sinter_tensor *y) {
    gather_call call;
    TRY(check_call(ctx, axis, x, indices, y, &call));
    if (call.y.count == 0)
        return SINTER_OK;
    const int64_t extent = x->shape[call.axis];
    gather_plan plan = {.from = x->data,
                        .indices = indices->data,
                        .to = y->data,
                        .wide = indices->dtype == SINTER_I64,
                        .extent = extent,
                        .index_step = extent > 1 ? x->strides[call.axis] * call.x.element_bytes : 0,
                        .fault = ctx->faults ? &ctx->faults->index : NULL};
    merge_axes(&call, &plan);
    widen(&plan);
    return submit_gather(ctx, &plan);
}

sinter_status sinter_gather(sinter_context *ctx, int axis, const sinter_tensor *x,
                            const sinter_tensor *indices, sinter_tensor *y) {
    RETURN_CALL(ctx, gather(ctx, axis, x, indices, y));
}
