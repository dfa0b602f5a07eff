#include "host/reduce/fused.h"

#include "host/graph/submit.h"
#include "host/reduce/global.h"
#include "host/reduce/operands.h"
#include "host/reduce/rows.h"
#include "host/transfer/result.h"
#include "reductions/builtin/list.h"

#include <inttypes.h>

/* Whether its elements lie in row-major order, side by side. */
static bool is_contiguous(const joint_layout *layout, int v) {
    int64_t dense = 1;
    for (int axis = 0; axis < layout->shape.rank; dense *= layout->shape.extents[axis++])
        if (layout->strides[v][axis] != dense)
            return false;
    return true;
}

/* Whether no pack leaves a row, and each starts a whole number of packs from the first. */
static bool has_whole_packs(const joint_layout *layout, int v, int pack) {
    bool whole = layout->strides[v][0] == 1 && layout->shape.extents[0] % pack == 0;
    for (int axis = 1; axis < layout->shape.rank; ++axis)
        whole &= layout->strides[v][axis] % pack == 0;
    return whole;
}

static void plan_vectors(const view *views, int count, reduce_plan *plan) {
    reduce_args *args = &plan->args;
    const int pack = ORDER_PACK_BYTES / plan->element_bytes;
    plan->contiguous = layout_join(views, count, &plan->layout);
    plan->contiguous_mask = args->whole_mask = 0;
    for (int v = 0; v < count; ++v) {
        const bool contiguous = plan->contiguous || is_contiguous(&plan->layout, v);
        args->vectors[v] = views[v].tensor->data;
        plan->contiguous_mask |= (unsigned)contiguous << v;
        if (((uintptr_t)args->vectors[v] & (uintptr_t)(pack * views[v].element_bytes - 1)) == 0 &&
            (contiguous || has_whole_packs(&plan->layout, v, pack)))
            args->whole_mask |= (uint16_t)(1 << v);
    }
    args->aligned = args->whole_mask == (1 << count) - 1;
}

sinter_status fused_plan(sinter_context *ctx, const fused_call *call, reduce_plan *plan) {
    const sinter_signature *signature = &call->functor->signature;
    functor_operands operands;
    TRY(operands_check(ctx, call, &operands, plan->scalars));
    const view *lead = &operands.given[operands.lead];
    if (call->site_length < 1)
        return REFUSE("site is %" PRId64 ", but must be at least 1", call->site_length);
    if (lead->count % call->site_length != 0)
        return REFUSE("site is %" PRId64 ", which does not divide the %" PRId64 " elements of %s",
                      call->site_length, lead->count, lead->name);
    reduce_args *args = &plan->args;
    args->io = (launch_io){.partials = ctx->partials};
    if (signature->results > 0)
        TRY(result_plan(ctx, call->result, signature->results, operands.given, signature->vectors,
                        &args->io));

    args->io.skip = call->skip;
    /* Only the plan changes, so messages and other ranks still see the call that was made. */
    const bool overwrites =
        call->twin && scalar_is_host_zero(&plan->scalars[call->twin->coefficient]);
    plan->functor = overwrites ? call->twin->functor : call->functor;
    plan->type = operands.type;
    plan->element_bytes = widest_value_bytes(signature, plan->type);
    plan_vectors(operands.repeated, signature->vectors, plan);
    if (!plan->contiguous && !functor_takes_strides(plan->functor))
        return REFUSE("the functor %s takes only contiguous vectors", plan->functor->name);
    args->order = order_choose(lead->count, plan->element_bytes, call->site_length,
                               signature->accumulators > 0);
    if (signature->accumulators == 0 && formats_are_narrow(signature, plan->type))
        order_double_blocks_work(&args->order);
    args->control = call->control;
    return SINTER_OK;
}

sinter_status fused_run(sinter_context *ctx, const fused_call *call) {
    if (call->functor->rows.is_row_functor)
        return rows_run(ctx, call);
    if (context_sums_span_ranks(ctx) && call->functor->signature.accumulators > 0)
        return global_fused(ctx, call, SINTER_OK);
    reduce_plan plan;
    TRY(fused_plan(ctx, call, &plan));
    return submit_reduce(ctx, &plan);
}
