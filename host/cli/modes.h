/* What multigrid is told of a system of equations: --block-size, --coordinates and --near-null. */
#ifndef HOST_CLI_MODES_H
#define HOST_CLI_MODES_H

#include "host/cli/problem.h"

/* Checks these options against the problem, and puts the rank's rows of the file that they
   name, if any, into the context as `modes`. All ranks succeed, or all fail and one complains. */
bool modes_load(sinter_context *ctx, const options *chosen, const problem *task,
                sinter_tensor *modes);

#endif
