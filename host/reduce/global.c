#include "host/reduce/global.h"

#include "host/core/hash.h"
#include "host/graph/submit.h"
#include "reductions/cpu/engine.h"

/* ---- Functors ---- */

static sinter_status launch_shares(sinter_context *ctx, const fused_call *call, global_sums *sums) {
    reduce_plan plan;
    TRY(check_may_reduce(ctx));
    TRY(fused_plan(ctx, call, &plan));
    launch_io *io = &plan.args.io;
    sums->to_host = io->to_host;
    sums->type = plan.type;
    sums->sites = plan.args.order.sites;
    io->result = ctx->ranks->shares;
    io->to_host = false;
    io->is_share = true;
    return sums->sites > 0 ? submit_reduce(ctx, &plan) : SINTER_OK;
}

global_sums global_sums_launch(sinter_context *ctx, const fused_call *call, sinter_status status) {
    global_sums sums = {call->functor, call->control, call->result, .to_host = true};
    sums.status = status == SINTER_OK ? launch_shares(ctx, call, &sums) : status;
    return sums;
}

static record_label fill_record(const sinter_context *ctx, const global_sums *sums) {
    const sinter_signature signature = sums->functor->signature;
    const rank_share *shares = ctx->ranks->shares;
    record_label label = {sums->functor->name, (uint64_t)sums->type, sums->sites, RECORD_SHARES,
                          .items = signature.accumulators};
    for (int r = 0; r < signature.accumulators; ++r) {
        const sinter_combine kind = sinter_kind_of(signature, r);
        label.combines |= (unsigned)kind << 2 * r;
        sums->room->record->shares[r] =
            sums->sites > 0 && ctx->backend->runs ? shares[r] : share_of_nothing(kind);
    }
    return label;
}

void global_sums_start(sinter_context *ctx, global_sums *sums, reduction *room, bool overlaps) {
    const sinter_status status =
        sums->status == SINTER_OK && !sums->have_arrived ? await_shares(ctx) : sums->status;
    sums->room = room;
    reduction_sign(ctx->ranks, room, status,
                   status == SINTER_OK ? fill_record(ctx, sums) : (record_label){.name = ""});
    const int shares =
        sums->is_expected ? sums->functor->signature.accumulators : SINTER_MAX_RESULTS;
    reduction_start(ctx->ranks, room, record_bytes_for(shares), overlaps);
}

static void finish_functor(const global_sums *sums, double *results) {
    const sinter_signature signature = sums->functor->signature;
    const rank_record *all = sums->room->record;
    double totals[SINTER_MAX_RESULTS] = {0};
    for (int r = 0; r < signature.accumulators && all->head.count > 0; ++r)
        totals[r] = share_result(sinter_kind_of(signature, r), all->shares[r]);
    finish_totals(sums->functor, totals, all->head.count, sums->control, results);
}

sinter_status global_sums_finish(sinter_context *ctx, const global_sums *sums) {
    double results[SINTER_MAX_RESULTS];
    TRY(reduction_finish(ctx->ranks, sums->room));
    if (!ctx->backend->runs)
        return SINTER_OK;
    IN_IEEE_MODE(finish_functor(sums, results));
    return deliver_merged(ctx, results, sums->result,
                          (size_t)sums->functor->signature.results * sizeof *results,
                          sums->to_host);
}

sinter_status global_fused(sinter_context *ctx, const fused_call *call, sinter_status status) {
    global_sums sums = global_sums_launch(ctx, call, status);
    global_sums_start(ctx, &sums, &ctx->ranks->own, false);
    return global_sums_finish(ctx, &sums);
}

/* ---- Block dots ---- */

/* Leaves the shares in group->shares. */
static sinter_status share_block(sinter_context *ctx, const block_call *call, const double *result,
                                 block_summary *block) {
    rank_group *group = ctx->ranks;
    const size_t capacity = group->own.capacity;
    TRY(check_may_reduce(ctx));
    TRY(block_dot_share(ctx, call, result, block));
    if (!ctx->backend->runs)
        return SINTER_OK;
    TRY(await_shares(ctx));
    TRY(reduction_reserve(group, &group->own, record_bytes_for(block->sums)));
    if (group->own.capacity > capacity)
        context_count_scratch(ctx, group->own.capacity - capacity);
    return SINTER_OK;
}

sinter_status global_block_dot(sinter_context *ctx, const block_call *call, double *result,
                               sinter_status status) {
    rank_group *group = ctx->ranks;
    block_summary block = {0};
    if (status == SINTER_OK)
        status = share_block(ctx, call, result, &block);
    const int shape[] = {call->nx, call->ny, call->parts, block.type};
    const record_label label = {"block_dot", hash_bytes((const char *)shape, sizeof shape),
                                block.length, .items = ctx->backend->runs ? block.sums : 0};
    TRY(reduce_block(group, status, label, group->shares, group->shares));
    return deliver_merged(ctx, group->shares, result, (size_t)block.sums * sizeof *result,
                          block.to_host);
}
