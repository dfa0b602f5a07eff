#include "host/cpu/sparse/sparse.h"

#include <string.h>

static bool is_dense(const indexed_vector *side) {
    return !side->indices && side->vector.stride == 1;
}

static void copy_indexed_share(const void *argument, int64_t share, int64_t shares) {
    const indexed_copy_plan plan = *(const indexed_copy_plan *)argument;
    const int64_t first = share_start(plan.count, share, shares);
    const int64_t end = share_start(plan.count, share + 1, shares);
    if (is_dense(&plan.from) && is_dense(&plan.to)) {
        memcpy(indexed_element(&plan.to, first, plan.element_bytes),
               indexed_element(&plan.from, first, plan.element_bytes),
               (size_t)((end - first) * plan.element_bytes));
        return;
    }
    for (int64_t item = first; item < end; ++item) {
        char *to = indexed_element(&plan.to, item, plan.element_bytes);
        const char *from = indexed_element(&plan.from, item, plan.element_bytes);
        if (plan.element_bytes == sizeof(double)) /* a constant size is one instruction */
            memcpy(to, from, sizeof(double));
        else
            memcpy(to, from, (size_t)plan.element_bytes);
    }
}

void cpu_copy_indexed(const cpu_team *team, const indexed_copy_plan *plan) {
    team_run(team, plan->count, 2.0 * (double)plan->count * plan->element_bytes, copy_indexed_share,
             plan);
}
