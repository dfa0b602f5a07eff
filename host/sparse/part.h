/* A rank's part of a partitioned matrix. Its `arrays` are the rank's rows, whole and in order, so a
   product has the bits that one rank would give. Their columns count by the numbering of the halo.
 */
#ifndef HOST_SPARSE_PART_H
#define HOST_SPARSE_PART_H

#include "host/ranks/halo.h"
#include "host/sparse/csr.h"

/* The longest run of rows that need no ghost, and the rows before and after it. */
enum { PIECE_INNER, PIECE_BEFORE, PIECE_AFTER, PIECES };

typedef struct csr_piece {
    int64_t first_row;
    csr_view rows;
} csr_piece;

typedef struct csr_part {
    int64_t serial;
    int64_t *starts; /* each rank's first row, and then the count of all */
    halo columns;
    csr_piece pieces[PIECES];
    void *x;      /* takes a caller's vector, which has no room for ghosts */
    void *scales; /* of the rank's rows, in the context's memory: see survey.h */
    survey_findings findings;
    bool is_surveyed; /* those two are of the values as they are */
} csr_part;

/* The ranks that must work together on the matrix's rows, or NULL if this one has all it needs. */
static inline rank_group *csr_ranks(const sinter_csr *a) {
    rank_group *ranks = a->child.ctx->ranks;
    return a->part && ranks->hooks.count > 1 ? ranks : NULL;
}

/* csr_multiply and csr_subtract, on vectors that have been checked. All but the last need an x with
   margins that hold its ghosts. They exchange their messages as halo_fill does. */
sinter_status part_multiply(const csr_call *call);
sinter_status part_subtract(const sinter_csr *a, csr_subtract_plan residual);
sinter_status part_multiply_any(const sinter_csr *a, const sinter_tensor *x,
                                const sinter_tensor *y);

/* Where the ghosts of such a vector begin. */
static inline void *part_margin(const sinter_csr *a, const void *x) {
    return (char *)x - (size_t)a->part->columns.items.below * sinter_dtype_size(a->dtype);
}

/* part_survey.c. Fills in `scales` and `findings` on the host, unless they are up to date.
   Collective, and gives all ranks the same status. */
sinter_status part_survey(sinter_csr *a);

/* Takes NULL, and a half-made one. */
void part_free(sinter_context *ctx, csr_part *part);

#endif
