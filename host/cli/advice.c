#include "host/cli/advice.h"

#include "host/cli/budget.h"

#include <sinter/block.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static void append(advice *given, const char *sentence) {
    const size_t used = strlen(given->text);
    snprintf(given->text + used, sizeof given->text - used, "%s%s", used ? " " : "", sentence);
}

/* With room to spare, since another tolerance takes another path. */
static void suggest_tolerance(advice *given, const sinter_solve_report *report) {
    const double reached = fmax(report->scaled_residual, report->relative_residual);
    char sentence[96];
    snprintf(sentence, sizeof sentence, "If this x is good enough, set --tol 1e%d.",
             (int)ceil(log10(2 * reached)));
    if (reached < 0.05)
        append(given, sentence);
}

static bool assumes_hermitian(sinter_method method) {
    return method == SINTER_CG || method == SINTER_PIPELINED_CG || method == SINTER_MINRES;
}

static bool has_tried(const sinter_solve_report *report, sinter_preconditioner preconditioner) {
    for (int a = 0; a < report->attempt_count; ++a)
        if (report->attempts[a].preconditioner == preconditioner)
            return true;
    return false;
}

static void suggest_budget(advice *given, const solve_state *state,
                           const sinter_solve_report *report) {
    if (report->lu_entries == 0) {
        append(given, "The budget is too small even to estimate complete LU: raise "
                      "--max-factor-entries and --max-factor-work.");
        return;
    }
    char sentence[128];
    snprintf(sentence, sizeof sentence,
             "Complete LU would take about %.3g entries and %.3g multiply-adds.",
             report->lu_entries, report->lu_work);
    append(given, sentence);
    append(given,
           advise_on_budget(state->chosen, state->task, report->lu_entries, report->lu_work).text);
}

/* For a solve that has not had complete LU. */
static void suggest_stronger(advice *given, const solve_state *state,
                             const sinter_solve_report *report) {
    const options *chosen = state->chosen;
    const int restart = report->attempts[report->attempt_count - 1].restart;
    const bool has_run_out = chosen->method == SINTER_METHOD_AUTO &&
                             chosen->preconditioner == SINTER_PRECONDITIONER_AUTO &&
                             report->reason != SINTER_ITERATION_LIMIT;
    if (chosen->preconditioner != SINTER_PRECONDITIONER_AUTO)
        append(given, "Leave out --precond, so that it is chosen for you.");
    if (report->hierarchy.block_size > 1 && !chosen->coordinates && !chosen->near_null)
        append(given, "If this is elasticity, give multigrid the nodes' --coordinates.");
    if (restart > 0 && restart < SINTER_MAX_BLOCK && restart < state->task->all_rows) {
        char sentence[96];
        snprintf(sentence, sizeof sentence, "Raise --restart above %d, which takes more memory.",
                 restart);
        append(given, sentence);
    }
    if (has_tried(report, SINTER_PRECONDITIONER_ILUT) &&
        (chosen->drop_tolerance > 0 || isfinite(chosen->fill_ratio)))
        append(given,
               chosen->drop_tolerance == 0 ? "Raise --fill-ratio, for a stronger threshold ILU."
               : isinf(chosen->fill_ratio)
                   ? "Lower --drop-tol, for a stronger threshold ILU."
                   : "Lower --drop-tol and raise --fill-ratio, for a stronger threshold ILU.");
    if (report->lu_is_over_budget)
        suggest_budget(given, state, report);
    else if (has_run_out && !report->depends_on_partition)
        append(given, "Try --precond lu, which solves directly.");
}

static void suggest_another_way(advice *given, const solve_state *state,
                                const sinter_solve_report *report) {
    const bool is_automatic = state->chosen->method == SINTER_METHOD_AUTO;
    if (!is_automatic)
        append(given, "Leave out --method, so that other methods are tried.");
    if (!has_tried(report, SINTER_PRECONDITIONER_LU))
        suggest_stronger(given, state, report);
    else if (is_automatic && report->reason != SINTER_ITERATION_LIMIT &&
             !report->depends_on_partition)
        append(given,
               "Even complete LU has failed, so A is too ill-conditioned for double precision.");
    if (report->depends_on_partition)
        append(given, "Solve on fewer ranks, since each factors only its own rows.");
}

static void explain_singular_row(advice *given, int64_t row) {
    char sentences[256];
    snprintf(
        sentences, sizeof sentences,
        STRUCTURALLY_SINGULAR
        ". Check for an equation without "
        "entries, an unknown that is in no equation, or equations that share too few unknowns.",
        row + 1);
    append(given, sentences);
}

advice advise(const solve_state *state, const sinter_solve_report *report) {
    advice given = {""};
    if (report->reason == SINTER_CONVERGED)
        return given;
    if (assumes_hermitian(report->method) && state->task->asymmetry[0])
        snprintf(given.text, sizeof given.text,
                 "%s assumes that A equals its conjugate transpose, yet %s.",
                 report->method == SINTER_MINRES ? "MINRES" : "CG", state->task->asymmetry);
    if (state->chosen->tolerance == 0) {
        append(&given, "--tol 0 asks for a fixed count of iterations. Set a tolerance above 0.");
    } else if (report->reason == SINTER_ROUNDING_LEVEL) {
        append(&given,
               "x is as good as double precision allows, so more iterations will not help.");
        suggest_tolerance(&given, report);
    } else if (report->singular_row >= 0) {
        explain_singular_row(&given, report->singular_row);
        suggest_tolerance(&given, report);
    } else if (report->looks_singular && !given.text[0]) {
        append(&given,
               "The matrix looks singular, with a b that it cannot reach. Check for a missing "
               "boundary condition, or an equation that repeats others.");
        suggest_tolerance(&given, report);
    } else if (report->reason == SINTER_NOT_FINITE) {
        append(&given, "A number overflowed. Check that b and the solution lie within 1e308.");
    } else {
        if (report->reason == SINTER_ITERATION_LIMIT)
            append(&given, "Raise --max-iterations.");
        if (report->reason == SINTER_INDEFINITE)
            append(&given, "CG needs a definite matrix, and this one is indefinite or singular.");
        suggest_another_way(&given, state, report);
        suggest_tolerance(&given, report);
    }
    return given;
}
