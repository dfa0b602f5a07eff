/* Runs a plan: as a copy if it can be one, and else by its steps. */
#include "host/core/scalar.h"
#include "host/einsum/plan.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"
#include "host/slice/copy.h"

static bool is_host_one(const scalar_program *scalar) {
    const sinter_c128 value = scalar->operands[0].value;
    return scalar_is_constant(scalar) && value.re == 1 && value.im == 0;
}

static sinter_status submit_lone_copy(sinter_context *ctx, const sinter_einsum_plan *plan,
                                      const einsum_call *call) {
    sinter_tensor from = plan->copy_source, to = plan->steps->contraction.layouts[TENSOR_C];
    from.data = call->views[0].tensor->data;
    to.data = call->views[1].tensor->data;
    return copy_apart(ctx, &from, &to);
}

sinter_status einsum_run(sinter_context *ctx, const sinter_einsum_plan *plan,
                         const einsum_call *call) {
    if (call->views[call->count].count == 0)
        return SINTER_OK;
    if (!ctx->backend->runs) /* the data may be NULL */
        return submit_contract(ctx, &(contract_plan){0});
    if (plan->may_copy && is_host_one(&call->alpha) && scalar_is_host_zero(&call->beta))
        return submit_lone_copy(ctx, plan, call);
    void *workspace = NULL;
    if (plan->workspace_bytes > 0)
        TRY(workspace_take(ctx, plan->workspace_bytes, &workspace));
    return einsum_submit_or_replay(ctx, plan, call, workspace);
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
