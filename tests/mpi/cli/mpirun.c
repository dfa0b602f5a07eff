#include "tests/mpi/cli/mpirun.h"

#include "tests/support/backends.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

command_result run_job(int status, const char *job) {
    cr_assert(getenv("SINTER_MPIRUN") && getenv("SINTER_SOLVE_MPI"),
              "SINTER_MPIRUN must be mpirun with its options, and SINTER_SOLVE_MPI a full path");
    char line[3 * PATH_MAX];
    snprintf(line, sizeof line, "timeout 60 $SINTER_MPIRUN </dev/null >out 2>err %s", job);
    const int ending = system(line);
    cr_assert(ending != -1 && WIFEXITED(ending), "%s did not exit", job);
    command_result result = {.status = WEXITSTATUS(ending)};
    read_text("out", result.out, sizeof result.out);
    read_text("err", result.err, sizeof result.err);
    cr_assert_eq(result.status, status, "%s exited %d, not %d:\n%s%s", job, result.status, status,
                 result.out, result.err);
    return result;
}

command_result run_ranks(int status, int ranks, const char *format, ...) {
    char job[2 * PATH_MAX];
    const size_t length =
        (size_t)snprintf(job, sizeof job, "-n %d \"$SINTER_SOLVE_MPI\" --device cpu:1 ", ranks);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job + length, sizeof job - length, format, arguments);
    va_end(arguments);
    return run_job(status, job);
}

void expect_one_complaint(const command_result *run, const char *cause) {
    static const char prefix[] = "sinter-solve-mpi: ";
    const char *message = strstr(run->err, prefix);
    cr_assert(message && (message == run->err || message[-1] == '\n') &&
                  !strstr(message + 1, prefix),
              "not exactly one message:\n%s", run->err);
    const char *found = strstr(message, cause);
    cr_expect(found && found < message + strcspn(message, "\n"), "no \"%s\" in:\n%s", cause,
              message);
    cr_expect_str_empty(run->out, "it printed %s", run->out);
}

void require_gpu(void) {
    sinter_context_destroy(open_backend("cuda"));
}
