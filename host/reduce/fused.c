#include "host/reduce/fused.h"

#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/reduce/global.h"
#include "host/transfer/result.h"
#include "reductions/builtin/list.h"

#include <inttypes.h>

static sinter_status check_vectors(const sinter_context *ctx, const fused_call *call, view *views) {
    const sinter_signature *signature = &call->functor->signature;
    TRY(view_check(ctx, call->functor->vector_names[0], call->vectors[0], &views[0]));
    for (int v = 1; v < signature->vectors; ++v) {
        TRY(view_check(ctx, call->functor->vector_names[v], call->vectors[v], &views[v]));
        TRY(view_check_same_shape(&views[0], &views[v]));
    }
    for (int w = 0; w < signature->vectors; ++w) {
        if (!(signature->write_mask >> w & 1))
            continue;
        TRY(view_check_writable(&views[w]));
        for (int v = 0; v < signature->vectors; ++v) {
            /* Every loop and kernel loads an element of all vectors before it stores any. */
            const bool is_in_place =
                !(signature->write_mask >> v & 1) && views_coincide(&views[w], &views[v]);
            if (v != w && !is_in_place)
                TRY(view_check_apart(&views[v], &views[w]));
        }
    }
    return SINTER_OK;
}

static sinter_status check_scalars(const sinter_context *ctx, const fused_call *call,
                                   const view *views, reduce_plan *plan) {
    const sinter_signature *signature = &call->functor->signature;
    for (int s = 0; s < signature->scalars; ++s) {
        const char *name = call->functor->scalar_names[s];
        scalar_program *scalar = &plan->scalars[s];
        *scalar = scalar_open(call->scalars[s]);
        TRY(scalar_check_for(ctx, name, scalar, views));
        for (int v = 0; v < signature->vectors; ++v)
            if (signature->write_mask >> v & 1)
                TRY(scalar_check_apart(name, scalar, &views[v]));
    }
    return SINTER_OK;
}

sinter_status functor_type_of(const sinter_functor *functor, const char *name, sinter_dtype dtype,
                              int *type) {
    TRY(element_type_of(name, dtype, type));
    if (!functor->loops[*type][SINTER_SIMD_BASELINE])
        return REFUSE("%s is %s, which the functor's types clause leaves out", name,
                      sinter_dtype_name(dtype));
    return SINTER_OK;
}

sinter_status fused_plan(sinter_context *ctx, const fused_call *call, reduce_plan *plan) {
    const sinter_signature *signature = &call->functor->signature;
    view views[SINTER_MAX_VECTORS];
    TRY(check_vectors(ctx, call, views));
    TRY(functor_type_of(call->functor, views->name, views->tensor->dtype, &plan->type));
    if (call->site_length < 1)
        return REFUSE("site is %" PRId64 ", but must be at least 1", call->site_length);
    if (views->count % call->site_length != 0)
        return REFUSE("site is %" PRId64 ", which does not divide the %" PRId64 " elements of %s",
                      call->site_length, views->count, views->name);
    TRY(check_scalars(ctx, call, views, plan));
    reduce_args *args = &plan->args;
    args->io = (launch_io){.partials = ctx->partials};
    if (signature->results > 0)
        TRY(result_plan(ctx, call->result, signature->results, views, signature->vectors,
                        &args->io));

    args->io.skip = call->skip;
    /* Only the plan changes, so messages and other ranks still see the call that was made. */
    const bool overwrites =
        call->twin && scalar_is_host_zero(&plan->scalars[call->twin->coefficient]);
    plan->functor = overwrites ? call->twin->functor : call->functor;
    plan->element_bytes = views->element_bytes;
    plan->contiguous = layout_join(views, signature->vectors, &plan->layout);
    if (!plan->contiguous && !functor_takes_strides(plan->functor))
        return REFUSE("the functor %s takes only contiguous vectors", plan->functor->name);
    args->order = order_choose(views->count, views->element_bytes, call->site_length,
                               signature->accumulators > 0);
    args->control = call->control;
    args->aligned = true;
    for (int v = 0; v < signature->vectors; ++v) {
        args->vectors[v] = call->vectors[v]->data;
        args->aligned &= (uintptr_t)args->vectors[v] % ORDER_PACK_BYTES == 0;
    }
    return SINTER_OK;
}

sinter_status fused_run(sinter_context *ctx, const fused_call *call) {
    if (ctx->ranks && call->functor->signature.accumulators > 0)
        return global_fused(ctx, call, SINTER_OK);
    reduce_plan plan;
    TRY(fused_plan(ctx, call, &plan));
    return submit_reduce(ctx, &plan);
}
