#include "perf/factor/superlu_peer.h"

#include <cblas.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

static const superlu_module *module;

const char *superlu_absence(void) {
    static char absence[256];
    if (!module && !absence[0]) {
        void *library = dlopen("$ORIGIN/" SUPERLU_MODULE_FILE, RTLD_NOW | RTLD_LOCAL);
        module = library ? dlsym(library, SUPERLU_MODULE_SYMBOL) : NULL;
        if (!module)
            snprintf(absence, sizeof absence, "no SuperLU: %s", dlerror());
    }
    return module ? NULL : absence;
}

/* SuperLU's BLAS is this program's OpenBLAS, whose symbols come before the module's own. */
bool superlu_solve(problem *p, superlu_setting setting, factor_side *run) {
    const int threads = openblas_get_num_threads();
    openblas_set_num_threads(1);
    const bool has_solution = module->solve(p, setting, run);
    openblas_set_num_threads(threads);
    return has_solution;
}

/* The least of several runs, or of one if that is hopeless. Infinite for a wrong solution. */
static double trial_microseconds(problem *p, superlu_setting setting, double to_beat) {
    enum { RUNS = 7 };
    const double time_slice = 5000; /* which a busy host may take from any run */
    factor_side run;
    if (!superlu_solve(p, setting, &run) || !problem_accepts_x(p))
        return INFINITY;
    double least = run.microseconds;
    for (int runs = 1; runs < RUNS && least < 2 * to_beat + time_slice; ++runs)
        if (superlu_solve(p, setting, &run))
            least = fmin(least, run.microseconds);
    return least;
}

bool superlu_find_fastest(problem *p, superlu_setting *fastest) {
    double least = INFINITY;
    for (superlu_ordering ordering = 0; ordering < SUPERLU_ORDERINGS; ++ordering)
        for (superlu_pivoting pivoting = 0; pivoting < SUPERLU_PIVOTINGS; ++pivoting)
            for (int equilibrates = 0; equilibrates < 2; ++equilibrates) {
                const superlu_setting setting = {ordering, pivoting, equilibrates};
                const double microseconds = trial_microseconds(p, setting, least);
                if (microseconds < least) {
                    least = microseconds;
                    *fastest = setting;
                }
            }
    return least < INFINITY;
}
