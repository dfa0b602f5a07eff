/* SuperLU as a peer. It is behind a module, so that sinter-perf starts on a host without it. */
#ifndef PERF_FACTOR_SUPERLU_MODULE_H
#define PERF_FACTOR_SUPERLU_MODULE_H

#include "perf/factor/side.h"
#include "perf/solves/problem.h"

typedef enum superlu_ordering {
    BY_DEGREE_OF_SUM, /* minimum degree on A^T + A */
    BY_COLAMD,
    BY_DEGREE_OF_PRODUCT, /* minimum degree on A^T A */
    AS_GIVEN,
    SUPERLU_ORDERINGS
} superlu_ordering;

/* How small the diagonal may be, against its column's largest entry, and still be the pivot. */
typedef enum superlu_pivoting {
    SYMMETRIC_MODE,     /* a thousandth */
    THRESHOLD_PIVOTING, /* a hundredth */
    PARTIAL_PIVOTING,
    SUPERLU_PIVOTINGS
} superlu_pivoting;

typedef struct superlu_setting {
    superlu_ordering ordering;
    superlu_pivoting pivoting;
    bool equilibrates;
} superlu_setting;

typedef struct superlu_module {
    /* Orders, factors, solves into the problem's x, and frees the factors. Making the copy by
       columns is not timed. False if SuperLU finds the matrix singular or lacks memory. */
    bool (*solve)(problem *p, superlu_setting setting, factor_side *run);
} superlu_module;

#define SUPERLU_MODULE_FILE "sinter-perf-superlu.so"
#define SUPERLU_MODULE_SYMBOL "sinter_perf_superlu"

#endif
