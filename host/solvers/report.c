#include "host/solvers/report.h"

#include "device/solvers/formulas/check.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *name, *cause;
} reasons[] = {
    [SINTER_CONVERGED] = {"converged", NULL},
    [SINTER_ITERATION_LIMIT] = {"iteration_limit", "max_iterations came first"},
    [SINTER_STAGNATION] = {"stagnation", "the residual no longer falls"},
    [SINTER_BREAKDOWN] = {"breakdown", "the method would have to divide by zero"},
    [SINTER_INDEFINITE] = {"indefinite", "the matrix or the preconditioner is not definite"},
    [SINTER_NOT_FINITE] = {"not_finite", "the data hold NaN or Inf, or a number overflowed"},
    [SINTER_STOPPED] = {"stopped", NULL},
    [SINTER_DIVERGED] = {"diverged", "the residual grew"},
    [SINTER_ROUNDING_LEVEL] = {"rounding_level",
                               "x is as good as its type allows, so the tolerance is too small"},
    [SINTER_TOO_SLOW] = {"too_slow", "another method promised to be faster"}};

const char *sinter_reason_name(sinter_reason reason) {
    return (size_t)reason < sizeof reasons / sizeof *reasons ? reasons[reason].name : "unknown";
}

static sinter_reason reason_of(const krylov_control *control) {
    static const sinter_reason of_stop[] = {[KRYLOV_ITERATION_LIMIT] = SINTER_ITERATION_LIMIT,
                                            [KRYLOV_HALTED] = SINTER_STOPPED,
                                            [KRYLOV_INDEFINITE] = SINTER_INDEFINITE,
                                            [KRYLOV_BREAKDOWN] = SINTER_BREAKDOWN,
                                            [KRYLOV_NOT_FINITE] = SINTER_NOT_FINITE,
                                            [KRYLOV_DIVERGED] = SINTER_DIVERGED,
                                            [KRYLOV_STAGNATION] = SINTER_STAGNATION,
                                            [KRYLOV_CONVERGED] = SINTER_CONVERGED,
                                            [KRYLOV_TOO_SLOW] = SINTER_TOO_SLOW};
    return of_stop[control->stop];
}

void report_add_attempt(sinter_solve_report *report, const attempt *ended,
                        const krylov_control *control) {
    const choice *chosen = &ended->chosen;
    if (ended->m->levels.levels > 0)
        report->hierarchy = ended->m->levels;
    if (ended->m->factors.preconditioner != SINTER_PRECONDITIONER_NONE)
        report->factors = ended->m->factors;
    report->depends_on_partition |=
        preconditioner_is_of_blocks(ended->system, chosen->preconditioner);
    report->attempts[report->attempt_count++] =
        (sinter_attempt){chosen->method,
                         chosen->preconditioner,
                         chosen->restart,
                         reason_of(control),
                         control->found.iterations - report->iterations,
                         chosen->why};
    report->iterations = control->found.iterations;
}

/* Where only rounding is left, it is what any method trips over. */
void report_finish(sinter_solve_report *report, const krylov_control *control) {
    sinter_attempt *last = &report->attempts[report->attempt_count - 1];
    const krylov_quality *best = &control->found.best;
    const bool has_failed =
        krylov_is_failure((krylov_stop)control->stop) && control->stop != KRYLOV_NOT_FINITE;
    const bool is_at_rounding_level = check_is_at_rounding_level(control);
    if (has_failed && is_at_rounding_level && !control->rules.is_fixed_count)
        last->reason = SINTER_ROUNDING_LEVEL;
    report->reason = control->stop == KRYLOV_HALTED ? SINTER_STOPPED : last->reason;
    report->method = last->method;
    report->preconditioner = last->preconditioner;
    report->residual = sinter_canonical(best->residual);
    report->relative_residual = sinter_canonical(best->plain);
    report->scaled_residual = sinter_canonical(best->scaled);
    report->tolerance = control->rules.tolerance;
    report->looks_singular = (control->found.looks_singular || report->singular_row >= 0) &&
                             report->reason != SINTER_CONVERGED && !is_at_rounding_level;
}

/* What is known of the cause, as the end of a sentence. */
static void describe_cause(const sinter_solve_report *report, char *text, size_t bytes) {
    if (report->singular_row >= 0)
        snprintf(text, bytes,
                 ", and the matrix is structurally singular: no nonzero entry is left for a pivot "
                 "in row %" PRId64 " (counted from 0)",
                 report->singular_row);
    else if (report->looks_singular)
        snprintf(text, bytes, ", and the matrix looks singular");
    else if (report->lu_is_over_budget && report->lu_entries > 0 &&
             report->reason != SINTER_ROUNDING_LEVEL)
        snprintf(
            text, bytes,
            ". Complete LU would take about %.3g entries and %.3g multiply-adds: raise "
            "max_factor_entries "
            "and max_factor_work to allow it, or supply a preconditioner that suits the problem",
            report->lu_entries, report->lu_work);
}

sinter_status report_miss(const sinter_solve_report *report) {
    char cause[256] = "";
    describe_cause(report, cause, sizeof cause);
    return FAIL(SINTER_NOT_CONVERGED,
                "not converged (%s) after %" PRId64 " iterations, the last method being %s: %s%s. "
                "The relative residual is %.3g, the scaled one %.3g, and the tolerance %.3g",
                reasons[report->reason].name, report->iterations,
                sinter_method_name(report->method), reasons[report->reason].cause, cause,
                report->relative_residual, report->scaled_residual, report->tolerance);
}
