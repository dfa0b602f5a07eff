/* The work on the device. What it allocates there lives until the context is destroyed. */
#ifndef HOST_CLI_SOLVE_H
#define HOST_CLI_SOLVE_H

#include "host/cli/problem.h"

typedef struct outcome {
    sinter_solve_report report;
    double seconds;            /* in sinter_solve alone */
    int64_t peak_memory_bytes; /* resident, on the rank with the most */
    sinter_tensor x;           /* this rank's part, on the device */
} outcome;

/* Frees the problem's arrays once the device has them. Shows progress if standard error is a
   terminal. All ranks return false on an error, but not when the solve fails to converge. */
bool solve_problem(sinter_context *ctx, const options *chosen, problem *task, outcome *result);

#endif
