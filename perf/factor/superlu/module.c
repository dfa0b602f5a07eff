#include "perf/factor/superlu/module.h"

#include <slu_ddefs.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    colperm_t value;
} orderings[SUPERLU_ORDERINGS] = {[BY_DEGREE_OF_SUM] = {"MMD_AT_PLUS_A", MMD_AT_PLUS_A},
                                  [BY_COLAMD] = {"COLAMD", COLAMD},
                                  [BY_DEGREE_OF_PRODUCT] = {"MMD_ATA", MMD_ATA},
                                  [AS_GIVEN] = {"NATURAL", NATURAL}};

static const double thresholds[SUPERLU_PIVOTINGS] = {
    [SYMMETRIC_MODE] = 0.001, [THRESHOLD_PIVOTING] = 0.01, [PARTIAL_PIVOTING] = 1};

/* The drivers overwrite A and b, so each run has its own. */
typedef struct driver_arguments {
    int rows;
    superlu_options_t options;
    SuperMatrix a, b, x, lower, upper;
    int *column_order, *row_order, *tree;
    double *row_scales, *column_scales;
    SuperLUStat_t statistics;
} driver_arguments;

static double clock_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void prepare(problem *p, superlu_setting setting, driver_arguments *d) {
    const int n = d->rows = (int)p->rows, entries = (int)p->entries;
    set_default_options(&d->options);
    d->options.ColPerm = orderings[setting.ordering].value;
    d->options.DiagPivotThresh = thresholds[setting.pivoting];
    d->options.SymmetricMode = setting.pivoting == SYMMETRIC_MODE ? YES : NO;
    d->options.Equil = setting.equilibrates ? YES : NO;
    d->options.PrintStat = NO;

    double *values, *b = doubleMalloc(n);
    int *rows, *offsets;
    dCompRow_to_CompCol(n, n, entries, p->values, p->columns, p->row_offsets, &values, &rows,
                        &offsets);
    dCreate_CompCol_Matrix(&d->a, n, n, entries, values, rows, offsets, SLU_NC, SLU_D, SLU_GE);
    memcpy(b, p->b, (size_t)n * sizeof *b);
    memcpy(p->x, p->b, (size_t)n * sizeof *b); /* the simple driver solves in place */
    dCreate_Dense_Matrix(&d->b, n, 1, b, n, SLU_DN, SLU_D, SLU_GE);
    dCreate_Dense_Matrix(&d->x, n, 1, p->x, n, SLU_DN, SLU_D, SLU_GE);

    d->column_order = intMalloc(n);
    d->row_order = intMalloc(n);
    d->tree = intMalloc(n);
    d->row_scales = doubleMalloc(n);
    d->column_scales = doubleMalloc(n);
    StatInit(&d->statistics);
}

static void release(driver_arguments *d) {
    Destroy_CompCol_Matrix(&d->a);
    Destroy_Dense_Matrix(&d->b);
    Destroy_SuperMatrix_Store(&d->x);
    superlu_free(d->column_order);
    superlu_free(d->row_order);
    superlu_free(d->tree);
    superlu_free(d->row_scales);
    superlu_free(d->column_scales);
    StatFree(&d->statistics);
}

/* Returns SuperLU's `info`: 0, the column of a zero pivot, or more if memory ran out. */
static int call_driver(driver_arguments *d) {
    int info;
    if (d->options.Equil == NO) {
        dgssv(&d->options, &d->a, d->column_order, d->row_order, &d->lower, &d->upper, &d->x,
              &d->statistics, &info);
        return info;
    }
    char scaled[1];
    double growth, condition, forward_error, backward_error;
    GlobalLU_t work;
    mem_usage_t memory;
    dgssvx(&d->options, &d->a, d->column_order, d->row_order, d->tree, scaled, d->row_scales,
           d->column_scales, &d->lower, &d->upper, NULL, 0, &d->b, &d->x, &growth, &condition,
           &forward_error, &backward_error, &work, &memory, &d->statistics, &info);
    return info;
}

static bool solve(problem *p, superlu_setting setting, factor_side *run) {
    driver_arguments d = {0};
    prepare(p, setting, &d);
    *run = (factor_side){0};
    const double start = clock_microseconds();
    const int info = call_driver(&d);
    if (d.lower.Store && d.upper.Store) {
        const SCformat *lower = d.lower.Store;
        const NCformat *upper = d.upper.Store;
        run->entries = (int64_t)lower->nnz + upper->nnz - d.rows; /* both count the diagonal */
        Destroy_SuperNode_Matrix(&d.lower);
        Destroy_CompCol_Matrix(&d.upper);
    }
    run->microseconds = clock_microseconds() - start;
    snprintf(run->settings, sizeof run->settings, "%s, threshold %g%s%s",
             orderings[setting.ordering].name, thresholds[setting.pivoting],
             setting.pivoting == SYMMETRIC_MODE ? ", symmetric mode" : "",
             setting.equilibrates ? ", equilibrated" : "");
    release(&d);
    return info == 0;
}

__attribute__((visibility("default"))) const superlu_module sinter_perf_superlu = {solve};
