/* For tests that need a context with ranks, but no second rank. */
#ifndef TESTS_SUPPORT_LONE_RANK_H
#define TESTS_SUPPORT_LONE_RANK_H

#include <sinter/sinter.h>

/* Sets the two gather hooks, and touches no other field. */
void set_lone_gather(sinter_ranks *ranks);

#endif
