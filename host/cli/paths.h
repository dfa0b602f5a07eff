/* Which file a path on the command line leads to. Any path may be NULL, and leads nowhere then. */
#ifndef HOST_CLI_PATHS_H
#define HOST_CLI_PATHS_H

#include <stdbool.h>

bool output_takes_stdout(const char *output);
bool output_replaces_input(const char *output, const char *input);

/* Whether the second would replace the first, even if neither exists yet. */
bool outputs_collide(const char *first, const char *second);

#endif
