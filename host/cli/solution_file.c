#include "host/cli/solution_file.h"

#include "host/cli/complain.h"
#include "host/cli/paths.h"

#include <sinter/matrix_market.h>

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

static bool holds_a_file(const options *chosen) {
    struct stat info;
    return !output_takes_stdout(chosen->output) && stat(chosen->output, &info) == 0 &&
           S_ISREG(info.st_mode);
}

bool solution_write(const solve_state *state, const outcome *result) {
    const problem *task = state->task;
    const char *path = state->chosen->output;
    const sinter_tensor x = sinter_matrix(result->solution, task->a.dtype, task->all_rows,
                                          task->columns, 1, task->all_rows);
    if (result->failures == 0)
        return succeeded(sinter_mtx_write_columns(path, &x, NULL));
    if (holds_a_file(state->chosen)) {
        complain("%s was left as it was, because the solve did not converge", path);
        return true;
    }
    const sinter_solve_report *worst = &result->reports[result->worst];
    char columns[96] = "", comment[256];
    if (task->columns > 1)
        snprintf(columns, sizeof columns,
                 " for %" PRId64 " of the columns, worst for column %" PRId64, result->failures,
                 result->worst + 1);
    snprintf(comment, sizeof comment,
             "The solve did not converge%s (%s): the relative residual is %.2e, and the scaled one "
             "%.2e.",
             columns, sinter_reason_name(worst->reason), worst->relative_residual,
             worst->scaled_residual);
    return succeeded(sinter_mtx_write_columns(path, &x, comment));
}
