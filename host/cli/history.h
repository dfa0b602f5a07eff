/* --history: the residuals of every column's iterations, as CSV. These complain when they return
   false. */
#ifndef HOST_CLI_HISTORY_H
#define HOST_CLI_HISTORY_H

#include <sinter/solver.h>

#include <stdbool.h>

/* Starts zeroed. */
typedef struct residual_history {
    double *residuals; /* of each column in turn, from iteration 0 */
    int64_t count;
    int64_t *lengths; /* of each column's part */
    int64_t columns;  /* solved so far */
} residual_history;

/* Makes room for one more column, and points `limits` at it. */
bool history_begin_column(residual_history *history, sinter_solve_options *limits);
void history_end_column(residual_history *history, int64_t iterations);

bool history_write(const char *path, const residual_history *history);
void history_free(residual_history *history);

#endif
