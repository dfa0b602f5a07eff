/* What to try after a solve that did not converge: only what has not been tried. */
#ifndef HOST_CLI_ADVICE_H
#define HOST_CLI_ADVICE_H

#include "host/cli/solve.h"

typedef struct advice {
    char text[640]; /* "" after convergence */
} advice;

advice advise(const solve_state *state, const sinter_solve_report *report);

#endif
