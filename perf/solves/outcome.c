#include "perf/solves/outcome.h"

#include <math.h>
#include <stdio.h>

double phase_microseconds(const solve_run *run, phase which) {
    return (which == SOLVE ? 0 : run->setup_us) + (which == SETUP ? 0 : run->solve_us);
}

double outcome_microseconds(const outcome *result, phase which) {
    return result->runs > 0 ? phase_microseconds(&result->fastest[which], which) : INFINITY;
}

void outcome_add(outcome *result, const solve_run *run) {
    for (phase which = WHOLE; which < PHASES; ++which)
        if (phase_microseconds(run, which) < outcome_microseconds(result, which))
            result->fastest[which] = *run;
    ++result->runs;
}

bool outcome_fail(outcome *result, const char *cause) {
    snprintf(result->failure, sizeof result->failure, "%s", cause);
    return false;
}
