/* Sums in two halves, for a caller who joins several in one message: each rank's own, and then
   those over the ranks. */
#include "host/core/view.h"
#include "host/ranks/shares.h"
#include "reductions/counts.h"
#include "reductions/cpu/engine.h"

static sinter_status set_local_sums(sinter_context *ctx, int is_local) {
    ctx->has_local_sums = is_local != 0;
    return SINTER_OK;
}

sinter_status sinter_set_local_sums(sinter_context *ctx, int is_local) {
    RETURN_CALL(ctx, set_local_sums(ctx, is_local));
}

static sinter_status check_values(const sinter_context *ctx, int count, const double *values) {
    if (count < 0)
        return REFUSE("count is %d, but must not be negative", count);
    return count > 0 ? host_pointer_check(ctx, "values", values, count * (int64_t)sizeof *values)
                     : SINTER_OK;
}

/* `left` values remain to be summed, and this takes as many of them as a record holds. */
static sinter_status sum_a_record(rank_group *group, sinter_status status, int left,
                                  double *values) {
    const int count = status == SINTER_OK ? (int)least_of(left, BLOCK_RECORD_SUMS) : 0;
    gathering *room = &group->own;
    for (int v = 0; v < count; ++v)
        room->mine.block.sums[v] = (sinter_pair){values[v], 0};
    gathering_sign(room, status, "sum_over_ranks", (uint64_t)left, 1);
    gather_start(group, room, sizeof(block_record), false);
    TRY(gather_finish(group, room));
    const block_record *records = room->all;
    IN_IEEE_MODE(merge_block(group, count, records->sums, sizeof *records, values));
    return SINTER_OK;
}

static sinter_status sum_over_ranks(sinter_context *ctx, int count, double *values) {
    const sinter_status status = check_values(ctx, count, values);
    if (!ctx->ranks)
        return status;
    TRY(ranks_agree_if_called_back(ctx));
    for (;; count -= BLOCK_RECORD_SUMS, values += BLOCK_RECORD_SUMS) {
        TRY(sum_a_record(ctx->ranks, status, count, values));
        if (count <= BLOCK_RECORD_SUMS)
            return SINTER_OK;
    }
}

sinter_status sinter_sum_over_ranks(sinter_context *ctx, int count, double *values) {
    RETURN_CALL(ctx, sum_over_ranks(ctx, count, values));
}
