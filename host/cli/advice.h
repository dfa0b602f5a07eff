/* What to try after a solve that did not converge. */
#ifndef HOST_CLI_ADVICE_H
#define HOST_CLI_ADVICE_H

#include "host/cli/problem.h"

typedef struct advice {
    char text[640]; /* "" after convergence */
} advice;

advice advise(const problem *task, const sinter_solve_report *report);

#endif
