#include "tests/support/lone_rank.h"

#include <string.h>

static int gather_alone(void *user, const void *mine, void *all, size_t bytes, int overlaps) {
    (void)user, (void)overlaps;
    memcpy(all, mine, bytes);
    return 0;
}

static int finish_alone(void *user) {
    (void)user;
    return 0;
}

void set_lone_gather(sinter_ranks *ranks) {
    ranks->start_gather = gather_alone;
    ranks->finish_gather = finish_alone;
}
