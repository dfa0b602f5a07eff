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
    group->own.mine.record.partial = *redirected.args.share;
    return SINTER_OK;
}

/* Counts a share's places from the first rank's first element. */
static reducer_partial shifted(const reducer_method *method, reducer_partial share,
                               uint64_t start) {
    const reducer_fold fold = method->variant.fold;
    if (fold == FOLD_SEARCH && share.word[0] != 0)
        share.word[0] = ((share.word[0] ^ method->flip) + start) ^ method->flip;
    if (FOLD_NEEDS_AN_ELEMENT(fold)) {
        share.word[1] += 2 * start;
        share.word[3] += 2 * start;
    }
    return share;
}

static reducer_answer merge_partials(const rank_group *group, const reducer_method *method) {
    const reducer_fold fold = method->variant.fold;
    const rank_record *records = group->own.all;
    reducer_partial total = reducer_identity(fold);
    uint64_t start = 0;
    for (int rank = 0; rank < group->hooks.count; ++rank) {
        if (records[rank].head.count == 0)
            continue;
        const reducer_partial share = shifted(method, records[rank].partial, start);
        total = start == 0 ? share : reducer_merge(fold, total, share);
        start += (uint64_t)records[rank].head.count;
    }
    return reducer_finish(method, total);
}

sinter_status global_reducer(sinter_context *ctx, const reducer_call *call) {
    rank_group *group = ctx->ranks;
    reducer_plan plan;
    const sinter_status status = share_partial(ctx, call, &plan);
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    TRY(gather_record(group, status, scope_name(), call->x->dtype, plan.args.order.length));
    if (FOLD_NEEDS_AN_ELEMENT(plan.args.method.variant.fold) &&
        count_before(&group->own, group->hooks.count) == 0)
        return REFUSE("x is empty on every rank, and nothing has no minimum or maximum");
    reducer_answer answer;
    IN_IEEE_MODE(answer = merge_partials(group, &plan.args.method));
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
