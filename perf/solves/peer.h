/* hypre's side of a whole solve: loading it, and the search for its best settings. */
#ifndef PERF_SOLVES_PEER_H
#define PERF_SOLVES_PEER_H

#include "perf/hypre/module.h"

typedef struct solve_peer {
    const char *file;           /* beside sinter-perf */
    const problem_ranks *ranks; /* may be NULL */
    const peer_module *module;  /* NULL until a case needs it */
    char absence[256];          /* why it cannot run, once that is known */
} solve_peer;

/* Loads the module if this is the first call. */
bool peer_is_present(solve_peer *peer);

/* The fastest runs of any setting. That of the solve alone is sought only if `for_solve_too`.
   `residuals` may be NULL. It takes those of the fastest whole run, and the caller frees them. */
outcome peer_solves(const solve_peer *peer, problem *p, bool for_solve_too, history *residuals);

#endif
