#include "host/cpu/copy.h"

#include "reductions/cpu/gather.h"

static void copy_share(const void *argument, int64_t share, int64_t shares) {
    const indirect_copy *copy = argument;
    const int64_t first = share_start(copy->count, share, shares);
    const int64_t to_step = copy->to->stride * copy->element_bytes;
    const int64_t from_step = copy->from->stride * copy->element_bytes;
    copy_elements((char *)copy->to->data + first * to_step, to_step,
                  (const char *)copy->from->data + first * from_step, from_step,
                  copy->element_bytes, share_start(copy->count, share + 1, shares) - first);
}

void cpu_copy_indirect(const cpu_team *team, const indirect_copy *copy) {
    if (copy->count > 0 && !(copy->skip && *copy->skip))
        team_run(team, copy->count, 2.0 * (double)copy->count * copy->element_bytes, copy_share,
                 copy);
}
