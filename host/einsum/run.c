/* Submits the steps of a plan. */
#include "host/core/scalar.h"
#include "host/einsum/plan.h"
#include "host/graph/workspace.h"
#include "host/transfer/transfer.h"

static sinter_status store_one(sinter_context *ctx, sinter_dtype dtype, void *place) {
    union {
        double in_double[2];
        float in_single[2];
        uint16_t bits;
    } one = {{0, 0}};
    if (dtype < SINTER_F32)
        one.bits = dtype == SINTER_F16 ? 0x3c00 : 0x3f80;
    else if (dtype == SINTER_F32 || dtype == SINTER_C64)
        one.in_single[0] = 1;
    else
        one.in_double[0] = 1;
    return store_words(ctx, &one, place, sizeof one);
}

/* Without a workspace the step reads no intermediate, so the output's address stands in. */
static void *data_at(tensor_place place, const sinter_einsum_plan *plan, const einsum_call *call,
                     char *workspace) {
    if (place.kind == AMONG_ARGUMENTS || !workspace)
        return call->views[place.kind == AMONG_ARGUMENTS ? place.at : call->count].tensor->data;
    return workspace + (place.kind == FROM_START ? place.at : plan->workspace_bytes - place.at);
}

static sinter_status submit_step(sinter_context *ctx, const sinter_einsum_plan *plan, int at,
                                 const einsum_call *call, char *workspace) {
    const einsum_step *step = &plan->steps[at];
    const bool is_last = at == plan->step_count - 1;
    const scalar_program zero = scalar_open(sinter_real(0)), one = scalar_open(sinter_real(1));
    contract_call pair = {.alpha = plan->has_no_terms ? zero
                                   : is_last          ? call->alpha
                                                      : one,
                          .beta = is_last ? call->beta : zero,
                          .workspace = workspace ? workspace + step->own_offset : NULL};
    sinter_tensor tensors[TENSORS];
    for (int t = 0; t < TENSORS; ++t) {
        tensors[t] = step->contraction.layouts[t];
        tensors[t].data = data_at(step->places[t], plan, call, workspace);
        TRY(view_measure("an intermediate", &tensors[t], &pair.views[t]));
    }
    return contraction_run(ctx, &step->contraction, &pair);
}

sinter_status einsum_run(sinter_context *ctx, const sinter_einsum_plan *plan,
                         const einsum_call *call) {
    /* Then the last step alone scales the output by beta, and reads neither factor. */
    if (plan->has_no_terms || scalar_is_host_zero(&call->alpha) || !ctx->backend->runs)
        return submit_step(ctx, plan, plan->step_count - 1, call, NULL);
    void *workspace = NULL;
    if (plan->workspace_bytes > 0)
        TRY(workspace_take(ctx, plan->workspace_bytes, &workspace));
    if (plan->count == 1)
        TRY(store_one(ctx, plan->layouts->dtype, workspace));
    for (int at = 0; at < plan->step_count; ++at)
        TRY(submit_step(ctx, plan, at, call, workspace));
    return SINTER_OK;
}

static sinter_status run(sinter_context *ctx, const sinter_einsum_plan *plan, sinter_scalar alpha,
                         const sinter_tensor *const *inputs, sinter_scalar beta,
                         const sinter_tensor *output) {
    einsum_call call;
    if (!plan)
        return REFUSE("plan is NULL");
    if (plan->child.ctx != ctx)
        return REFUSE("plan belongs to another context");
    TRY(einsum_call_check(ctx, alpha, plan->count, inputs, beta, output, &call));
    for (int t = 0; t <= plan->count; ++t)
        TRY(call_check_layout(&call.views[t], &plan->layouts[t]));
    return einsum_run(ctx, plan, &call);
}

sinter_status sinter_einsum_run(sinter_context *ctx, const sinter_einsum_plan *plan,
                                sinter_scalar alpha, const sinter_tensor *const *inputs,
                                sinter_scalar beta, sinter_tensor *output) {
    RETURN_CALL(ctx, run(ctx, plan, alpha, inputs, beta, output));
}
