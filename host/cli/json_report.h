/* The report for programs. docs/sinter-solve.md lists its members. */
#ifndef HOST_CLI_JSON_REPORT_H
#define HOST_CLI_JSON_REPORT_H

#include "host/cli/solve.h"

#include <stdio.h>

void report_json(FILE *stream, const solve_state *state, const outcome *result);

#endif
