/* --output. These complain when they return false. */
#ifndef HOST_CLI_SOLUTION_FILE_H
#define HOST_CLI_SOLUTION_FILE_H

#include "host/cli/solve.h"

/* Whether the solution goes where the report would. */
bool solution_takes_stdout(const options *chosen);

/* Finds what would stop the write, before any long work. True without --output. */
bool solution_check(const options *chosen);

/* Writes x, on rank 0. One that did not converge says so in a comment, and never replaces a file:
   it is left out with a note, which is no error, since the outcome already says so. */
bool solution_write(const solve_state *state, const outcome *result);

#endif
