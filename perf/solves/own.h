/* Sinter's side of a whole solve. Each function makes a context on `device`, so that the peak of
   its memory is this problem's alone. An error or a wrong solution is the outcome's failure. */
#ifndef PERF_SOLVES_OWN_H
#define PERF_SOLVES_OWN_H

#include "perf/solves/outcome.h"
#include "perf/solves/problem.h"

#include <sinter/sparse.h>

enum { BASELINE_PRODUCTS = 100 };

typedef enum own_way { WITH_MULTIGRID, WITH_JACOBI, WITH_DEFAULTS } own_way;

typedef struct own_trial {
    own_way way;
    int repeats;
    double hopeless_us;  /* if not 0, a run whose solve takes longer is the last */
    history *residuals;  /* may be NULL. The caller frees its array. */
    double *products_us; /* may be NULL. It takes the time of BASELINE_PRODUCTS products. */
} own_trial;

outcome own_solves(const char *device, problem *p, own_trial trial);

/* Changes the problem's values. A run's set-up is the refresh. */
outcome own_refreshes(const char *device, problem *p);

sinter_csr_arrays problem_arrays(const problem *p);

#endif
