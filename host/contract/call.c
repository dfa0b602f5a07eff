/* Checks a call's operands, alone and against a sinter_contraction. */
#include "host/contract/contraction.h"
#include "host/core/overlap.h"
#include "host/core/scalar.h"

sinter_status call_check_scalar(const sinter_context *ctx, const char *name,
                                const scalar_program *scalar, const view *c) {
    TRY(scalar_check_for(ctx, name, scalar, c));
    return scalar_check_apart(name, scalar, c);
}

sinter_status call_check(const sinter_context *ctx, sinter_scalar alpha, const sinter_tensor *a,
                         const sinter_tensor *b, sinter_scalar beta, const sinter_tensor *c,
                         contract_call *call) {
    view *views = call->views;
    TRY(view_check(ctx, "a", a, &views[TENSOR_A]));
    TRY(view_check(ctx, "b", b, &views[TENSOR_B]));
    TRY(view_check(ctx, "c", c, &views[TENSOR_C]));
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        TRY(view_check_apart(&views[t], &views[TENSOR_C]));
    call->workspace = NULL;
    call->alpha = scalar_open(alpha);
    call->beta = scalar_open(beta);
    TRY(call_check_scalar(ctx, "alpha", &call->alpha, &views[TENSOR_C]));
    return call_check_scalar(ctx, "beta", &call->beta, &views[TENSOR_C]);
}

bool same_layout(const sinter_tensor *first, const sinter_tensor *second) {
    const size_t bytes = (size_t)first->rank * sizeof *first->shape;
    return first->dtype == second->dtype && first->rank == second->rank &&
           !memcmp(first->shape, second->shape, bytes) &&
           !memcmp(first->strides, second->strides, bytes);
}

sinter_status call_check_layout(const view *given, const sinter_tensor *planned) {
    if (same_layout(given->tensor, planned))
        return SINTER_OK;
    TRY(view_check_same_extents(given, &(view){.tensor = planned, .name = "the plan's"}));
    return REFUSE("%s has another %s than the plan's", given->name,
                  given->tensor->dtype != planned->dtype ? "type" : "stride");
}

sinter_status call_check_contraction(const sinter_context *ctx,
                                     const sinter_contraction *contraction,
                                     const contract_call *call) {
    if (!contraction)
        return REFUSE("plan is NULL");
    if (contraction->child.ctx != ctx)
        return REFUSE("plan belongs to another context");
    for (int t = 0; t < TENSORS; ++t)
        TRY(call_check_layout(&call->views[t], &contraction->layouts[t]));
    return SINTER_OK;
}
