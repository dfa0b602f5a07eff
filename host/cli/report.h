/* What the command prints: a report in two parts for people, or one JSON object. */
#ifndef HOST_CLI_REPORT_H
#define HOST_CLI_REPORT_H

#include "host/cli/solve.h"

#include <stdio.h>

void report_setup(FILE *stream, const sinter_context *ctx, const options *chosen,
                  const problem *task);
void report_outcome(FILE *stream, const problem *task, const outcome *result);
void report_json(FILE *stream, const sinter_context *ctx, const options *chosen,
                 const problem *task, const outcome *result);

#endif
