#include "host/cli/advice.h"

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

static void suggest_another_way(advice *given, const solve_state *state,
                                const sinter_solve_report *report) {
    const options *chosen = state->chosen;
    const int restart = report->attempts[report->attempt_count - 1].restart;
    const bool may_restart_later =
        restart > 0 && restart < SINTER_MAX_BLOCK && restart < state->task->all_rows;
    if (chosen->method != SINTER_METHOD_AUTO)
        append(given, "Leave out --method, so that other methods are tried.");
    if (chosen->preconditioner != SINTER_PRECONDITIONER_AUTO)
        append(given, "Leave out --precond, so that it is chosen for you.");
    if (report->hierarchy.block_size > 1 && !chosen->coordinates && !chosen->near_null)
        append(given, "If this is elasticity, give multigrid the nodes' --coordinates.");
    if (may_restart_later) {
        char sentence[96];
        snprintf(sentence, sizeof sentence, "Raise --restart above %d, which takes more memory.",
                 restart);
        append(given, sentence);
    }
    if (chosen->method == SINTER_METHOD_AUTO &&
        chosen->preconditioner == SINTER_PRECONDITIONER_AUTO && !may_restart_later &&
        report->reason != SINTER_ITERATION_LIMIT)
        append(given, "Every method has failed, so this system needs a direct solver.");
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
