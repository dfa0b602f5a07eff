/* Sparse test matrices on the host, and their copies in a context. */
#ifndef TESTS_SUPPORT_MATRICES_H
#define TESTS_SUPPORT_MATRICES_H

#include "tests/support/placed.h"
#include "tests/support/stencil.h"

typedef struct host_matrix {
    sinter_dtype dtype;
    int64_t rows, cols, entries;
    int64_t *offsets, *columns;
    number *values;
} host_matrix;

/* With room for `capacity` entries, which matrix_append adds. The caller sets the offsets. */
host_matrix matrix_begin(sinter_dtype dtype, int64_t rows, int64_t cols, int64_t capacity);
void matrix_append(host_matrix *a, int64_t column, number value);
void matrix_free(host_matrix *a);

host_matrix diagonal_matrix(sinter_dtype dtype, int64_t rows, const double *diagonal);

host_matrix tridiagonal_matrix(sinter_dtype dtype, int64_t rows, stencil weights);

/* Hermitian and positive definite, with a band of random entries and an uneven diagonal. */
host_matrix definite_matrix(random_source *random, sinter_dtype dtype, int64_t rows, double scale);

/* Arrays in host memory, with the given index type. */
sinter_csr_arrays matrix_arrays(const host_matrix *a, sinter_dtype index_dtype);
void arrays_free(sinter_csr_arrays *arrays);

sinter_csr *matrix_upload(sinter_context *ctx, const host_matrix *a, sinter_dtype index_dtype);

/* One row of A x in long double. *magnitude is the sum of its terms' sizes. */
long double complex exact_row(const host_matrix *a, int64_t row, const number *x,
                              double *magnitude);

#endif
