/* What the choice of method and preconditioner depends on. The matrix is square, F64 or C128, and
   in host memory, and each row's columns rise. */
#ifndef HOST_CLI_STRUCTURE_H
#define HOST_CLI_STRUCTURE_H

#include <sinter/sparse.h>

#include <stdbool.h>

/* The first row, from 0, whose diagonal entry is zero or missing, or -1. */
int64_t find_zero_diagonal(const sinter_csr_arrays *a);

/* Whether A differs from its conjugate transpose. If so, `text` shows the first entry that does,
   counting from 1 as files do. */
bool find_asymmetry(const sinter_csr_arrays *a, char *text, size_t size);

#endif
