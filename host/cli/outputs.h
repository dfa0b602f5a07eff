/* What the files that the command writes must keep clear of: the inputs, the report and each other.
 */
#ifndef HOST_CLI_OUTPUTS_H
#define HOST_CLI_OUTPUTS_H

#include "host/cli/options.h"

/* Whether a file goes where the report would. */
bool outputs_take_stdout(const options *chosen);

/* Finds what would stop a write, before any long work. Complains when it returns false. */
bool outputs_check(const options *chosen);

#endif
