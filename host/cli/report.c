#include "host/cli/report.h"

#include "host/cli/advice.h"

#include <sinter/ranks.h>

#include <inttypes.h>
#include <string.h>

static void print_method(FILE *stream, sinter_method method, int restart,
                         sinter_preconditioner preconditioner) {
    static const char *const titles[] = {
        [SINTER_CG] = "CG",         [SINTER_PIPELINED_CG] = "pipelined CG",
        [SINTER_MINRES] = "MINRES", [SINTER_BICGSTAB] = "BiCGStab",
        [SINTER_GMRES] = "GMRES",   [SINTER_FGMRES] = "flexible GMRES"};
    const bool has_title = (size_t)method < sizeof titles / sizeof *titles;
    fputs(has_title ? titles[method] : sinter_method_name(method), stream);
    if (restart > 0)
        fprintf(stream, "(%d)", restart);
    if (preconditioner == SINTER_PRECONDITIONER_NONE)
        fputs(" with no preconditioner", stream);
    else if (preconditioner == SINTER_PRECONDITIONER_AMG)
        fputs(" with the multigrid preconditioner", stream);
    else
        fprintf(stream, " with the %s preconditioner",
                preconditioner == SINTER_PRECONDITIONER_JACOBI
                    ? "Jacobi"
                    : sinter_preconditioner_name(preconditioner));
}

static void print_first_method(FILE *stream, const solve_state *state) {
    const sinter_solver_info *first = &state->first;
    fputs("method:  ", stream);
    print_method(stream, first->method, first->restart, first->preconditioner);
    if (state->chosen->preconditioner == SINTER_PRECONDITIONER_AUTO &&
        first->preconditioner == SINTER_PRECONDITIONER_NONE)
        fprintf(stream, " (the diagonal is zero in row %" PRId64 ")",
                state->task->zero_diagonal_row + 1);
    fprintf(stream, ", tolerance %g\n", state->chosen->tolerance);
    if (state->chosen->method == SINTER_METHOD_AUTO && first->method != SINTER_CG)
        fprintf(stream, "         not CG, because %s\n",
                state->task->asymmetry[0] ? state->task->asymmetry : first->why);
}

void report_setup(FILE *stream, const solve_state *state) {
    const sinter_context *ctx = state->ctx;
    const options *chosen = state->chosen;
    const problem *task = state->task;
    if (chosen->matrix)
        fprintf(stream, "matrix:  %s", chosen->matrix);
    else
        fprintf(stream, "matrix:  Poisson %" PRId64 "^3", chosen->poisson);
    fprintf(stream, ", %" PRId64 " x %" PRId64 ", %" PRId64 " entries, %s\n", task->all_rows,
            task->all_rows, task->all_entries, problem_field(task));

    fprintf(stream, "device:  %s\n", sinter_context_name(ctx));
    if (sinter_context_rank_count(ctx) > 1)
        fprintf(stream, "         on the first of %d ranks\n", sinter_context_rank_count(ctx));
    if (strcmp(chosen->device, "auto") == 0 && strncmp(sinter_context_device(ctx), "cpu", 3) == 0)
        fprintf(stream, "         %s\n", sinter_context_reason(ctx));

    print_first_method(stream, state);
    fflush(stream); /* the solve may be long */
}

static void print_iterations(FILE *stream, int64_t count) {
    fprintf(stream, "%" PRId64 " iteration%s", count, count == 1 ? "" : "s");
}

/* The set-up has shown the first method, unless an earlier column has changed it. */
static void print_attempts(FILE *stream, const solve_state *state,
                           const sinter_solve_report *report) {
    for (int a = 0; a < report->attempt_count; ++a) {
        const sinter_attempt *tried = &report->attempts[a];
        if (a > 0 || tried->method != state->first.method ||
            tried->preconditioner != state->first.preconditioner) {
            fputs(a > 0 ? "then:    " : "method:  ", stream);
            print_method(stream, tried->method, tried->restart, tried->preconditioner);
            fprintf(stream, ", because %s\n", tried->why);
        }
        if (a + 1 < report->attempt_count) {
            if (tried->reason == SINTER_TOO_SLOW) /* which is no failure */
                fputs("         set aside as too slow after ", stream);
            else
                fprintf(stream, "         gave up (%s) after ", sinter_reason_name(tried->reason));
            print_iterations(stream, tried->iterations);
            fputc('\n', stream);
        }
    }
}

static void print_hierarchy(FILE *stream, const sinter_solve_report *report) {
    const sinter_hierarchy *hierarchy = &report->hierarchy;
    fprintf(stream, "set-up:  %d level%s", hierarchy->levels, hierarchy->levels == 1 ? "" : "s");
    if (hierarchy->block_size > 1)
        fprintf(stream, " for %d unknowns at each node", hierarchy->block_size);
    fprintf(stream, ", %.*f MB, %.3g s\n", hierarchy->bytes < 10000000 ? 2 : 0,
            1e-6 * (double)hierarchy->bytes, report->setup_seconds);
    int64_t most_entries = 0;
    for (int level = 0; level < hierarchy->levels; ++level)
        if (hierarchy->entries[level] > most_entries)
            most_entries = hierarchy->entries[level];
    const int rows_width = snprintf(NULL, 0, "%" PRId64, hierarchy->rows[0]),
              entries_width = snprintf(NULL, 0, "%" PRId64, most_entries);
    for (int level = 0; level < hierarchy->levels; ++level)
        fprintf(stream, "         %*" PRId64 " rows, %*" PRId64 " entries\n", rows_width,
                hierarchy->rows[level], entries_width, hierarchy->entries[level]);
}

void report_column(FILE *stream, const solve_state *state, const outcome *result, int64_t column) {
    const sinter_solve_report *report = &result->reports[column];
    const bool converged = report->reason == SINTER_CONVERGED;
    if (state->task->columns > 1)
        fprintf(stream, "column:  %" PRId64 " of %" PRId64 "\n", column + 1, state->task->columns);
    print_attempts(stream, state, report);
    if (report->hierarchy.levels > 0 && report->setup_seconds > 0) /* later columns reuse it */
        print_hierarchy(stream, report);
    if (converged)
        fputs("result:  converged in ", stream);
    else
        fprintf(stream, "result:  not converged (%s) after ", sinter_reason_name(report->reason));
    print_iterations(stream, report->iterations);
    fprintf(stream, ", relative residual %.2e (scaled %.2e), %.3g s\n", report->relative_residual,
            report->scaled_residual, result->last_seconds);
    if (!state->chosen->rhs)
        fprintf(stream, "error:   %.2e at most, against the ones that b was made from\n",
                result->error_against_ones);
    if (converged && result->error_against_ones > 1e5 * state->chosen->tolerance)
        fputs("         A is ill-conditioned or singular, so a small residual says little of x. A "
              "smaller --tol may help.\n",
              stream);
    if (!converged)
        fprintf(stream, "advice:  %s\n", advise(state, report).text);
    fflush(stream);
}
