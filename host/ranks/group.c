#include "host/ranks/group.h"

#include "host/core/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinter_status gathering_open(const rank_group *group, gathering *room) {
    *room = (gathering){.all = calloc((size_t)group->hooks.count, sizeof room->mine)};
    return room->all ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

void gathering_close(gathering *room) {
    free(room->all);
}

void gathering_sign(gathering *room, sinter_status status, const char *name, uint64_t variant,
                    int64_t count) {
    const uint64_t call = hash_bytes(name, strlen(name)) + variant;
    room->mine.head = (record_head){(int32_t)status, (uint32_t)(call ^ call >> 32), count};
    if (status != SINTER_OK)
        snprintf(room->cause, sizeof room->cause, "%s", error_cause());
}

sinter_status hook_status(int code, const char *name) {
    if (code == SINTER_RANKS_WRONG_THREAD)
        return FAIL(SINTER_RANK_ERROR,
                    "this thread may not make the ranks' %s. With MPI, call from the thread that "
                    "started it, or ask MPI_Init_thread for MPI_THREAD_SERIALIZED",
                    name);
    return code == 0 ? SINTER_OK : FAIL(SINTER_RANK_ERROR, "the ranks' %s returned %d", name, code);
}

/* The hook takes one gather at a time. One that a callback interrupts ends early, and keeps its
   records for its own gather_finish. */
static void await_gather(rank_group *group) {
    if (group->under_way)
        group->under_way->hook_code = group->hooks.finish_gather(group->hooks.user);
    group->under_way = NULL;
}

sinter_status gather_by_hooks(const sinter_ranks *hooks, const void *mine, void *all,
                              size_t bytes) {
    TRY(hook_status(hooks->start_gather(hooks->user, mine, all, bytes, false), "gather"));
    return hook_status(hooks->finish_gather(hooks->user), "gather");
}

sinter_status gather_bytes(rank_group *group, const void *mine, void *all, size_t bytes) {
    await_gather(group);
    return gather_by_hooks(&group->hooks, mine, all, bytes);
}

void gather_start(rank_group *group, gathering *room, size_t bytes, bool overlaps) {
    await_gather(group);
    ++group->gathers;
    if (group->abandoned_depth > 0)
        return;
    room->bytes = bytes;
    room->hook_code =
        group->hooks.start_gather(group->hooks.user, &room->mine, room->all, bytes, overlaps);
    if (room->hook_code == 0)
        group->under_way = room;
}

static sinter_status fail_again(const rank_group *group) {
    return FAIL(group->failure, "%s", group->failure_cause);
}

static sinter_status fail_as(rank_group *group, gathering *room, int rank, sinter_status status) {
    for (int other = rank; other < group->hooks.count; ++other) {
        const record_head *head = record_of(room, other);
        if (head->status != SINTER_OK && head->count < 0)
            group->abandoned_depth = (int)-head->count;
    }
    group->failure = status;
    room->bytes = sizeof room->cause;
    TRY(gather_bytes(group, room->cause, room->all, room->bytes));
    snprintf(group->failure_cause, sizeof group->failure_cause, "rank %d: %.1000s", rank,
             (const char *)record_of(room, rank));
    return fail_again(group);
}

sinter_status gather_finish(rank_group *group, gathering *room) {
    if (group->under_way == room)
        await_gather(group);
    if (group->abandoned_depth > 0)
        return fail_again(group);
    TRY(hook_status(room->hook_code, "gather"));
    const record_head *first = room->all;
    int stray = 0;
    for (int rank = 0; rank < group->hooks.count; ++rank) {
        const record_head *head = record_of(room, rank);
        if (head->status != SINTER_OK)
            return fail_as(group, room, rank, (sinter_status)head->status);
        if (!stray && head->call != first->call)
            stray = rank;
    }
    return stray ? FAIL(SINTER_RANK_ERROR,
                        "ranks 0 and %d made different calls, or gave different types, shapes or "
                        "matrices",
                        stray)
                 : SINTER_OK;
}

sinter_status gather_record(rank_group *group, sinter_status status, const char *name,
                            uint64_t variant, int64_t count) {
    gathering_sign(&group->own, status, name, variant, count);
    gather_start(group, &group->own, sizeof(rank_record), false);
    return gather_finish(group, &group->own);
}

int64_t count_before(const gathering *room, int rank) {
    int64_t total = 0;
    while (rank-- > 0)
        total += ((const record_head *)record_of(room, rank))->count;
    return total;
}

sinter_status ranks_agree(sinter_context *ctx, sinter_status status) {
    return ctx->ranks ? gather_record(ctx->ranks, status, scope_name(), 0, 0) : status;
}

sinter_status ranks_agree_after_callback(sinter_context *ctx, sinter_status status) {
    rank_group *group = ctx->ranks;
    const int depth = ctx->callback_depth + 1;
    status = gather_record(group, status, "a callback", 0, -depth);
    if (group->abandoned_depth >= depth)
        group->abandoned_depth = 0;
    return status;
}
