/* What a solver did on one problem, over several runs. */
#ifndef PERF_SOLVES_OUTCOME_H
#define PERF_SOLVES_OUTCOME_H

#include <stdbool.h>
#include <stdint.h>

enum { REPEATS = 3 };

typedef struct solve_run {
    double setup_us, solve_us;
    int64_t iterations;
    int levels;        /* 0 without multigrid */
    double complexity; /* the entries of all levels, over the matrix's */
    char settings[96];
} solve_run;

typedef enum phase { WHOLE, SETUP, SOLVE, PHASES } phase;

/* Relative residuals, from before the first iteration to after the last. */
typedef struct history {
    double *residuals;
    int64_t count;
} history;

typedef struct outcome {
    int runs;
    solve_run fastest[PHASES];
    double peak_bytes; /* only Sinter's */
    char failure[256]; /* empty if all went well */
    bool lacks_memory; /* the failure is only that */
} outcome;

double phase_microseconds(const solve_run *run, phase which);
double outcome_microseconds(const outcome *result, phase which);
void outcome_add(outcome *result, const solve_run *run);

/* Returns false. */
bool outcome_fail(outcome *result, const char *cause);

#endif
