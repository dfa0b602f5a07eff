/* The calls of sinter/quantize.h that are given their scales. */
#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/quantized/operands.h"

#include <sinter/quantize.h>

#include <inttypes.h>
#include <string.h>

/* A view without a tensor is one that the call does not have. */
typedef struct quantize_call {
    view views[QUANTIZE_OPERANDS];
    row_grid grid; /* of all axes */
    quantize_plan plan;
} quantize_call;

static sinter_status begin(const sinter_context *ctx, quantize_mode mode, const sinter_tensor *x,
                           const sinter_tensor *q, quantize_call *call) {
    *call = (quantize_call){.plan.mode = mode};
    view *reals = &call->views[QUANTIZE_REALS], *integers = &call->views[QUANTIZE_INTEGERS];
    TRY(typed_view_check(ctx, "x", x, TYPES_REAL, 0, reals));
    TRY(typed_view_check(ctx, "q", q, TYPES_NARROW | TYPES_I32, 0, integers));
    TRY(view_check_same_extents(reals, integers));
    call->plan.lowest = lowest_of(q->dtype);
    call->plan.highest = highest_of(q->dtype);
    call->grid = grid_of(x->shape, x->rank);
    grid_follow(&call->grid, QUANTIZE_REALS, reals, x->rank);
    grid_follow(&call->grid, QUANTIZE_INTEGERS, integers, x->rank);
    return SINTER_OK;
}

static sinter_status take_parameters(const sinter_context *ctx, const sinter_tensor *scales,
                                     const sinter_tensor *zero_points, quantize_call *call) {
    TRY(typed_view_check(ctx, "scales", scales, TYPES_F32, 0, &call->views[QUANTIZE_SCALES]));
    return zero_points
               ? typed_view_check(ctx, "zero_points", zero_points,
                                  TYPES_I32 | 1U << call->views[QUANTIZE_INTEGERS].tensor->dtype, 0,
                                  &call->views[QUANTIZE_ZERO_POINTS])
               : SINTER_OK;
}

static sinter_status check_written(const quantize_call *call, int written) {
    for (int o = 0; o < QUANTIZE_OPERANDS; ++o)
        if (o != written && call->views[o].tensor && call->views[written].tensor)
            TRY(view_check_output(&call->views[o], &call->views[written]));
    return SINTER_OK;
}

/* The operands' steps are set already. */
static sinter_status submit(sinter_context *ctx, quantize_call *call) {
    for (int o = 0; o < QUANTIZE_OPERANDS; ++o) {
        const int64_t step = call->plan.of[o].step;
        if (call->views[o].tensor)
            call->plan.of[o] = operand_of(&call->views[o], -1);
        call->plan.of[o].step = step;
    }
    return call->plan.rows > 0 ? submit_quantize(ctx, &call->plan) : SINTER_OK;
}

/* Puts the axes in the order that the output has in memory. */
static row_grid sorted_by(const row_grid *grid, int output) {
    row_grid sorted = {.rank = grid->rank};
    const int64_t *strides = grid->strides[output];
    for (int axis = 0; axis < grid->rank; ++axis) {
        int place = 0;
        for (int other = 0; other < grid->rank; ++other)
            place += imaxabs(strides[other]) > imaxabs(strides[axis]) ||
                     (imaxabs(strides[other]) == imaxabs(strides[axis]) && other < axis);
        sorted.shape[place] = grid->shape[axis];
        for (int o = 0; o < QUANTIZE_OPERANDS; ++o)
            sorted.strides[o][place] = grid->strides[o][axis];
    }
    return sorted;
}

/* Any axis can be the columns, so they are the innermost merged one. */
static sinter_status convert_elements(sinter_context *ctx, quantize_call *call) {
    quantize_plan *plan = &call->plan;
    const int output = plan->mode == TO_REALS ? QUANTIZE_REALS : QUANTIZE_INTEGERS;
    TRY(check_written(call, output));
    if (call->views[output].count == 0)
        return SINTER_OK;
    const row_grid sorted = sorted_by(&call->grid, output);
    const row_layout all = grid_merge(&sorted);
    plan->columns = all.axes[0].extent;
    plan->rows = call->views[output].count / plan->columns;
    for (int o = 0; o < QUANTIZE_OPERANDS; ++o)
        plan->of[o].step = all.axes[0].strides[o];
    plan->layout = (row_layout){all.rank > 1 ? all.rank - 1 : 1, {{.extent = 1}}};
    memcpy(plan->layout.axes, all.axes + 1, (size_t)(all.rank - 1) * sizeof *all.axes);
    return submit(ctx, call);
}

static sinter_status convert(sinter_context *ctx, quantize_mode mode, float scale,
                             int32_t zero_point, const sinter_tensor *x, const sinter_tensor *q) {
    quantize_call call;
    TRY(begin(ctx, mode, x, q, &call));
    TRY(scale_check("scale", scale));
    TRY(zero_point_check("zero_point", zero_point, &call.views[QUANTIZE_INTEGERS]));
    call.plan.scale = scale;
    call.plan.zero_point = zero_point;
    return convert_elements(ctx, &call);
}

sinter_status sinter_quantize(sinter_context *ctx, float scale, int32_t zero_point,
                              const sinter_tensor *x, sinter_tensor *q) {
    RETURN_CALL(ctx, convert(ctx, TO_INTEGERS, scale, zero_point, x, q));
}

sinter_status sinter_dequantize(sinter_context *ctx, float scale, int32_t zero_point,
                                const sinter_tensor *q, sinter_tensor *x) {
    RETURN_CALL(ctx, convert(ctx, TO_REALS, scale, zero_point, x, q));
}

static sinter_status convert_along(sinter_context *ctx, quantize_mode mode, int axis,
                                   const sinter_tensor *scales, const sinter_tensor *zero_points,
                                   const sinter_tensor *x, const sinter_tensor *q) {
    quantize_call call;
    TRY(begin(ctx, mode, x, q, &call));
    if (axis < -x->rank || axis >= x->rank)
        return REFUSE("axis is %d, but x has rank %d", axis, x->rank);
    axis += axis < 0 ? x->rank : 0;
    TRY(take_parameters(ctx, scales, zero_points, &call));
    for (int o = QUANTIZE_SCALES; o < QUANTIZE_OPERANDS && call.views[o].tensor; ++o) {
        const view *given = &call.views[o];
        if (given->tensor->rank != 1 || given->count != x->shape[axis])
            return REFUSE_SHAPE(given, call.views, "a vector with x's extent along the axis");
        call.grid.strides[o][axis] = byte_stride(given, 0);
    }
    return convert_elements(ctx, &call);
}

sinter_status sinter_quantize_axis(sinter_context *ctx, int axis, const sinter_tensor *scales,
                                   const sinter_tensor *zero_points, const sinter_tensor *x,
                                   sinter_tensor *q) {
    RETURN_CALL(ctx, convert_along(ctx, TO_INTEGERS, axis, scales, zero_points, x, q));
}

sinter_status sinter_dequantize_axis(sinter_context *ctx, int axis, const sinter_tensor *scales,
                                     const sinter_tensor *zero_points, const sinter_tensor *q,
                                     sinter_tensor *x) {
    RETURN_CALL(ctx, convert_along(ctx, TO_REALS, axis, scales, zero_points, x, q));
}
