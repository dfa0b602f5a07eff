/* hypre as a peer. Its builds for the CPU and for a GPU have the same symbols, so each is behind a
   module of its own, which sinter-perf loads privately. A module exports one table. */
#ifndef PERF_HYPRE_MODULE_H
#define PERF_HYPRE_MODULE_H

#include "perf/solves/outcome.h"
#include "perf/solves/problem.h"

/* A setting that needs more iterations than this has failed. */
enum { PEER_ITERATION_LIMIT = 200 };

typedef struct peer_system peer_system;

typedef struct peer_module {
    int settings; /* how many ways to configure multigrid are worth trying */
    int kernels;  /* how many forms of its inner loops, which converge nearly alike */
    /* Once, before the rest. Returns NULL, or why hypre cannot run here. */
    const char *(*start)(void);
    peer_system *(*open)(problem *p);
    /* Sets up and solves from zero, into the problem's x. False if it does not converge.
       `residuals` may be NULL. It is for symmetric problems, and has room for one more than the
       limit. */
    bool (*solve)(peer_system *system, int setting, int kernel, solve_run *run, double *residuals);
    void (*close)(peer_system *system);
} peer_module;

#define PEER_MODULE_SYMBOL "sinter_perf_peer"

#endif
