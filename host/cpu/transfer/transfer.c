#include "host/cpu/transfer/transfer.h"

#include "reductions/cpu/gather.h"

#include <string.h>

void cpu_transfer(const cpu_team *team, const transfer_plan *plan) {
    (void)team;
    cpu_copy_view(plan->direction, &plan->layout, 0, plan->data, plan->element_bytes, 0,
                  plan->count, plan->host);
}

void cpu_store_scalar(const cpu_team *team, const scalar_store_plan *plan) {
    (void)team;
    if (!plan->io.skip || !*plan->io.skip)
        scalar_store(&plan->scalar, plan->io.result);
}

void cpu_store_short(const cpu_team *team, const short_store_plan *plan) {
    (void)team;
    memcpy(plan->to, plan->words, (size_t)plan->count * sizeof *plan->words);
}

static void copy_share(const void *argument, int64_t share, int64_t shares) {
    const indirect_copy_plan *plan = argument;
    const int64_t first = share_start(plan->count, share, shares);
    const int64_t to_step = plan->to->stride * plan->element_bytes;
    const int64_t from_step = plan->from->stride * plan->element_bytes;
    copy_elements((char *)plan->to->data + first * to_step, to_step,
                  (const char *)plan->from->data + first * from_step, from_step,
                  plan->element_bytes, share_start(plan->count, share + 1, shares) - first);
}

void cpu_copy_indirect(const cpu_team *team, const indirect_copy_plan *plan) {
    if (plan->count > 0 && !(plan->skip && *plan->skip))
        team_run(team, plan->count, 2.0 * (double)plan->count * plan->element_bytes, copy_share,
                 plan);
}
