#include "host/cli/solution_file.h"

#include "host/cli/complain.h"
#include "host/cli/piped_input.h"
#include "host/cli/ranks.h"

#include <sinter/matrix_market.h>

#include <stdlib.h>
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

static bool write_host_copy(const char *path, const sinter_tensor *x, sinter_reason reason) {
    const sinter_status status = sinter_mtx_write_vector(path, x);
    if (status != SINTER_INVALID_ARGUMENT || reason == SINTER_CONVERGED)
        return succeeded(status);
    complain("%s was not written, because x holds NaN or Inf", path);
    return true;
}

bool solution_write(sinter_context *ctx, const char *path, const problem *task,
                    const outcome *result) {
    const bool writes = own_rank() == 0;
    const int64_t length = writes ? task->all_rows : result->x.shape[0];
    const size_t element_bytes = sinter_dtype_size(result->x.dtype);
    void *values = calloc((size_t)length + 1, element_bytes);
    bool written = all_succeeded(values ? succeeded(sinter_download(ctx, &result->x, values))
                                        : REJECT("out of memory for a host copy of the solution"));
    if (written) {
        const sinter_tensor x = sinter_vector(values, result->x.dtype, length);
        collect_on_first(values, (size_t)result->x.shape[0] * element_bytes);
        written = all_succeeded(!writes || write_host_copy(path, &x, result->report.reason));
    }
    free(values);
    return written;
}
