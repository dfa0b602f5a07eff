#include "host/cli/solve.h"

#include "host/cli/complain.h"
#include "host/cli/ranks.h"

#include <sinter/ranks.h>
#include <sinter/update.h>

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* Each update of the progress line costs a wait, so short iterations get fewer of them. */
enum { LARGE_MATRIX_ENTRIES = 10000000, PROGRESS_EVERY_LARGE = 10, PROGRESS_EVERY = 100 };

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int show_progress(void *terminal, int64_t iterations, double relative_residual) {
    fprintf(terminal, ERASE_LINE "iteration %" PRId64 ", relative residual %.2e", iterations,
            relative_residual);
    return 0;
}

static bool allocate_vector(sinter_context *ctx, const problem *task, sinter_tensor *vector) {
    return succeeded(sinter_tensor_alloc(ctx, task->a.dtype, 1, &task->a.rows, vector));
}

static bool fill_vectors(sinter_context *ctx, problem *task, sinter_tensor *b, sinter_tensor *x) {
    if (!allocate_vector(ctx, task, b) || (task->b && !succeeded(sinter_upload(ctx, task->b, b))))
        return false;
    problem_free_arrays(task);
    return allocate_vector(ctx, task, x) && succeeded(sinter_fill(ctx, sinter_real(1), x));
}

/* Borrows x for the ones that b defaults to A times: the solve does not read it. */
static bool move_to_device(sinter_context *ctx, problem *task, sinter_csr **a, sinter_tensor *b,
                           sinter_tensor *x) {
    const bool has_rhs = task->b != NULL;
    return succeeded(sinter_context_rank_count(ctx) > 1
                         ? sinter_csr_create_partitioned(ctx, &task->a, a)
                         : sinter_csr_create(ctx, &task->a, a)) &&
           all_succeeded(fill_vectors(ctx, task, b, x)) &&
           (has_rhs || all_succeeded(succeeded(sinter_csr_multiply(ctx, *a, x, b))));
}

static int64_t peak_memory_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return largest_of_all((int64_t)usage.ru_maxrss * 1024);
}

bool solve_problem(sinter_context *ctx, const options *chosen, problem *task, outcome *result) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = task->method;
    setup.restart = (int)chosen->restart;
    setup.preconditioner = task->preconditioner;
    sinter_tensor b;
    sinter_solver *solver = NULL;
    if (!move_to_device(ctx, task, &setup.matrix, &b, &result->x) ||
        !succeeded(sinter_solver_create(ctx, &setup, &solver)))
        return false;

    sinter_solve_options limits = SINTER_SOLVE_OPTIONS_INIT;
    limits.tolerance = chosen->tolerance;
    limits.max_iterations = chosen->max_iterations;
    if (own_rank() == 0 && isatty(STDERR_FILENO)) {
        limits.monitor = show_progress;
        limits.monitor_user = stderr;
        limits.monitor_every =
            task->all_entries >= LARGE_MATRIX_ENTRIES ? PROGRESS_EVERY_LARGE : PROGRESS_EVERY;
    }
    result->report = (sinter_solve_report)SINTER_SOLVE_REPORT_INIT;
    const double start = seconds_now();
    const sinter_status status =
        sinter_solve(ctx, solver, &limits, &b, &result->x, &result->report);
    result->seconds = seconds_now() - start;
    if (limits.monitor)
        fputs(ERASE_LINE, stderr);
    result->peak_memory_bytes = peak_memory_bytes();
    return succeeded(status);
}
