/* A reducer over all ranks, in the way of host/ranks/shares.h. */
#include "device/reducers/formulas/answer.h"
#include "host/graph/submit.h"
#include "host/ranks/shares.h"
#include "host/reducers/reducer.h"
#include "reductions/threads/team.h"

#include <string.h>

static sinter_status share_partial(sinter_context *ctx, const reducer_call *call,
                                   reducer_plan *plan) {
    rank_group *group = ctx->ranks;
    TRY(check_may_gather(ctx));
    TRY(reducer_make_plan(ctx, call, plan));
    if (plan->args.order.length == 0 || !ctx->backend->runs)
        return SINTER_OK;
    reducer_plan redirected = *plan;
    memset(redirected.args.targets, 0, sizeof redirected.args.targets);
    redirected.args.share = group->shares;
    TRY(submit_reducer(ctx, &redirected));
    TRY(await_shares(ctx));
    group->own.record->reducer.partial = *redirected.args.share;
    return SINTER_OK;
}

sinter_status global_reducer(sinter_context *ctx, const reducer_call *call) {
    rank_group *group = ctx->ranks;
    reducer_plan plan;
    const sinter_status status = share_partial(ctx, call, &plan);
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    const reducer_method *method = &plan.args.method;
    rank_record *record = group->own.record;
    if (plan.args.order.length == 0)
        record->reducer.partial = reducer_identity(method->variant.fold);
    record->reducer.flip = method->flip;
    record->reducer.fold = method->variant.fold;
    TRY(reduce_record(group, status,
                      (record_label){scope_name(), call->x->dtype, plan.args.order.length,
                                     .kind = RECORD_PARTIAL}));
    if (FOLD_NEEDS_AN_ELEMENT(method->variant.fold) && record->head.count == 0)
        return REFUSE("x is empty on every rank, and nothing has no minimum or maximum");
    reducer_answer answer;
    IN_IEEE_MODE(answer = reducer_finish(method, record->reducer.partial));
    for (int w = 0; w < REDUCER_WORDS; ++w) {
        const reducer_target *target = &plan.args.targets[w];
        uint64_t bits;
        if (!target->data)
            continue;
        store_bits(target->bytes, &bits, answer.word[w]);
        TRY(deliver_merged(ctx, &bits, target->data, (size_t)target->bytes, target->to_host));
    }
    return SINTER_OK;
}
