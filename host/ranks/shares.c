#include "host/ranks/shares.h"

#include "host/graph/graph.h"
#include "host/transfer/transfer.h"
#include "reductions/threads/team.h"

#include <string.h>

sinter_status reserve_shares(sinter_context *ctx, size_t bytes) {
    rank_group *group = ctx->ranks;
    if (bytes <= group->shares_bytes || !ctx->backend->runs)
        return SINTER_OK;
    void *grown;
    TRY(ctx->backend->allocate_host(ctx, bytes, &grown));
    if (group->shares)
        ctx->backend->release_host(ctx, group->shares);
    context_count_scratch(ctx, bytes - group->shares_bytes);
    group->shares = grown;
    group->shares_bytes = bytes;
    return SINTER_OK;
}

sinter_status check_may_reduce(const sinter_context *ctx) {
    return context_check_not_capturing(ctx, "a reduction over ranks");
}

sinter_status await_shares(sinter_context *ctx) {
    return context_is_gpu(ctx) ? context_wait(ctx) : SINTER_OK;
}

sinter_status deliver_merged(sinter_context *ctx, const void *from, void *to, size_t bytes,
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

static void round_sums(int count, const rank_share *shares, double *sums) {
    for (int s = 0; s < count; ++s)
        sums[s] = sinter_canonical(share_result(SINTER_SUM, shares[s]));
}

static sinter_status reduce_shares(rank_group *group, sinter_status status, record_label label,
                                   const rank_share *shares, int room) {
    rank_share *record = record_items(&group->own.record->head);
    for (int s = 0; s < label.items; ++s)
        record[s] = label.count > 0 ? shares[s] : share_of_nothing(SINTER_SUM);
    reduction_sign(group, &group->own, status, label);
    reduction_start(group, &group->own, record_bytes_for(room), false);
    return reduction_finish(group, &group->own);
}

sinter_status reduce_block(rank_group *group, sinter_status status, record_label label,
                           const rank_share *shares, double *sums) {
    const int count = status == SINTER_OK ? label.items : 0;
    label.kind = RECORD_SHARES;
    label.items = count > BLOCK_RECORD_SUMS ? 0 : count;
    TRY(reduce_shares(group, status, label, shares, BLOCK_RECORD_SUMS));
    label.items = count;
    if (count > BLOCK_RECORD_SUMS) /* now that all are known to have that many */
        TRY(reduce_shares(group, status, label, shares, count));
    IN_IEEE_MODE(round_sums(count, record_items(&group->own.record->head), sums));
    return SINTER_OK;
}
