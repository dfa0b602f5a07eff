/* The errors of making a solver and of solving, in the command's terms. */
#ifndef HOST_CLI_SOLVER_ERROR_H
#define HOST_CLI_SOLVER_ERROR_H

#include "host/cli/problem.h"

/* Complains unless `status` is SINTER_OK, with options for the C fields and rows from 1. */
bool solver_succeeded(sinter_status status, const options *chosen, const problem *task);

#endif
