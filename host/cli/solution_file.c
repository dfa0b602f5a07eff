#include "host/cli/solution_file.h"

#include "host/cli/complain.h"
#include "host/cli/piped_input.h"

#include <sinter/matrix_market.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The path "-" stands for `descriptor`. */
static bool identify(const char *path, int descriptor, struct stat *info) {
    return path && (strcmp(path, "-") == 0 ? fstat(descriptor, info) : stat(path, info)) == 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool solution_takes_stdout(const options *chosen) {
    struct stat output, standard;
    return identify(chosen->output, STDOUT_FILENO, &output) &&
           strcmp(chosen->output, "/dev/null") != 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           same_file(&output, &standard);
}

static bool would_replace(const char *output_path, const char *input_path) {
    struct stat output, input;
    return identify(output_path, STDOUT_FILENO, &output) && S_ISREG(output.st_mode) &&
           identify(input_path, STDIN_FILENO, &input) && same_file(&output, &input);
}

bool solution_check(const options *chosen) {
    if (!chosen->output)
        return true;
    if (chosen->json && solution_takes_stdout(chosen))
        return REJECT("--json and --output %s cannot both use standard output", chosen->output);
    if (would_replace(chosen->output, chosen->matrix) || would_replace(chosen->output, chosen->rhs))
        return REJECT("--output %s would replace an input file", chosen->output);
    return (solution_takes_stdout(chosen) || check_output_is_not_piped_in(chosen)) &&
           succeeded(sinter_mtx_check_writable(chosen->output));
}

static bool holds_a_file(const options *chosen) {
    struct stat info;
    return !solution_takes_stdout(chosen) && stat(chosen->output, &info) == 0 &&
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
