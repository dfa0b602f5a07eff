#include "host/cli/solve.h"

#include "host/cli/complain.h"
#include "host/cli/modes.h"
#include "host/cli/progress.h"
#include "host/cli/ranks.h"
#include "host/cli/solver_error.h"
#include "host/cli/structure.h"

#include <sinter/ranks.h>
#include <sinter/reduce.h>
#include <sinter/update.h>

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static size_t bytes_of(const problem *task, int64_t elements) {
    return (size_t)elements * sinter_dtype_size(task->a.dtype);
}

static bool allocate(solve_state *state, outcome *result) {
    const problem *task = state->task;
    const int64_t kept = own_rank() == 0 ? task->all_rows * task->columns : task->a.rows;
    result->reports = calloc((size_t)task->columns, sizeof *result->reports);
    result->solution = malloc(state->chosen->output ? bytes_of(task, kept + 1) : 1);
    return ((result->reports && result->solution) ||
            REJECT("out of memory for a host copy of the solution")) &&
           succeeded(sinter_tensor_alloc(state->ctx, task->a.dtype, 1, &task->a.rows, &state->b)) &&
           succeeded(sinter_tensor_alloc(state->ctx, task->a.dtype, 1, &task->a.rows, &state->x));
}

static bool create_solver(solve_state *state, const sinter_tensor *modes) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = state->matrix;
    setup.method = state->chosen->method;
    setup.restart = (int)state->chosen->restart;
    setup.preconditioner = state->chosen->preconditioner;
    setup.block_size = (int)state->chosen->block_size;
    setup.coordinates = state->chosen->coordinates ? modes : NULL;
    setup.near_null = state->chosen->near_null ? modes : NULL;
    setup.drop_tolerance = state->chosen->drop_tolerance;
    setup.fill_ratio = state->chosen->fill_ratio;
    setup.max_factor_entries = state->chosen->max_factor_entries;
    setup.max_factor_work = state->chosen->max_factor_work;
    progress_watch_setup(&setup);
    state->first = (sinter_solver_info)SINTER_SOLVER_INFO_INIT;
    const double start = seconds_now();
    const sinter_status status = sinter_solver_create(state->ctx, &setup, &state->solver);
    state->creation_seconds = seconds_now() - start;
    progress_erase();
    return solver_succeeded(status, state->chosen, state->task) &&
           succeeded(sinter_solver_get_info(state->solver, &state->first));
}

/* A file's entries stay until the solver has said which of them is worth showing. */
bool solve_prepare(solve_state *state, outcome *result) {
    problem *task = state->task;
    sinter_tensor modes = {0};
    if (!modes_load(state->ctx, state->chosen, task, &modes))
        return false;
    if (!succeeded(sinter_context_rank_count(state->ctx) > 1
                       ? sinter_csr_create_partitioned(state->ctx, &task->a, &state->matrix)
                       : sinter_csr_create(state->ctx, &task->a, &state->matrix)))
        return false;
    const bool has_file = task->matrix_file.row_offsets != NULL;
    if (!has_file)
        problem_free_matrix(task);
    if (!create_solver(state, &modes))
        return false;
    if (has_file && state->first.asymmetric_row >= 0)
        describe_asymmetry(&task->matrix_file, state->first.asymmetric_row,
                           state->first.asymmetric_column, task->asymmetry, sizeof task->asymmetry);
    problem_free_matrix(task);
    return all_succeeded(allocate(state, result));
}

/* Borrows x for the ones that b defaults to A times: the solve does not read it. */
static bool fill_b(const solve_state *state, int64_t column) {
    const problem *task = state->task;
    sinter_tensor b = state->b, x = state->x;
    if (state->chosen->rhs)
        return all_succeeded(succeeded(sinter_upload(
            state->ctx, (const char *)task->b + bytes_of(task, column * task->pitch), &b)));
    return all_succeeded(succeeded(sinter_fill(state->ctx, sinter_real(1), &x))) &&
           all_succeeded(succeeded(sinter_csr_multiply(state->ctx, state->matrix, &x, &b)));
}

static bool run_solver(const solve_state *state, int64_t column, outcome *result) {
    sinter_solve_report *report = &result->reports[column];
    sinter_solve_options limits = SINTER_SOLVE_OPTIONS_INIT;
    sinter_tensor x = state->x;
    limits.tolerance = state->chosen->tolerance;
    limits.max_iterations = state->chosen->max_iterations;
    if (state->chosen->history && !all_succeeded(history_begin_column(&result->history, &limits)))
        return false;
    progress_watch_solve(state->task->all_entries, &limits);
    *report = (sinter_solve_report)SINTER_SOLVE_REPORT_INIT;
    const double start = seconds_now();
    const sinter_status status =
        sinter_solve(state->ctx, state->solver, &limits, &state->b, &x, report);
    result->last_seconds = seconds_now() - start + (column == 0 ? state->creation_seconds : 0);
    progress_erase();
    if (limits.history)
        history_end_column(&result->history, report->iterations);
    return status == SINTER_NOT_CONVERGED || solver_succeeded(status, state->chosen, state->task);
}

/* Borrows b for the ones. */
static bool measure_error(const solve_state *state, double *error) {
    sinter_tensor ones = state->b;
    return all_succeeded(succeeded(sinter_fill(state->ctx, sinter_real(1), &ones))) &&
           succeeded(sinter_max_deviation(state->ctx, &state->x, &ones, error));
}

static bool keep_x(const solve_state *state, int64_t column, char *solution) {
    const problem *task = state->task;
    char *place = solution + (own_rank() == 0 ? bytes_of(task, column * task->all_rows) : 0);
    if (!all_succeeded(succeeded(sinter_download(state->ctx, &state->x, place))))
        return false;
    collect_on_first(place, bytes_of(task, task->a.rows));
    return true;
}

static void rank_column(int64_t column, outcome *result) {
    const sinter_solve_report *report = &result->reports[column],
                              *worst = &result->reports[result->worst];
    const bool has_failed = report->reason != SINTER_CONVERGED;
    if (has_failed == (result->failures > 0) ? report->scaled_residual > worst->scaled_residual
                                             : has_failed)
        result->worst = column;
    result->failures += has_failed;
}

static int64_t peak_memory_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return largest_of_all((int64_t)usage.ru_maxrss * 1024);
}

bool solve_column(const solve_state *state, int64_t column, outcome *result) {
    if (!fill_b(state, column) || !run_solver(state, column, result))
        return false;
    result->seconds += result->last_seconds;
    result->setup_seconds += result->reports[column].setup_seconds;
    result->peak_memory_bytes = peak_memory_bytes();
    rank_column(column, result);
    return (state->chosen->rhs || measure_error(state, &result->error_against_ones)) &&
           (!state->chosen->output || keep_x(state, column, result->solution));
}

void outcome_free(outcome *result) {
    free(result->reports);
    free(result->solution);
    history_free(&result->history);
}
