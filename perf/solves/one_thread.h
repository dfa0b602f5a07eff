/* A case of set-up and solve with multigrid on the CPU, against hypre. */
#ifndef PERF_SOLVES_ONE_THREAD_H
#define PERF_SOLVES_ONE_THREAD_H

#include "perf/solves/peer.h"

#define HYPRE_CPU_MODULE "sinter-perf-hypre-cpu.so"

/* If the peer has ranks, the problem is spread over them. Its memory is then the first rank's. */
void compare_on_one_thread(solve_peer *hypre, const model *kind, int side);

#endif
