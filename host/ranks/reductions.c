#include "host/ranks/reductions.h"

#include "host/core/hash.h"
#include "host/graph/graph.h"
#include "host/graph/submit.h"
#include "host/ops/transfer.h"
#include "reductions/cpu/engine.h"
#include "reductions/reducers/answer.h"

#include <stdlib.h>
#include <string.h>

static sinter_status check_may_wait(const sinter_context *ctx) {
    return context_check_not_capturing(ctx, "a reduction over ranks");
}

/* For shares that a kernel leaves in group->shares. */
static sinter_status await_shares(sinter_context *ctx) {
    return context_is_gpu(ctx) ? context_wait(ctx) : SINTER_OK;
}

static sinter_status deliver(sinter_context *ctx, const void *from, void *to, size_t bytes,
                             bool to_host) {
    const size_t word = sizeof(uint32_t);
    if (bytes == 0 || !ctx->backend->runs)
        return SINTER_OK;
    if (to_host) {
        memcpy(to, from, bytes);
        return SINTER_OK;
    }
    return bytes % word == 0 && bytes <= SHORT_STORE_WORDS * word
               ? store_words(ctx, from, to, bytes)
               : upload_bytes(ctx, from, to, bytes);
}

/* Merges a sum of each rank that has elements. Rank r's is `pitch` bytes past that of rank r - 1.
 */
static sinter_pair merge_ranks(const rank_group *group, const gathering *room, sinter_combine kind,
                               const sinter_pair *first, size_t pitch) {
    sinter_pair total = sinter_identity(kind);
    bool is_first = true;
    for (int rank = 0; rank < group->hooks.count; ++rank) {
        if (((const record_head *)record_of(room, rank))->count == 0)
            continue;
        const sinter_pair *share = (const void *)((const char *)first + (size_t)rank * pitch);
        total = is_first ? *share : sinter_merge(kind, total, *share);
        is_first = false;
    }
    return total;
}

/* ---- Functors ---- */

static sinter_status share_sums(sinter_context *ctx, const fused_call *call, reduce_plan *plan,
                                global_sums *sums) {
    TRY(check_may_wait(ctx));
    TRY(fused_plan(ctx, call, plan));
    sums->to_host = plan->job.io.to_host;
    plan->job.io.result = &sums->room->mine.record.sums->hi;
    plan->job.io.to_host = plan->job.io.is_share = true;
    return plan->job.order.sites > 0 ? submit_reduce(ctx, plan) : SINTER_OK;
}

global_sums global_sums_start(sinter_context *ctx, const fused_call *call, sinter_status status,
                              gathering *room, bool overlaps) {
    global_sums sums = {room, call->functor, call->control, call->result, true};
    reduce_plan plan;
    if (status == SINTER_OK)
        status = share_sums(ctx, call, &plan, &sums);
    if (status == SINTER_OK)
        gathering_sign(room, status, call->functor->name, (uint64_t)plan.type,
                       plan.job.order.sites);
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
    return deliver(ctx, results, sums->result,
                   (size_t)sums->functor->signature.results * sizeof *results, sums->to_host);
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
    TRY(check_may_wait(ctx));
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

static void merge_block(const rank_group *group, int sums, const sinter_pair *first, size_t pitch,
                        double *results) {
    for (int s = 0; s < sums; ++s)
        results[s] = sinter_canonical(
            sinter_rounded(merge_ranks(group, &group->own, SINTER_SUM, first + s, pitch)));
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
    return deliver(ctx, group->shares, result, (size_t)block.sums * sizeof *result, block.to_host);
}

/* ---- Reducers ---- */

static sinter_status share_partial(sinter_context *ctx, const reducer_call *call,
                                   reducer_plan *plan) {
    rank_group *group = ctx->ranks;
    TRY(check_may_wait(ctx));
    TRY(reducer_make_plan(ctx, call, plan));
    if (plan->job.order.length == 0 || !ctx->backend->runs)
        return SINTER_OK;
    reducer_plan redirected = *plan;
    memset(redirected.job.targets, 0, sizeof redirected.job.targets);
    redirected.job.share = group->shares;
    TRY(submit_run_reducer(ctx, &redirected));
    TRY(await_shares(ctx));
    group->own.mine.record.partial = *redirected.job.share;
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
    TRY(gather_record(group, status, scope_name(), call->x->dtype, plan.job.order.length));
    if (FOLD_NEEDS_AN_ELEMENT(plan.job.method.variant.fold) &&
        count_before(&group->own, group->hooks.count) == 0)
        return REFUSE("x is empty on every rank, and nothing has no minimum or maximum");
    reducer_answer answer;
    IN_IEEE_MODE(answer = merge_partials(group, &plan.job.method));
    for (int w = 0; w < REDUCER_WORDS; ++w) {
        const reducer_target *target = &plan.job.targets[w];
        uint64_t bits;
        if (!target->data)
            continue;
        store_bits(target->bytes, &bits, answer.word[w]);
        TRY(deliver(ctx, &bits, target->data, (size_t)target->bytes, target->to_host));
    }
    return SINTER_OK;
}
