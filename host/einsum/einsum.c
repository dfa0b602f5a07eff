/* sinter_einsum, which runs a cached plan. */
#include "host/einsum/plan.h"

static sinter_status make(sinter_context *ctx, const plan_request *request, void **plan) {
    sinter_einsum_plan *made;
    TRY(einsum_plan_make(ctx, NULL, request, &made));
    *plan = made;
    return SINTER_OK;
}

static void discard(void *plan) {
    einsum_plan_free(plan);
}

static sinter_status einsum(sinter_context *ctx, const char *spec, sinter_scalar alpha, int count,
                            const sinter_tensor *const *inputs, sinter_scalar beta,
                            const sinter_tensor *output) {
    static const plan_maker maker = {make, discard};
    einsum_call call;
    const void *plan;
    if (!spec)
        return REFUSE("spec is NULL");
    TRY(einsum_call_check(ctx, alpha, count, inputs, beta, output, &call));
    TRY(plan_cache_find(ctx, &maker, &(plan_request){spec, count, call.views}, &plan));
    return einsum_run(ctx, plan, &call);
}

sinter_status sinter_einsum(sinter_context *ctx, const char *spec, sinter_scalar alpha, int count,
                            const sinter_tensor *const *inputs, sinter_scalar beta,
                            sinter_tensor *output) {
    RETURN_CALL(ctx, einsum(ctx, spec, alpha, count, inputs, beta, output));
}
