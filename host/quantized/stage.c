/* The calls on a raw product that is in memory, and the multiplier for a real scale. */
#include "device/quantized/formulas/stages.h"
#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/quantized/lines.h"
#include "host/quantized/stage_call.h"

#include <inttypes.h>

static sinter_status run_on(sinter_context *ctx, stage_call *call, const sinter_tensor *acc) {
    view sums;
    TRY(typed_view_check(ctx, "acc", acc, TYPES_I32, 0, &sums));
    TRY(view_check_same_extents(&sums, &call->c));
    if (sums.element_bytes != call->c.element_bytes || !views_coincide(&sums, &call->c))
        TRY(view_check_apart(&sums, &call->c));
    if (sums.count == 0)
        return SINTER_OK;
    stage_take_acc(call, &sums);
    stage_end(call);
    return submit_stage(ctx, call->plan);
}

static sinter_status output_stage(sinter_context *ctx, const sinter_qgemm_options *options,
                                  const sinter_tensor *acc, const sinter_tensor *c) {
    stage_call call;
    stage_plan plan;
    TRY(stage_begin(&call, ctx, options, "c", c, true, &plan));
    return run_on(ctx, &call, acc);
}

sinter_status sinter_output_stage(sinter_context *ctx, const sinter_qgemm_options *options,
                                  const sinter_tensor *acc, sinter_tensor *c) {
    RETURN_CALL(ctx, output_stage(ctx, options, acc, c));
}

static sinter_status refuse_missing(const char *sums, const char *input, int32_t zero_point,
                                    const sinter_tensor *zero_points) {
    return zero_points
               ? REFUSE("%s is NULL, but %s_zero_points is given", sums, input)
               : REFUSE("%s is NULL, but %s_zero_point is %" PRId32, sums, input, zero_point);
}

static sinter_status offset_stage(sinter_context *ctx, const sinter_qgemm_options *options,
                                  int64_t k, const sinter_tensor *col_sums,
                                  const sinter_tensor *row_sums, const sinter_tensor *acc,
                                  const char *c_name, const sinter_tensor *c) {
    stage_call call;
    stage_plan plan;
    TRY(stage_begin(&call, ctx, options, c_name, c, true, &plan));
    options = &call.options;
    TRY(stage_take_zero_points(&call, k));
    if (!col_sums && stage_needs_col_sums(&call))
        return refuse_missing("col_sums", "a", options->a_zero_point, options->a_zero_points);
    if (!row_sums && stage_needs_row_sums(&call))
        return refuse_missing("row_sums", "b", options->b_zero_point, options->b_zero_points);
    TRY(stage_take_col_sums(&call, col_sums));
    TRY(stage_take_row_sums(&call, row_sums));
    /* Only both sums, and only if they have not wrapped themselves, tell what acc has lost. */
    if (!plan.rule.wraps && col_sums && row_sums && k > SAFE_DEPTH && k <= INT32_MAX / 255)
        plan.wide = WIDE_RAW_PRODUCT;
    return run_on(ctx, &call, acc);
}

sinter_status sinter_offset_output_stage(sinter_context *ctx, const sinter_qgemm_options *options,
                                         int64_t k, const sinter_tensor *col_sums,
                                         const sinter_tensor *row_sums, const sinter_tensor *acc,
                                         sinter_tensor *c) {
    RETURN_CALL(ctx, offset_stage(ctx, options, k, col_sums, row_sums, acc, "c", c));
}

static sinter_status offset_contribution(sinter_context *ctx, int64_t k, int32_t a_offset,
                                         int32_t b_offset, const sinter_tensor *col_sums,
                                         const sinter_tensor *row_sums, const sinter_tensor *bias,
                                         const sinter_tensor *acc) {
    view sums;
    TRY(typed_view_check(ctx, "acc", acc, TYPES_I32, 1, &sums));
    if (!col_sums && a_offset != 0)
        return REFUSE("col_sums is NULL, but a_offset is %" PRId32, a_offset);
    if (!row_sums && b_offset != 0)
        return REFUSE("row_sums is NULL, but b_offset is %" PRId32, b_offset);
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.a_zero_point = (int32_t)(0 - (uint32_t)a_offset);
    options.b_zero_point = (int32_t)(0 - (uint32_t)b_offset);
    options.bias = bias;
    return offset_stage(ctx, &options, k, col_sums, row_sums, acc, "acc", acc);
}

sinter_status sinter_offset_contribution(sinter_context *ctx, int64_t k, int32_t a_offset,
                                         int32_t b_offset, const sinter_tensor *col_sums,
                                         const sinter_tensor *row_sums, const sinter_tensor *bias,
                                         sinter_tensor *acc) {
    RETURN_CALL(ctx,
                offset_contribution(ctx, k, a_offset, b_offset, col_sums, row_sums, bias, acc));
}

static sinter_status multiplier_from_scale(double scale, int32_t *multiplier, int32_t *shift) {
    if (!multiplier || !shift)
        return REFUSE("%s is NULL", multiplier ? "shift" : "multiplier");
    if (!(scale > 0 && scale < 0x1p30))
        return REFUSE("scale is %g, but must be positive and below 2^30", scale);
    int exponent;
    double rounded = round(ldexp(frexp(scale, &exponent), 31));
    if (rounded > INT32_MAX && exponent < -LEAST_SHIFT) {
        rounded /= 2;
        ++exponent;
    }
    const bool vanishes = scale < 0x1p-32;
    *multiplier = vanishes ? 0 : (int32_t)fmin(rounded, INT32_MAX);
    *shift = vanishes ? 0 : -exponent;
    return SINTER_OK;
}

sinter_status sinter_multiplier_from_scale(double scale, int32_t *multiplier, int32_t *shift) {
    RETURN_SCOPED(multiplier_from_scale(scale, multiplier, shift));
}
