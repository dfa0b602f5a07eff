/* The square matrix that a rank factors. A partitioned one loses its entries in other ranks'
   columns, unless it is small enough for rank 0 to take it whole. */
#ifndef HOST_FACTOR_FACTORED_ROWS_H
#define HOST_FACTOR_FACTORED_ROWS_H

#include "host/bsr/moved_matrix.h"

/* The entries of the largest matrix that is gathered. */
enum { MOST_GATHERED_ENTRIES = 1 << 21 };

/* Starts zeroed but for its first four fields. */
typedef struct factored_rows {
    const sinter_csr *source;
    bool gathers;
    int block;             /* else each rank starts at a multiple of this */
    bool keeps_whole_rows; /* the entries in other ranks' columns stay, in column -1 */

    csr_view matrix;
    sinter_tensor weights; /* of its rows */

    bool is_current;
    uint64_t fingerprint; /* of the values that it has, if it `is_current` */
    moved_matrix moved;
    int64_t *kept; /* where each entry comes from, in the context's memory */
    shelf memory;
} factored_rows;

/* Fills in the matrix and the weights, unless they have these values already. Collective, and gives
   all ranks the same status. */
sinter_status factored_rows_follow(factored_rows *self, uint64_t fingerprint,
                                   const sinter_tensor *weights);
void factored_rows_close(factored_rows *self);

/* Whether the ranks' factors together are those of the whole matrix. */
static inline bool factored_rows_are_whole(const factored_rows *self) {
    return self->gathers || !csr_ranks(self->source);
}

#endif
