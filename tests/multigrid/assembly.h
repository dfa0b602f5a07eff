/* A square matrix from entries in any order. */
#ifndef TESTS_MULTIGRID_ASSEMBLY_H
#define TESTS_MULTIGRID_ASSEMBLY_H

#include "tests/support/matrices.h"

/* Starts as {.rows = n}. */
typedef struct assembly {
    int64_t rows, count, capacity;
    struct contribution *contributions;
} assembly;

void assembly_add(assembly *parts, int64_t row, int64_t column, number value);

/* A graph Laplacian's entries for one edge. */
void assembly_link(assembly *parts, int64_t from, int64_t to, double weight);

/* Sorts each row, sums what is repeated in the order given, and frees the parts. */
host_matrix assembly_finish(assembly *parts, sinter_dtype dtype);

#endif
