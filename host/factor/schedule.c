#include "host/factor/schedule.h"

#include "host/core/arena.h"
#include "host/graph/submit.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"

typedef struct scheduling {
    level_plan plan;
    shelf *memory, scratch;
    int32_t entries;
    arena host;
} scheduling;

/* A slice's gate lies as far along its level as the slice does along its own. Two levels back, it
   opens just before the rows that the slice needs are done. */
static void choose_gates(const int32_t *first_slices, int32_t levels, int32_t *gates) {
    enum { LEAD = 2 };
    for (int32_t level = 0; level < levels; ++level) {
        const int32_t *own = first_slices + level, *earlier = level < LEAD ? NULL : own - LEAD;
        for (int64_t slice = 0; slice < own[1] - own[0]; ++slice)
            gates[own[0] + slice] =
                earlier
                    ? earlier[0] + (int32_t)(slice * (earlier[1] - earlier[0]) / (own[1] - own[0]))
                    : -1;
    }
}

static sinter_status place_rows(scheduling *work) {
    sinter_context *ctx = work->memory->ctx;
    level_plan *plan = &work->plan;
    level_schedule *schedule = &plan->shape.schedule;
    const size_t level_bytes = (size_t)schedule->levels * sizeof *plan->counts;
    int32_t *counts, *first_slices, *gates;
    TRY(ARENA_TAKE(&work->host, schedule->levels, counts));
    TRY(ARENA_TAKE(&work->host, schedule->levels + 1, first_slices));
    TRY(download_bytes(ctx, plan->counts, counts, level_bytes));
    for (int32_t level = 0; level < schedule->levels; ++level) {
        schedule->slices += (int32_t)divide_up(counts[level], SLICE_ROWS);
        first_slices[level + 1] = schedule->slices;
        counts[level] = first_slices[level] * SLICE_ROWS;
    }
    TRY(ARENA_TAKE(&work->host, schedule->slices, gates));
    choose_gates(first_slices, schedule->levels, gates);
    TRY(SHELF_TAKE(work->memory, (int64_t)schedule->slices * SLICE_ROWS, schedule->rows));
    TRY(SHELF_TAKE(work->memory, schedule->slices, schedule->gates));
    TRY(upload_bytes(ctx, counts, plan->counts, level_bytes));
    TRY(upload_bytes(ctx, gates, schedule->gates, (size_t)schedule->slices * sizeof *gates));
    if (!plan->needed)
        TRY(SHELF_TAKE(work->memory, work->entries, plan->needed));
    plan->pass = PLACE_ROWS;
    return submit_level_pass(ctx, plan);
}

static sinter_status find_levels(scheduling *work) {
    sinter_context *ctx = work->memory->ctx;
    level_plan *plan = &work->plan;
    level_progress progress = {0, 0};
    TRY(SHELF_TAKE(&work->scratch, plan->shape.rows, plan->label_of));
    TRY(SHELF_TAKE(&work->scratch, plan->most_levels, plan->counts));
    TRY(SHELF_TAKE(&work->scratch, 1, plan->progress));
    TRY(store_words(ctx, &progress, plan->progress, sizeof progress));
    TRY(submit_level_pass(ctx, plan));
    TRY(download_bytes(ctx, plan->progress, &progress, sizeof progress));
    if (progress.deepest >= plan->most_levels)
        return SINTER_OK;
    plan->shape.schedule.levels = progress.deepest + 1;
    return place_rows(work);
}

sinter_status schedule_levels(shelf *memory, const bsr_pattern *pattern, triangle *shape,
                              int32_t **needed) {
    enum { FEW_LEVELS = 16 };
    if (!memory->ctx->operations->level_pass)
        return SINTER_OK;
    /* A level takes about as long as a slice of a chain. The second limit lets 32 bits count
     * places. */
    const int32_t most_levels = (int32_t)least_of(FEW_LEVELS + shape->rows / SLICE_ROWS,
                                                  (INT32_MAX - shape->rows) / SLICE_ROWS);
    scheduling work = {{FIND_LEVELS, *shape, pattern->columns, most_levels, .needed = *needed},
                       memory,
                       .scratch.ctx = memory->ctx,
                       .entries = pattern->entries};
    TRY(arena_clear(&work.host, shelf_clear(&work.scratch, find_levels(&work))));
    *shape = work.plan.shape;
    *needed = work.plan.needed;
    return SINTER_OK;
}
