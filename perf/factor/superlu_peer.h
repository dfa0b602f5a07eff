/* SuperLU's side of a direct solve, on one thread. */
#ifndef PERF_FACTOR_SUPERLU_PEER_H
#define PERF_FACTOR_SUPERLU_PEER_H

#include "perf/factor/superlu/module.h"

/* Loads SuperLU. Returns NULL, or why it cannot run here. */
const char *superlu_absence(void);

/* One run, which leaves its solution in the problem's x. False if it finds none. */
bool superlu_solve(problem *p, superlu_setting setting, factor_side *run);

/* The fastest of all settings whose residual meets the tolerance. False if there is none. */
bool superlu_find_fastest(problem *p, superlu_setting *fastest);

#endif
