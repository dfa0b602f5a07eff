#include "host/quantized/stage_call.h"

#include "device/quantized/formulas/stages.h"
#include "host/core/overlap.h"
#include "host/core/sized.h"

#include <inttypes.h>
#include <string.h>

static const char *const stage_names[STAGES] = {
    "NONE",  "INTEGER",   "INTEGER_ROUNDED", "DOUBLE_ROUNDING", "SINGLE_ROUNDING",
    "FLOAT", "DEQUANTIZE"};

static sinter_status check_input(const stage_call *call, const char *name,
                                 const sinter_tensor *tensor, unsigned types, view *checked) {
    TRY(typed_view_check(call->ctx, name, tensor, types, 0, checked));
    return view_check_apart(checked, &call->c);
}

static sinter_status take_columns(stage_call *call, int index, const char *name,
                                  const sinter_tensor *tensor, unsigned types) {
    view given;
    if (!tensor)
        return SINTER_OK;
    TRY(check_input(call, name, tensor, types, &given));
    if (tensor->rank > 1 || (tensor->rank == 1 && given.count != call->plan->columns))
        return REFUSE_SHAPE(&given, &call->c, "[N]");
    call->plan->of[index] = operand_of(&given, tensor->rank - 1);
    return SINTER_OK;
}

/* broadcast_to_rows for a convolution's values that have one axis for the grid's H and W. They
   may not repeat along it, because [B, 1, 1] would then mean batches or H, by the extents. */
static bool broadcast_to_planes(const sinter_tensor *x, const row_grid *grid,
                                sinter_tensor *repeated) {
    const int h = grid->rank - 2, w = grid->rank - 1;
    if (h < 0 || x->rank == 0)
        return false;
    int64_t rows[SINTER_MAX_RANK];
    memcpy(rows, grid->shape, sizeof rows);
    rows[h] *= rows[w];
    const int64_t *last = x->shape + x->rank - 1;
    const bool spans_plane = *last == rows[h] || (*last == 1 && x->rank > 1 && last[-1] == rows[h]);
    if (!spans_plane || !broadcast_to_rows(x, h + 1, rows, repeated))
        return false;
    repeated->rank = grid->rank;
    memcpy(repeated->shape, grid->shape, sizeof repeated->shape);
    repeated->strides[w] = repeated->strides[h];
    /* Nothing has checked a stride that leads to no element. */
    if (grid->shape[h] > 1 && extents_product(x->shape, x->rank) > 0)
        repeated->strides[h] *= grid->shape[w];
    return true;
}

static sinter_status take_rows(stage_call *call, int index, const char *name,
                               const sinter_tensor *tensor, unsigned types) {
    view given;
    if (!tensor)
        return SINTER_OK;
    TRY(check_input(call, name, tensor, types, &given));
    row_grid *grid = &call->grid;
    sinter_tensor repeated;
    if (!broadcast_to_rows(tensor, grid->rank, grid->shape, &repeated) &&
        !(call->has_planes && broadcast_to_planes(tensor, grid, &repeated)))
        return REFUSE_SHAPE(&given, &call->c,
                            call->has_planes ? ROW_SHAPES ", where a convolution's M is H W"
                                             : ROW_SHAPES);
    given.tensor = &repeated;
    grid_follow(grid, index, &given, grid->rank);
    call->plan->of[index] = operand_of(&given, -1);
    return SINTER_OK;
}

sinter_status stage_take_row_sums(stage_call *call, const sinter_tensor *row_sums) {
    return take_rows(call, STAGE_ROW_SUMS, "row_sums", row_sums, TYPES_I32);
}

