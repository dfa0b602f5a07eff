/* A pipe hides which file an input comes from, and mpirun makes one of any standard input. */
#ifndef HOST_CLI_PIPED_INPUT_H
#define HOST_CLI_PIPED_INPUT_H

#include "host/cli/options.h"

/* Complains and returns false if an input is a pipe, and --output holds what cannot be an earlier
   solution and so may be that input. */
bool check_output_is_not_piped_in(const options *chosen);

#endif
