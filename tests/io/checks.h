/* Assertions that the Matrix Market suites share. They work in the scratch directory. */
#ifndef TESTS_IO_CHECKS_H
#define TESTS_IO_CHECKS_H

#include "tests/support/files.h"

#include <sinter/matrix_market.h>

#include <criterion/criterion.h>

#define COORDINATE(kind) "%%MatrixMarket matrix coordinate " kind "\n"
#define ARRAY(kind) "%%MatrixMarket matrix array " kind "\n"
#define VECTOR(kind) "%%MatrixMarket vector " kind " general\n"
#define GENERAL COORDINATE("real general")
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The file must be accepted. */
sinter_csr_arrays matrix_in(const char *path);

/* Reads `text` as the file a.mtx, which must be accepted. */
sinter_csr_arrays matrix_from(const char *text);

/* `dense` is row-major, with two doubles an element for C128. Also checks that the arrays are
   well-formed, with rising columns, and frees them. */
void expect_matrix(sinter_csr_arrays a, sinter_dtype dtype, int rows, int cols,
                   const double *dense);

/* The call gave `expected`, and its message holds `fragment`. */
void expect_error(sinter_status status, sinter_status expected, const char *fragment);

/* The file is SINTER_BAD_FILE, with a message that holds "path:line: " and `cause`. */
void expect_bad_file(const char *path, int line, const char *cause);

/* Makes standard input a pipe that holds `text`, which must fit a pipe's buffer. */
void pipe_to_stdin(const char *text);

/* SplitMix64. */
uint64_t next_random_bits(uint64_t *state);

#endif
