/* Splits a rank's rows into those that it can multiply alone, and the border, which needs elements
   of other ranks. Rows stay whole and in order, so each has the bits that one rank would give. */
#ifndef HOST_SPARSE_SPLIT_H
#define HOST_SPARSE_SPLIT_H

#include "host/sparse/csr.h"

/* All in host memory. */
typedef struct row_split {
    /* Square, in the rank's own numbers. A border row keeps only its diagonal, for Jacobi. */
    sinter_csr_arrays interior;
    sinter_csr_arrays border;
    int64_t *rows; /* which rows the border's are */
    /* Which columns the border's are: first those of other ranks, in global numbers, and then the
       rank's own, in its numbers. Both lists rise. */
    int64_t *columns, foreign_columns;
} row_split;

/* `given` has been checked, and its row 0 is row `first` of the whole. Free the split even if this
   fails. */
sinter_status split_rows(const sinter_csr_arrays *given, int64_t first, row_split *split);
void split_free(row_split *split);

#endif
