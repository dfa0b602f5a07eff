/* What messages say of a file's entries, counting from 1 as files do. The matrix is square, F64 or
   C128, and in host memory, and each row's columns rise. */
#ifndef HOST_CLI_STRUCTURE_H
#define HOST_CLI_STRUCTURE_H

#include <sinter/sparse.h>

/* The first row, from 0, whose diagonal entry is zero or missing, or -1. */
int64_t find_zero_diagonal(const sinter_csr_arrays *a);

/* Shows how the entry differs from the conjugate of its mirror image. */
void describe_asymmetry(const sinter_csr_arrays *a, int64_t i, int64_t j, char *text, size_t size);

#endif
