#include "host/ranks/shares.h"

#include "host/graph/graph.h"
#include "host/transfer/transfer.h"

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

sinter_status check_may_gather(const sinter_context *ctx) {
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

sinter_pair merge_ranks(const rank_group *group, const gathering *room, sinter_combine kind,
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

void merge_block(const rank_group *group, int sums, const sinter_pair *first, size_t pitch,
                 double *results) {
    for (int s = 0; s < sums; ++s)
        results[s] = sinter_canonical(
            sinter_rounded(merge_ranks(group, &group->own, SINTER_SUM, first + s, pitch)));
}
