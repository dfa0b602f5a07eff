/* The innermost loops of the CPU's contractions, for one real type and one kind of SIMD. Complex
   and 16-bit numbers reach them as arrays of floats or doubles. */
#ifndef HOST_CPU_CONTRACT_SIMD_H
#define HOST_CPU_CONTRACT_SIMD_H

#include "device/contract/formulas/plan.h"
#include "host/cpu/contract/limits.h"
#include "reductions/threads/team.h"

enum { AXPY_STEPS = 4 };

/* to[j] = alpha (earlier[j] + a b[j]) + beta to[j], for a panel's columns j. */
typedef struct panel_product {
    int64_t depth;
    const char *a; /* panel_rows numbers for each step */
    const char *b[CPU_PANEL_COLUMNS];
    const char *earlier; /* the columns back to back, or NULL for zeros */
    char *to[CPU_PANEL_COLUMNS];
    double alpha, beta; /* with a beta of 0, `to` is not read */
} panel_product;

/* Steps count bytes. */
typedef struct simd_loops {
    int panel_rows;
    void (*multiply)(const panel_product *product);
    /* sums[r] += sign <x + r x_step, y + r y_step>, for each of the rows */
    void (*dots)(int64_t rows, int64_t length, const char *x, int64_t x_step, const char *y,
                 int64_t y_step, double sign, char *sums);
    /* sums[j] += sign (x[0] factors[j][0] + ...), for each of the columns */
    void (*axpys)(int64_t length, const char *const x[AXPY_STEPS], int columns, const char *factors,
                  int64_t factor_step, double sign, char *sums, int64_t sum_step);
    /* sums += sign x y, element by element */
    void (*products)(int64_t length, const char *x, const char *y, double sign, char *sums);
    /* to = alpha x + beta to, as `multiply` does it */
    void (*update)(int64_t length, double alpha, const char *x, double beta, char *to);
} simd_loops;

const simd_loops *simd_loops_for(bool is_double, sinter_simd level);

#endif
