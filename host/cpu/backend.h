/* The CPU back end: its memory and its threads. */
#ifndef HOST_CPU_BACKEND_H
#define HOST_CPU_BACKEND_H

#include "host/core/context.h"
#include "reductions/threads/team.h"

enum { MAX_THREADS = 1024 };

/* Fills in a blank context, or fails and leaves it blank. 0 threads means the default count. */
sinter_status cpu_open(sinter_context *ctx, int threads);

/* Spares a long array in host memory most page faults and TLB misses. */
void cpu_prefer_huge_pages(void *data, size_t bytes);

/* For work that is done on the host on every back end: a CPU context's own team, and else the
   calling thread alone. */
cpu_team cpu_team_of(const sinter_context *ctx);

/* For long work of that kind. Another back end gets the default count of threads, until it returns
   them. */
sinter_status cpu_team_borrow(const sinter_context *ctx, cpu_team *team);
void cpu_team_return(const sinter_context *ctx, const cpu_team *team);

#endif
