/* A reducer over all ranks, in the way of host/ranks/shares.h. */
#include "host/reduce/global.h"
#include "device/reducers/formulas/answer.h"
#include "host/graph/submit.h"
#include "host/ranks/shares.h"
#include "host/reducers/reducer.h"
#include "reductions/builtin/builtin.h"
#include "reductions/threads/team.h"

#include <string.h>

/* A functor's sums have the same bits on any partition. */
static sinter_status find_sum(sinter_context *ctx, const sinter_tensor *x, reducer_answer *answer) {
    double parts[2] = {0};
    TRY(global_fused(ctx, &(fused_call){&functor_sum, 1, NULL, &x, .result = parts}, SINTER_OK));
    memcpy(answer->word, parts, sizeof parts);
    return SINTER_OK;
}

static sinter_status share_partial(sinter_context *ctx, const reducer_plan *plan) {
    rank_group *group = ctx->ranks;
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

static sinter_status merge_partials(sinter_context *ctx, const reducer_plan *plan,
                                    sinter_dtype dtype, reducer_answer *answer) {
    rank_group *group = ctx->ranks;
    const sinter_status status = share_partial(ctx, plan);
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    const reducer_method *method = &plan->args.method;
    rank_record *record = group->own.record;
    if (plan->args.order.length == 0)
        record->reducer.partial = reducer_identity(method->variant.fold);
    record->reducer.flip = method->flip;
    record->reducer.fold = method->variant.fold;
    TRY(reduce_record(
        group, status,
        (record_label){scope_name(), dtype, plan->args.order.length, .kind = RECORD_PARTIAL}));
    if (FOLD_NEEDS_AN_ELEMENT(method->variant.fold) && record->head.count == 0)
        return REFUSE("x is empty on every rank, and nothing has no minimum or maximum");
    IN_IEEE_MODE(*answer = reducer_finish(method, record->reducer.partial));
    return SINTER_OK;
}

sinter_status global_reducer(sinter_context *ctx, const reducer_call *call) {
    reducer_plan plan;
    sinter_status status = check_may_reduce(ctx);
    if (status == SINTER_OK)
        status = reducer_make_plan(ctx, call, &plan);
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    const reducer_fold fold = plan.args.method.variant.fold;
    reducer_answer answer = {{0}};
    TRY(fold == FOLD_REAL_SUM || fold == FOLD_COMPLEX_SUM
            ? find_sum(ctx, call->x, &answer)
            : merge_partials(ctx, &plan, call->x->dtype, &answer));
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
