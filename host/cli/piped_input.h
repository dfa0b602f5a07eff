/* A pipe hides which file an input comes from, and mpirun makes one of any standard input. */
#ifndef HOST_CLI_PIPED_INPUT_H
#define HOST_CLI_PIPED_INPUT_H

#include "host/cli/options.h"

/* Complains and returns false if an input is a pipe, and `path` holds what cannot be an earlier
   output of `option` and so may be that input. */
bool check_output_is_not_piped_in(const options *chosen, const char *option, const char *path,
                                  bool is_an_array);

#endif
