/* A partitioned matrix's rows in another partition. Its indices have 32 bits. */
#ifndef HOST_BSR_MOVED_MATRIX_H
#define HOST_BSR_MOVED_MATRIX_H

#include "host/bsr/ghost_rows.h"
#include "host/ranks/relocation.h"
#include "host/sparse/part.h"

/* Starts zeroed. Close it even if opening it fails. */
typedef struct moved_matrix {
    const sinter_csr *source;
    int64_t *starts; /* as in numbering.h */
    relocation vectors;
    bsr_matrix rows; /* the rank's, as a view with blocks of one number */
    numbering columns;
    /* Room for vectors on their way there and back, if any row moves. */
    void *input, *weights, *output;

    ghosted_pattern gained;
    bsr_matrix with_gained;
    shelf memory;
} moved_matrix;

/* The rank's rows where they are. */
bsr_matrix part_as_blocks(const sinter_csr *a);

/* Moves all rows to rank 0 if it `gathers`, and else as few as make each rank start at a multiple
   of `block`. Both are collective. */
sinter_status moved_matrix_open(const sinter_csr *a, bool gathers, int block, moved_matrix *self);
sinter_status moved_matrix_follow_values(moved_matrix *self);
void moved_matrix_close(moved_matrix *self);

/* Points *vector at its rows after the move, which go to `room` if any row moves. These exchange
   their messages as halo_fill does. */
sinter_status moved_vector(const moved_matrix *self, void *room, vector_address *vector);

/* Where work on the moved rows must write its result, so that moved_deliver brings it to `y`. */
vector_address moved_result(const moved_matrix *self, vector_address y);
sinter_status moved_deliver(const moved_matrix *self, vector_address y);

#endif
