#include "host/reduce/global.h"

#include "host/core/hash.h"
#include "host/graph/submit.h"
#include "reductions/cpu/engine.h"

#include <stdlib.h>
#include <string.h>

/* ---- Functors ---- */

static sinter_status share_sums(sinter_context *ctx, const fused_call *call, reduce_plan *plan,
                                global_sums *sums) {
    TRY(check_may_gather(ctx));
    TRY(fused_plan(ctx, call, plan));
    sums->to_host = plan->args.io.to_host;
    plan->args.io.result = &sums->room->mine.record.sums->hi;
    plan->args.io.to_host = plan->args.io.is_share = true;
    return plan->args.order.sites > 0 ? submit_reduce(ctx, plan) : SINTER_OK;
}

global_sums global_sums_start(sinter_context *ctx, const fused_call *call, sinter_status status,
                              gathering *room, bool overlaps) {
    global_sums sums = {room, call->functor, call->control, call->result, true};
    reduce_plan plan;
    if (status == SINTER_OK)
        status = share_sums(ctx, call, &plan, &sums);
    if (status == SINTER_OK)
        gathering_sign(room, status, call->functor->name, (uint64_t)plan.type,
                       plan.args.order.sites);
    else
        gathering_sign(room, status, "", 0, 0);
    gather_start(ctx->ranks, room, sizeof(rank_record), overlaps);
    return sums;
}

static void merge_sums_of(const rank_group *group, const global_sums *sums, double *results) {
    const sinter_signature signature = sums->functor->signature;
    const rank_record *records = sums->room->all;
    sinter_pair totals[SINTER_MAX_RESULTS];
    for (int r = 0; r < signature.accumulators; ++r)
        totals[r] = merge_ranks(group, sums->room, sinter_kind_of(signature, r), &records->sums[r],
                                sizeof *records);
    finish_sums(sums->functor, totals, count_before(sums->room, group->hooks.count), sums->control,
                results);
}

sinter_status global_sums_finish(sinter_context *ctx, const global_sums *sums) {
    double results[SINTER_MAX_RESULTS];
    TRY(gather_finish(ctx->ranks, sums->room));
    if (!ctx->backend->runs)
        return SINTER_OK;
    IN_IEEE_MODE(merge_sums_of(ctx->ranks, sums, results));
    return deliver_merged(ctx, results, sums->result,
                          (size_t)sums->functor->signature.results * sizeof *results,
                          sums->to_host);
}

sinter_status global_fused(sinter_context *ctx, const fused_call *call, sinter_status status) {
    const global_sums sums = global_sums_start(ctx, call, status, &ctx->ranks->own, false);
    return global_sums_finish(ctx, &sums);
}

/* ---- Block dots ---- */

static sinter_status reserve_long_block(sinter_context *ctx, size_t bytes) {
    rank_group *group = ctx->ranks;
    if (bytes <= group->long_block_bytes)
        return SINTER_OK;
    void *grown = malloc(bytes);
    if (!grown)
        return OUT_OF_HOST_MEMORY();
    free(group->long_block);
    context_count_scratch(ctx, bytes - group->long_block_bytes);
    group->long_block = grown;
    group->long_block_bytes = bytes;
    return SINTER_OK;
}

/* Leaves the shares in group->shares, and in the record if they fit. */
static sinter_status share_block(sinter_context *ctx, const block_call *call, const double *result,
                                 block_summary *block) {
    rank_group *group = ctx->ranks;
    TRY(check_may_gather(ctx));
    TRY(block_dot_share(ctx, call, result, block));
    if (!ctx->backend->runs)
        return SINTER_OK;
    TRY(await_shares(ctx));
    const size_t bytes = (size_t)block->sums * sizeof(sinter_pair);
    if (block->sums > BLOCK_RECORD_SUMS)
        return reserve_long_block(ctx, bytes * (size_t)group->hooks.count);
    memcpy(group->own.mine.block.sums, group->shares, bytes);
    return SINTER_OK;
}

sinter_status global_block_dot(sinter_context *ctx, const block_call *call, double *result,
                               sinter_status status) {
    rank_group *group = ctx->ranks;
    block_summary block = {0};
    if (status == SINTER_OK)
        status = share_block(ctx, call, result, &block);
    const int shape[] = {call->nx, call->ny, call->parts, block.type};
    gathering_sign(&group->own, status, "block_dot", hash_bytes((const char *)shape, sizeof shape),
                   block.length);
    gather_start(group, &group->own, sizeof(block_record), false);
    TRY(gather_finish(group, &group->own));
    if (!ctx->backend->runs)
        return SINTER_OK;

    const sinter_pair *first = ((const block_record *)group->own.all)->sums;
    size_t pitch = sizeof(block_record);
    if (block.sums > BLOCK_RECORD_SUMS) {
        first = group->long_block;
        pitch = (size_t)block.sums * sizeof *first;
        TRY(gather_bytes(group, group->shares, group->long_block, pitch));
    }
    IN_IEEE_MODE(merge_block(group, block.sums, first, pitch, group->shares));
    return deliver_merged(ctx, group->shares, result, (size_t)block.sums * sizeof *result,
                          block.to_host);
}
