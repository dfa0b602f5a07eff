/* What it would take to allow a factorization that is over the budget. */
#ifndef HOST_CLI_BUDGET_H
#define HOST_CLI_BUDGET_H

#include "host/cli/problem.h"

typedef struct budget_advice {
    char text[256];
} budget_advice;

/* Whole sentences that name the options and the memory, for factors of that estimate. */
budget_advice advise_on_budget(const options *chosen, const problem *task, double entries,
                               double work);

#endif
