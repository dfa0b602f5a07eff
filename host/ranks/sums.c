/* Sums in two halves, for a caller who joins several in one message: each rank's own, and then
   those over the ranks. */
#include "host/core/view.h"
#include "host/ranks/shares.h"
#include "reductions/counts.h"
#include "reductions/threads/team.h"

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

static void share_values(int count, const double *values, rank_share *shares) {
    for (int v = 0; v < count; ++v)
        shares[v] = share_of_value(SINTER_SUM, values[v]);
}

/* `left` values remain to be summed, and this takes as many of them as a record holds. */
static sinter_status sum_a_record(rank_group *group, sinter_status status, int left,
                                  double *values) {
    const int count = status == SINTER_OK ? (int)least_of(left, BLOCK_RECORD_SUMS) : 0;
    rank_share shares[BLOCK_RECORD_SUMS];
    IN_IEEE_MODE(share_values(count, values, shares));
    return reduce_block(group, status,
                        (record_label){"sum_over_ranks", (uint64_t)left, 1, .items = count}, shares,
                        values);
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
