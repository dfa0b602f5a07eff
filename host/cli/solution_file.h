/* --output. It complains when it returns false. */
#ifndef HOST_CLI_SOLUTION_FILE_H
#define HOST_CLI_SOLUTION_FILE_H

#include "host/cli/solve.h"

/* Writes x, on rank 0. One that did not converge says so in a comment, and never replaces a file:
   it is left out with a note, which is no error, since the outcome already says so. */
bool solution_write(const solve_state *state, const outcome *result);

#endif
