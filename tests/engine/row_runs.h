/* A random matrix and vector for the CPU's loops that take several rows at once. */
#ifndef TESTS_ENGINE_ROW_RUNS_H
#define TESTS_ENGINE_ROW_RUNS_H

#include "device/sparse/formulas/csr.h"

enum { ROWS = 6000, MARGIN = 200, LONGEST = CSR_SHORT_ROW };

/* Columns count from x[MARGIN], and reach into both margins. */
typedef struct product {
    int32_t offsets[ROWS + 1], columns[ROWS * LONGEST];
    double values[ROWS * LONGEST], x[MARGIN + ROWS + MARGIN], y[ROWS];
} product;

/* Runs of rows that are banded, banded but for a column, alike in length, or alike in nothing. */
product *random_product(int longest);

#endif
