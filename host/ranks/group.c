#include "host/ranks/group.h"

#include "host/core/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(BLOCK_RECORD_SUMS * sizeof(rank_share) >= CAUSE_BYTES, "a record holds a message");

sinter_status reduction_reserve(const rank_group *group, reduction *room, size_t bytes) {
    const size_t least = record_bytes_for(BLOCK_RECORD_SUMS),
                 wanted = bytes > least ? bytes : least;
    if (wanted <= room->capacity)
        return SINTER_OK;
    char *records = calloc(group->hooks.start_reduce ? 1 : 1 + (size_t)group->hooks.count, wanted);
    if (!records)
        return OUT_OF_HOST_MEMORY();
    free(room->record);
    room->record = (void *)records;
    room->all = records + wanted;
    room->capacity = wanted;
    return SINTER_OK;
}

void reduction_close(reduction *room) {
    free(room->record);
}

void reduction_sign(const rank_group *group, reduction *room, sinter_status status,
                    record_label label) {
    const uint64_t call = hash_bytes(label.name, strlen(label.name)) + label.variant;
    room->record->head = (record_head){.count = label.count,
                                       .call = (uint32_t)(call ^ call >> 32),
                                       .first_rank = group->hooks.rank,
                                       .status = (int32_t)status,
                                       .failed_rank = group->hooks.rank,
                                       .combines = (uint16_t)label.combines,
                                       .kind = (int32_t)label.kind,
                                       .items = label.items};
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

static int finish_by_gather(const sinter_ranks *hooks, reduction *room) {
    const int code = hooks->finish_gather(hooks->user);
    char *record = room->all;
    for (int rank = 1; rank < hooks->count && code == 0; ++rank, record += room->bytes)
        sinter_merge_records(record, record + room->bytes);
    memcpy(room->record, record, room->bytes);
    return code;
}

/* The hooks take one at a time. One that a callback interrupts ends early, and keeps its record for
   its own reduction_finish. */
static void await_reduction(rank_group *group) {
    const sinter_ranks *hooks = &group->hooks;
    reduction *room = group->under_way;
    if (room)
        room->hook_code =
            hooks->start_reduce ? hooks->finish_reduce(hooks->user) : finish_by_gather(hooks, room);
    group->under_way = NULL;
}

static void start_by_hooks(rank_group *group, reduction *room, size_t bytes, bool overlaps) {
    const sinter_ranks *hooks = &group->hooks;
    room->bytes = bytes;
    room->hook_code =
        hooks->start_reduce
            ? hooks->start_reduce(hooks->user, room->record, bytes, overlaps)
            : hooks->start_gather(hooks->user, room->record, room->all, bytes, overlaps);
    if (room->hook_code == 0)
        group->under_way = room;
}

static sinter_status hooks_outcome(const rank_group *group, const reduction *room) {
    return hook_status(room->hook_code, group->hooks.start_reduce ? "reduction" : "gather");
}

sinter_status gather_by_hooks(const sinter_ranks *hooks, const void *mine, void *all,
                              size_t bytes) {
    TRY(hook_status(hooks->start_gather(hooks->user, mine, all, bytes, false), "gather"));
    return hook_status(hooks->finish_gather(hooks->user), "gather");
}

sinter_status gather_bytes(rank_group *group, const void *mine, void *all, size_t bytes) {
    await_reduction(group);
    return gather_by_hooks(&group->hooks, mine, all, bytes);
}

void reduction_start(rank_group *group, reduction *room, size_t bytes, bool overlaps) {
    await_reduction(group);
    ++group->reductions;
    if (group->abandoned_depth == 0)
        start_by_hooks(group, room, bytes, overlaps);
}

static sinter_status fail_again(rank_group *group) {
    ++group->failures;
    return FAIL(group->failure, "%s", group->failure_cause);
}

/* The failed rank's message is the sum of all, since the others add zeros. */
static sinter_status spread_failure(rank_group *group, reduction *room) {
    const record_head failed = room->record->head;
    char *cause = record_items(&room->record->head);
    await_reduction(group);
    reduction_sign(
        group, room, SINTER_OK,
        (record_label){"a failure", .kind = RECORD_TOTALS, .items = CAUSE_BYTES / sizeof(int64_t)});
    strncpy(cause, failed.failed_rank == group->hooks.rank ? room->cause : "", CAUSE_BYTES);
    start_by_hooks(group, room, sizeof failed + CAUSE_BYTES, false);
    await_reduction(group);
    TRY(hooks_outcome(group, room));
    group->abandoned_depth = failed.left_depth;
    group->failure = (sinter_status)failed.status;
    if (group->failures == 0 || strcmp(cause, group->failure_cause) != 0) /* else it has its rank */
        snprintf(group->failure_cause, sizeof group->failure_cause, "rank %d: %.1000s",
                 failed.failed_rank, cause);
    return fail_again(group);
}

sinter_status reduction_finish(rank_group *group, reduction *room) {
    const record_head *head = &room->record->head;
    if (group->under_way == room)
        await_reduction(group);
    if (group->abandoned_depth > 0)
        return fail_again(group);
    TRY(hooks_outcome(group, room));
    if (head->status != SINTER_OK)
        return spread_failure(group, room);
    if (head->stray_rank == 0)
        return SINTER_OK;
    ++group->failures;
    return FAIL(SINTER_RANK_ERROR,
                "ranks 0 and %d made different calls, or gave different types, shapes or matrices",
                head->stray_rank);
}

sinter_status reduce_record(rank_group *group, sinter_status status, record_label label) {
    reduction_sign(group, &group->own, status, label);
    reduction_start(group, &group->own, sizeof(rank_record), false);
    return reduction_finish(group, &group->own);
}

sinter_status ranks_agree(sinter_context *ctx, sinter_status status) {
    return ctx->ranks ? reduce_record(ctx->ranks, status, (record_label){.name = scope_name()})
                      : status;
}

sinter_status ranks_agree_on_object(sinter_context *ctx, int64_t serial) {
    return ctx->ranks ? reduce_record(ctx->ranks, SINTER_OK,
                                      (record_label){scope_name(), .variant = (uint64_t)serial})
                      : SINTER_OK;
}

int64_t ranks_mark(const sinter_context *ctx) {
    return ctx->ranks ? ctx->ranks->failures : 0;
}

sinter_status ranks_conclude(sinter_context *ctx, int64_t mark, sinter_status status) {
    return ranks_mark(ctx) > mark ? status : ranks_agree(ctx, status);
}

sinter_status ranks_agree_after_callback(sinter_context *ctx, sinter_status status) {
    rank_group *group = ctx->ranks;
    const int depth = ctx->callback_depth + 1;
    reduction_sign(group, &group->own, status, (record_label){.name = "a callback"});
    group->own.record->head.left_depth = (int16_t)(status == SINTER_OK ? 0 : depth);
    reduction_start(group, &group->own, sizeof(rank_record), false);
    status = reduction_finish(group, &group->own);
    if (group->abandoned_depth >= depth)
        group->abandoned_depth = 0;
    return status;
}
