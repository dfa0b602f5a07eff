#include "host/cpu/sparse/sparse.h"

#include <string.h>

static void copy_indexed_share(const void *argument, int64_t share, int64_t shares) {
    const indexed_copy copy = *(const indexed_copy *)argument;
    const int64_t end = share_start(copy.count, share + 1, shares);
    for (int64_t item = share_start(copy.count, share, shares); item < end; ++item) {
        char *to = indexed_element(&copy.to, item, copy.element_bytes);
        const char *from = indexed_element(&copy.from, item, copy.element_bytes);
        if (copy.element_bytes == sizeof(double)) /* a constant size is one instruction */
            memcpy(to, from, sizeof(double));
        else
            memcpy(to, from, (size_t)copy.element_bytes);
    }
}

void cpu_copy_indexed(const cpu_team *team, const indexed_copy *copy) {
    team_run(team, copy->count, 2.0 * (double)copy->count * copy->element_bytes, copy_indexed_share,
             copy);
}
