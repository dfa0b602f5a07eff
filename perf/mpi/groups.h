/* The groups of sinter-perf-mpi. All ranks run each, and the first one reports. */
#ifndef PERF_MPI_GROUPS_H
#define PERF_MPI_GROUPS_H

#include "perf/bench.h"

/* Names the group of the cases that follow. begin_case adds the count of ranks to their names. */
void begin_group(const char *name);

void bench_ranks_dot(sinter_context *ctx);
void bench_ranks_cg(sinter_context *ctx);
void bench_ranks_multigrid(sinter_context *ctx);

#endif
