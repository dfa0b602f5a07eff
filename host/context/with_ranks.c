#include "host/context/with_ranks.h"

#include "host/context/device_choice.h"
#include "host/core/sized.h"
#include "host/cpu/backend.h"
#include "host/ranks/counts.h"
#include "host/ranks/shares.h"

#include <stdlib.h>

enum { MOST_RANKS = 1 << 18 }; /* each takes a byte of the stack */

static sinter_status read_hooks(const sinter_ranks *given, sinter_ranks *hooks) {
    TRY(sized_read("ranks", given, &ranks_layout, hooks));
    if (hooks->rank < 0 || hooks->rank >= hooks->count)
        return REFUSE("ranks->rank is %d, but must be from 0 to below ranks->count, which is %d",
                      hooks->rank, hooks->count);
    if (hooks->count > MOST_RANKS)
        return REFUSE("ranks->count is %d, but must be at most %d", hooks->count, MOST_RANKS);
    if (!hooks->start_gather || !hooks->finish_gather)
        return REFUSE("ranks->%s_gather is NULL", hooks->start_gather ? "finish" : "start");
    if (!hooks->start_reduce != !hooks->finish_reduce)
        return REFUSE("ranks has only one of start_reduce and finish_reduce");
    if (!hooks->start_exchange != !hooks->finish_exchange)
        return REFUSE("ranks has only one of start_exchange and finish_exchange");
    return SINTER_OK;
}

static sinter_status open_own_device(const char *device, rank_group *group, sinter_context **ctx) {
    const sinter_ranks *hooks = &group->hooks;
    if (!ctx)
        return REFUSE("ctx is NULL");
    if (hooks->local_rank < 0)
        return REFUSE("ranks->local_rank is %d, but must not be negative", hooks->local_rank);
    if (hooks->threads < 0 || hooks->threads > MAX_THREADS)
        return REFUSE("ranks->threads is %d, but must be 0 to %d", hooks->threads, MAX_THREADS);
    TRY(context_open(device, (device_defaults){hooks->local_rank, hooks->threads}, ctx));
    (*ctx)->ranks = group;
    RETURN_NAMED_CALL(*ctx, scope_name(),
                      reserve_shares(*ctx, BLOCK_RECORD_SUMS * sizeof(rank_share)));
}

static void free_group(rank_group *group) {
    reduction_close(&group->own);
    free(group);
}

/* A reduction needs the heap, so this gather tells whether every rank has got that far. */
static sinter_status agree_on_memory(const sinter_ranks *hooks, bool has_enough) {
    bool answers[hooks->count];
    TRY(gather_by_hooks(hooks, &has_enough, answers, sizeof has_enough));
    for (int rank = 0; rank < hooks->count; ++rank)
        if (!answers[rank])
            return FAIL(SINTER_OUT_OF_MEMORY, "rank %d: out of host memory", rank);
    return SINTER_OK;
}

static sinter_status open_group(const sinter_ranks *hooks, rank_group **out) {
    rank_group *group = calloc(1, sizeof *group);
    if (!group) {
        TRY(agree_on_memory(hooks, false));
        return OUT_OF_HOST_MEMORY();
    }
    group->hooks = *hooks;
    group->hooks.release = NULL; /* until the context is made */
    const sinter_status status =
        agree_on_memory(hooks, reduction_reserve(group, &group->own, 0) == SINTER_OK);
    if (status == SINTER_OK)
        *out = group;
    else
        free_group(group);
    return status;
}

/* `ctx` is NULL if the rank has failed. */
static sinter_status compare_devices(rank_group *group, const sinter_context *ctx,
                                     sinter_status status) {
    enum { RUNNING, GPUS, COUNTS };
    int64_t counts[COUNTS] = {ctx && ctx->backend->runs, ctx && context_is_gpu(ctx)};
    if (status != SINTER_OK)
        return reduce_record(group, status, (record_label){.name = scope_name()});
    TRY(ranks_add(group, COUNTS, counts));
    group->has_gpu = counts[GPUS] > 0;
    return counts[RUNNING] % group->hooks.count == 0
               ? SINTER_OK
               : FAIL(SINTER_RANK_ERROR, "some ranks have the device \"check\", but not all");
}

static sinter_status create(const char *device, const sinter_ranks *given, sinter_context **out) {
    rank_group *group;
    sinter_context *ctx = NULL;
    sinter_ranks hooks;
    TRY(read_hooks(given, &hooks));
    TRY(open_group(&hooks, &group));
    sinter_status status = open_own_device(device, group, out ? &ctx : NULL);
    status = compare_devices(group, ctx, status);
    if (status == SINTER_OK && out) {
        group->hooks.release = hooks.release;
        *out = ctx;
    } else if (ctx) {
        sinter_context_destroy(ctx);
    } else {
        free_group(group);
    }
    return status;
}

sinter_status sinter_context_create_rank(const char *device, const sinter_ranks *ranks,
                                         sinter_context **ctx) {
    RETURN_SCOPED(create(device, ranks, ctx));
}

void ranks_close(sinter_context *ctx) {
    rank_group *group = ctx->ranks;
    if (group->shares)
        ctx->backend->release_host(ctx, group->shares);
    if (group->hooks.release)
        group->hooks.release(group->hooks.user);
    free_group(group);
}

int sinter_context_rank(const sinter_context *ctx) {
    return ctx && ctx->ranks ? ctx->ranks->hooks.rank : 0;
}

int sinter_context_rank_count(const sinter_context *ctx) {
    return ctx && ctx->ranks ? ctx->ranks->hooks.count : 1;
}

void *sinter_context_communicator(const sinter_context *ctx) {
    return ctx && ctx->ranks ? ctx->ranks->hooks.communicator : NULL;
}

sinter_status sinter_agree(sinter_context *ctx, sinter_status status) {
    RETURN_CALL(ctx, ranks_agree(ctx, status));
}
