#include "host/cli/report.h"

#include "host/cli/advice.h"

#include <sinter/ranks.h>

#include <inttypes.h>
#include <string.h>

static const char *title_of(sinter_preconditioner preconditioner) {
    static const char *const titles[] = {[SINTER_PRECONDITIONER_JACOBI] = "Jacobi",
                                         [SINTER_PRECONDITIONER_AMG] = "multigrid",
                                         [SINTER_PRECONDITIONER_BLOCK_JACOBI] = "block Jacobi",
                                         [SINTER_PRECONDITIONER_ILU] = "ILU",
                                         [SINTER_PRECONDITIONER_ILUT] = "threshold ILU",
                                         [SINTER_PRECONDITIONER_LU] = "complete LU"};
    const bool has_title =
        (size_t)preconditioner < sizeof titles / sizeof *titles && titles[preconditioner];
    return has_title ? titles[preconditioner] : sinter_preconditioner_name(preconditioner);
}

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
    else
        fprintf(stream, " with the %s preconditioner", title_of(preconditioner));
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
    if (state->chosen->preconditioner == SINTER_PRECONDITIONER_AUTO &&
        first->preconditioner == SINTER_PRECONDITIONER_LU)
        fprintf(stream, "         because %s\n", first->why);
    else if (state->chosen->method == SINTER_METHOD_AUTO && first->method != SINTER_CG)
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

static bool has_factors(const sinter_solve_report *report) {
    return report->factors.preconditioner != SINTER_PRECONDITIONER_NONE;
}

static void print_memory(FILE *stream, int64_t bytes) {
    fprintf(stream, ", %.*f MB", bytes < 10000000 ? 2 : 0, 1e-6 * (double)bytes);
}

/* The time is that of all set-ups, so it stands with the last. */
static void print_hierarchy(FILE *stream, const sinter_solve_report *report) {
    const sinter_hierarchy *hierarchy = &report->hierarchy;
    fprintf(stream, "set-up:  %d level%s", hierarchy->levels, hierarchy->levels == 1 ? "" : "s");
    if (hierarchy->block_size > 1)
        fprintf(stream, " for %d unknowns at each node", hierarchy->block_size);
    print_memory(stream, hierarchy->bytes);
    if (!has_factors(report))
        fprintf(stream, ", %.3g s", report->setup_seconds);
    fputc('\n', stream);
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

static void print_factors(FILE *stream, const sinter_solve_report *report) {
    const sinter_factors *factors = &report->factors;
    fprintf(stream, "set-up:  %s, %" PRId64 " entries", title_of(factors->preconditioner),
            factors->entries);
    print_memory(stream, factors->bytes);
    fprintf(stream, ", %.3g s\n", report->setup_seconds);
    if (factors->failed_pivots == 0)
        return;
    fprintf(stream, "         %" PRId64 " %s row %" PRId64, factors->failed_pivots,
            factors->failed_pivots == 1 ? "pivot failed, in" : "pivots failed, one of them in",
            factors->failed_row + 1);
    if (factors->shift > 0)
        fprintf(stream, ", so the diagonal was multiplied by 1 + %g", factors->shift);
    fputc('\n', stream);
}

static void print_preparations(FILE *stream, const sinter_solve_report *report) {
    if (report->hierarchy.levels > 0)
        print_hierarchy(stream, report);
    if (has_factors(report))
        print_factors(stream, report);
    if (report->lu_entries > 0)
        fprintf(stream,
                "budget:  complete LU is %s it, with an estimate of %.3g entries and %.3g "
                "multiply-adds\n",
                report->lu_is_over_budget ? "over" : "within", report->lu_entries, report->lu_work);
}

/* For a solve that converged. After a failure, the advice says it. Returns whether it warned. */
static bool warn_of_singularity(FILE *stream, const sinter_solve_report *report) {
    const bool has_dropped_pivots = report->factors.preconditioner == SINTER_PRECONDITIONER_LU &&
                                    report->factors.failed_pivots > 0 &&
                                    !report->depends_on_partition;
    if (report->singular_row >= 0)
        fprintf(stream, "warning: " STRUCTURALLY_SINGULAR ", so x is not the only solution.\n",
                report->singular_row + 1);
    else if (has_dropped_pivots)
        fprintf(stream,
                "warning: A is singular, or nearly so: complete LU found no pivot for row %" PRId64
                ". Other x solve the system as well as this one.\n",
                report->factors.failed_row + 1);
    return report->singular_row >= 0 || has_dropped_pivots;
}

void report_column(FILE *stream, const solve_state *state, const outcome *result, int64_t column) {
    const sinter_solve_report *report = &result->reports[column];
    const bool converged = report->reason == SINTER_CONVERGED;
    if (state->task->columns > 1)
        fprintf(stream, "column:  %" PRId64 " of %" PRId64 "\n", column + 1, state->task->columns);
    print_attempts(stream, state, report);
    if (report->setup_seconds > 0) /* later columns reuse them */
        print_preparations(stream, report);
    if (report->depends_on_partition)
        fputs("ranks:   each has looked at its own rows alone, so another count may give other "
              "bits\n",
              stream);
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
    if (converged && !warn_of_singularity(stream, report) &&
        result->error_against_ones > 1e5 * state->chosen->tolerance)
        fputs("         A is ill-conditioned or singular, so a small residual says little of x. A "
              "smaller --tol may help.\n",
              stream);
    if (!converged)
        fprintf(stream, "advice:  %s\n", advise(state, report).text);
    fflush(stream);
}