sinter_status stage_take_col_sums(stage_call *call, const sinter_tensor *col_sums) {
    view given;
    if (!col_sums)
        return SINTER_OK;
    TRY(check_input(call, "col_sums", col_sums, TYPES_I32, &given));
    row_grid *grid = &call->grid;
    const int batch_axes = col_sums->rank - 1, row_axes = grid->rank - batch_axes;
    if (batch_axes < 0 || col_sums->shape[batch_axes] != call->plan->columns ||
        (batch_axes > 0 && (row_axes < 1 || row_axes > 1 + call->has_planes ||
                            !extents_equal(col_sums->shape, grid->shape, batch_axes))))
        return REFUSE_SHAPE(&given, &call->c, "[N] or [batch..., N]");
    grid_follow(grid, STAGE_COL_SUMS, &given, batch_axes);
    call->plan->of[STAGE_COL_SUMS] = operand_of(&given, batch_axes);
    call->plan->batches = extents_product(grid->shape, batch_axes);
    call->plan->rows = extents_product(grid->shape + batch_axes, row_axes);
    return SINTER_OK;
}

sinter_status stage_take_zero_points(stage_call *call, int64_t k) {
    const sinter_qgemm_options *options = &call->options;
    if (k < 0)
        return REFUSE("k is %" PRId64 ", but cannot be negative", k);
    call->plan->depth = (uint32_t)k;
    call->plan->a_offset = options->a_zero_points ? 0 : -(uint32_t)options->a_zero_point;
    call->plan->b_offset = options->b_zero_points ? 0 : -(uint32_t)options->b_zero_point;
    call->plan->varies_by_row = options->a_zero_points || stage_needs_row_sums(call);
    TRY(take_rows(call, STAGE_A_ZERO_POINTS, "a_zero_points", options->a_zero_points,
                  TYPES_BYTES | TYPES_I32));
    return take_columns(call, STAGE_B_ZERO_POINTS, "b_zero_points", options->b_zero_points,
                        TYPES_BYTES | TYPES_I32);
}

static sinter_status take_multipliers(stage_call *call) {
    const sinter_qgemm_options *options = &call->options;
    const int least = options->stage <= SINTER_STAGE_INTEGER_ROUNDED ? 0 : LEAST_SHIFT;
    if (!options->shifts && (options->shift < least || options->shift > MOST_SHIFT))
        return REFUSE("shift is %" PRId32 ", but the stage %s takes %d to %d", options->shift,
                      stage_names[options->stage], least, MOST_SHIFT);
    call->plan->factor = (uint32_t)options->multiplier;
    call->plan->second = (uint32_t)options->shift;
    TRY(take_columns(call, STAGE_FACTORS, "multipliers", options->multipliers, TYPES_I32));
    return take_columns(call, STAGE_SECONDS, "shifts", options->shifts, TYPES_I32);
}

static sinter_status take_scales(stage_call *call) {
    const sinter_qgemm_options *options = &call->options;
    TRY(options->scales ? SINTER_OK : scale_check("scale", options->scale));
    TRY(options->a_scales ? SINTER_OK : scale_check("a_scale", options->a_scale));
    call->plan->factor = word_of_float(options->scale);
    call->plan->a_scale = word_of_float(options->a_scale);
    call->plan->second = word_of_float(-0.0F); /* the bias that changes nothing, not even -0 */
    TRY(take_columns(call, STAGE_FACTORS, "scales", options->scales, TYPES_F32));
    return take_rows(call, STAGE_A_SCALES, "a_scales", options->a_scales, TYPES_F32);
}

static sinter_status take_bias(stage_call *call) {
    const sinter_tensor *bias = call->options.bias;
    const bool may_be_real = call->options.stage == SINTER_STAGE_DEQUANTIZE;
    return take_columns(call, bias && bias->dtype != SINTER_I32 ? STAGE_SECONDS : STAGE_BIAS,
                        "bias", bias, TYPES_I32 | (may_be_real ? TYPES_REAL : 0));
}

