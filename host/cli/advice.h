/* What to try after a solve that did not converge: only what has not been tried. */
#ifndef HOST_CLI_ADVICE_H
#define HOST_CLI_ADVICE_H

#include "host/cli/solve.h"

#include <inttypes.h>

/* A format that takes the row, from 1. */
#define STRUCTURALLY_SINGULAR \
    "A is structurally singular: no nonzero entry is left for a pivot in row %" PRId64

typedef struct advice {
    char text[1024]; /* "" after convergence */
} advice;

advice advise(const solve_state *state, const sinter_solve_report *report);

#endif
