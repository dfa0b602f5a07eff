/* Counts over all ranks. Each call is collective. */
#ifndef HOST_RANKS_COUNTS_H
#define HOST_RANKS_COUNTS_H

#include "host/ranks/group.h"

/* These replace each of up to RECORD_WORDS numbers by its sum or its largest. If `ranks` is NULL,
   the numbers stay. */
sinter_status ranks_add(rank_group *ranks, int count, int64_t *numbers);
sinter_status ranks_raise(rank_group *ranks, int count, int64_t *numbers);

/* *all takes each rank's `bytes`, and has room for one more. Free it even if this fails. */
sinter_status ranks_gather(rank_group *ranks, const void *mine, size_t bytes, void *all);

/* *starts takes where each rank's `own` items begin among those of all, and then the count of all.
   Free it even if this fails. */
sinter_status ranks_find_starts(rank_group *ranks, int64_t own, int64_t **starts);

#endif
