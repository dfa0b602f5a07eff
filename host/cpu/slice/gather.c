#include "reductions/cpu/gather.h"
#include "host/cpu/slice/slice.h"
#include "reductions/counts.h"

static void note_fault(const gather_plan *plan, int64_t index) {
    __atomic_store_n(&plan->fault->index, index, __ATOMIC_RELAXED);
    __atomic_store_n(&plan->fault->extent, plan->extent, __ATOMIC_RELAXED);
}

/* A run of units along the innermost axis shares its index, unless that is an axis of the indices.
 */
static void gather_share(const void *argument, int64_t share, int64_t shares) {
    _Alignas(COPY_CHUNK) static const char zeros[COPY_CHUNK];
    const gather_plan *plan = argument;
    const gather_axis *inner = plan->axes;
    const int64_t row = inner->index == 0 ? inner->extent.value : 1;
    const int64_t end = share_start(plan->units, share + 1, shares);
    int64_t unit = share_start(plan->units, share, shares);
    for (int64_t left = row - unit % row; unit < end; unit += left, left = row) {
        const gather_place at = gather_locate(plan, unit);
        const int64_t index = gather_index(plan, at);
        const char *source = gather_source(plan, at, index);
        if (!source)
            note_fault(plan, index);
        copy_elements(plan->to + at.to, inner->to, source ? source : zeros,
                      source ? inner->from : 0, plan->unit_bytes, least_of(left, end - unit));
    }
}

void cpu_gather(const cpu_team *team, const gather_plan *plan) {
    team_run(team, plan->units, 2.0 * (double)plan->units * plan->unit_bytes, gather_share, plan);
}
