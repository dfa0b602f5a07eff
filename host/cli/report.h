/* The report for people: what is about to be solved, and then each column's outcome. */
#ifndef HOST_CLI_REPORT_H
#define HOST_CLI_REPORT_H

#include "host/cli/solve.h"

#include <stdio.h>

void report_setup(FILE *stream, const solve_state *state);
void report_column(FILE *stream, const solve_state *state, const outcome *result, int64_t column);

#endif