static sinter_status make_rule(const sinter_qgemm_options *options, const view *c,
                               stage_rule *rule) {
    const sinter_stage stage = options->stage;
    const sinter_dtype dtype = c->tensor->dtype;
    if (!(options->min <= options->max))
        return REFUSE("min is %g and max is %g, so no value lies between them", options->min,
                      options->max);
    *rule = (stage_rule){(int)stage,
                         (int)dtype,
                         options->c_zero_point,
                         0,
                         0,
                         (float)options->min,
                         (float)options->max,
                         stage == SINTER_STAGE_NONE && options->min == -HUGE_VAL &&
                             options->max == HUGE_VAL};
    if (stage == SINTER_STAGE_DEQUANTIZE)
        return SINTER_OK;
    const double lowest = fmax(ceil(options->min), lowest_of(dtype));
    const double highest = fmin(floor(options->max), highest_of(dtype));
    if (lowest > highest)
        return REFUSE("min is %g and max is %g, so no %s lies between them", options->min,
                      options->max, sinter_dtype_name(dtype));
    rule->lowest = (int32_t)lowest;
    rule->highest = (int32_t)highest;
    rule->min = (float)(lowest - rule->zero_point);
    return stage >= SINTER_STAGE_DOUBLE_ROUNDING
               ? zero_point_check("c_zero_point", options->c_zero_point, c)
               : SINTER_OK;
}

static sinter_status check_output(stage_call *call, const char *name, const sinter_tensor *c) {
    const sinter_stage stage = call->options.stage;
    if ((unsigned)stage >= STAGES)
        return REFUSE("stage is %d, which is no sinter_stage", (int)stage);
    TRY(typed_view_check(call->ctx, name, c, ~0U, 1, &call->c));
    const bool is_none = stage == SINTER_STAGE_NONE, is_real = stage == SINTER_STAGE_DEQUANTIZE;
    if (!((is_none ? TYPES_I32 : is_real ? TYPES_REAL : TYPES_NARROW) >> c->dtype & 1))
        return REFUSE("%s is %s, but the stage %s writes %s", name, sinter_dtype_name(c->dtype),
                      stage_names[stage],
                      is_none   ? "I32"
                      : is_real ? "F32, F16 or BF16"
                                : "U8, I8 or I16");
    return view_check_writable(&call->c);
}

sinter_status stage_begin(stage_call *call, const sinter_context *ctx,
                          const sinter_qgemm_options *options, const char *c_name,
                          const sinter_tensor *c, bool has_planes, stage_plan *plan) {
    *call = (stage_call){.ctx = ctx, .has_planes = has_planes, .plan = plan};
    TRY(sized_read_options(options, &qgemm_options_layout, &call->options));
    options = &call->options;
    TRY(check_output(call, c_name, c));
    const int row_axes = c->rank - 1;
    call->grid = grid_of(c->shape, row_axes);
    grid_follow(&call->grid, STAGE_C, &call->c, row_axes);
    *plan = (stage_plan){.batches = 1,
                         .rows = extents_product(c->shape, row_axes),
                         .columns = c->shape[row_axes],
                         .of[STAGE_C] = operand_of(&call->c, row_axes)};
    TRY(make_rule(options, &call->c, &plan->rule));
    plan->bias_room = plan->rule.wraps ? UINT32_MAX : 0;
    TRY(take_bias(call));
    return options->stage == SINTER_STAGE_NONE   ? SINTER_OK
           : options->stage < SINTER_STAGE_FLOAT ? take_multipliers(call)
                                                 : take_scales(call);
}

void stage_take_acc(stage_call *call, const view *acc) {
    grid_follow(&call->grid, STAGE_ACC, acc, call->grid.rank);
    call->plan->of[STAGE_ACC] = operand_of(acc, call->grid.rank);
}

void stage_end(stage_call *call) {
    stage_plan *plan = call->plan;
    const operand *c = &plan->of[STAGE_C];
    plan->layout = grid_merge(&call->grid);
    uint64_t addresses = (uintptr_t)c->data;
    for (int axis = 0; axis < plan->layout.rank; ++axis)
        addresses |= (uint64_t)plan->layout.axes[axis].strides[STAGE_C];
    plan->c_takes_quads = c->step == c->width && addresses % (4 * (uint64_t)c->width) == 0;
    plan->c_takes_chunks = plan->c_takes_quads &&
                           (addresses | (uint64_t)(plan->columns * c->width)) % C_CHUNK_BYTES == 0;
}
