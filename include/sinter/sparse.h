/* Sparse matrices in compressed sparse row (CSR) form. */
#ifndef SINTER_SPARSE_H
#define SINTER_SPARSE_H

#include <sinter/tensor.h>

typedef struct sinter_csr sinter_csr;

/* Row i holds entries row_offsets[i] to row_offsets[i + 1] - 1. A row's columns may come in any
   order, and repeated ones add up. */
typedef struct sinter_csr_arrays {
    size_t size;              /* set by SINTER_CSR_ARRAYS_INIT */
    sinter_dtype dtype;       /* of values: F32, F64, C64 or C128 */
    sinter_dtype index_dtype; /* of row_offsets and columns: I32 or I64 */
    int64_t rows, cols, entries;
    const void *row_offsets; /* rows + 1 of them, rising by `entries` in all */
    const void *columns;     /* one for each entry */
    const void *values;      /* one for each entry */
    int64_t index_base;      /* the number of the first entry and the first column: 0 or 1 */
} sinter_csr_arrays;

#define SINTER_CSR_ARRAYS_INIT \
    { sizeof(sinter_csr_arrays), SINTER_F64, SINTER_I32, 0, 0, 0, NULL, NULL, NULL, 0 }

/* A matrix that holds its own copy of arrays in host memory. Waits. An offset or a column out of
   range is an error that names the row. */
SINTER_API sinter_status sinter_csr_create(sinter_context *ctx, const sinter_csr_arrays *host,
                                           sinter_csr **matrix);

/* A matrix on the caller's arrays in the context's memory, which must outlive it and its solvers.
   It sees to that itself for those from sinter_tensor_alloc. The values may change between calls;
   the offsets and columns may not. It copies those two if they are one-based. Waits, and checks the
   indices as sinter_csr_create does. */
SINTER_API sinter_status sinter_csr_wrap(sinter_context *ctx, const sinter_csr_arrays *arrays,
                                         sinter_csr **matrix);

/* Gives a matrix from sinter_csr_create new values, in the order of the first. `values` has one
   for each entry, in host or device memory. Its solvers follow at their next solve. Waits. For a
   partitioned matrix it is collective, and takes the values of this rank's rows. */
SINTER_API sinter_status sinter_csr_update(sinter_context *ctx, sinter_csr *matrix,
                                           const void *values);

/* Frees the matrix once no solver or graph uses it. Never waits. Accepts NULL. */
SINTER_API void sinter_csr_destroy(sinter_csr *matrix);

/* y = A x. x and y are one-dimensional, have A's type, and do not overlap. Each row is summed in an
   order that depends on that row alone, so all devices give the same bits. Never waits. */
SINTER_API sinter_status sinter_csr_multiply(sinter_context *ctx, const sinter_csr *a,
                                             const sinter_tensor *x, sinter_tensor *y);

/* y = A x; result: <x,y>, with the bits that sinter_cdot would give. A is square. Waits only if
   `result` is in host memory. */
SINTER_API sinter_status sinter_csr_multiply_dot(sinter_context *ctx, const sinter_csr *a,
                                                 const sinter_tensor *x, sinter_tensor *y,
                                                 double result[2]);

#endif
