/* --output. These complain when they return false. */
#ifndef HOST_CLI_SOLUTION_FILE_H
#define HOST_CLI_SOLUTION_FILE_H

#include "host/cli/solve.h"

/* Whether the solution goes where the report would. */
bool solution_takes_stdout(const options *chosen);

/* Finds what would stop the write, before any long work. True without --output. */
bool solution_check(const options *chosen);

/* Writes x, also the last iterate of a solve that did not converge. An x that overflowed is left
   out with a note, which is no error: the outcome already says so. All ranks call it. */
bool solution_write(sinter_context *ctx, const char *path, const problem *task,
                    const outcome *result);

#endif
