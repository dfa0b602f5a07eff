/* A SUNSparseMatrix as the CSR arrays that Sinter takes. */
#ifndef BINDINGS_SUNDIALS_SPARSE_ROWS_H
#define BINDINGS_SUNDIALS_SPARSE_ROWS_H

#include "bindings/sundials/vector.h"

/* Refuses all but a SUNSparseMatrix of `order` rows and columns. */
sinter_status sparse_rows_check(SUNMatrix A, sunindextype order);

/* Copies such a matrix, with the narrowest indices that serve. The caller frees the copy, even
   after a failure. */
sinter_status sparse_rows_read(SUNMatrix A, sunindextype order, sinter_csr_arrays *rows);

bool sparse_rows_share_pattern(const sinter_csr_arrays *a, const sinter_csr_arrays *b);
void sparse_rows_free(sinter_csr_arrays *rows);

#endif
