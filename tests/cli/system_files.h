/* Matrix Market files of the tests' own matrices and tables. */
#ifndef TESTS_CLI_SYSTEM_FILES_H
#define TESTS_CLI_SYSTEM_FILES_H

#include "tests/support/matrices.h"

void write_and_free_matrix(const char *path, host_matrix a);
/* `values` is row-major. */
void write_and_free_array(const char *path, sinter_dtype dtype, int64_t rows, int64_t columns,
                          number *values);

#endif
