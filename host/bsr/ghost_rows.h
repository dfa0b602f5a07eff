/* Patterns whose rows are spread over the ranks. Their indices count by numberings, whose labels
   must fit in 32 bits. The host does this work, on copies if the patterns are a GPU's. */
#ifndef HOST_BSR_GHOST_ROWS_H
#define HOST_BSR_GHOST_ROWS_H

#include "host/bsr/bsr.h"
#include "host/ranks/halo.h"

/* A view of some adjacent rows. Its `entries` and `longest` remain the whole pattern's. */
static inline bsr_pattern pattern_rows(bsr_pattern pattern, int64_t first, int64_t count) {
    pattern.offsets += first;
    pattern.rows = (int32_t)count;
    return pattern;
}

static inline bsr_pattern pattern_own_rows(bsr_pattern pattern, const numbering *rows) {
    return pattern_rows(pattern, rows->below, rows->own);
}

static inline size_t block_bytes(const bsr_matrix *a) {
    return (size_t)(a->height * a->width) * number_bytes(a->is_complex, a->is_single);
}

/* A pattern, or a view of one, as the host reads it. */
typedef struct staged_rows {
    const int32_t *offsets, *columns; /* the latter begin with the first row's */
    int32_t first_entry, entries;
} staged_rows;

sinter_status stage_rows(sinter_context *ctx, arena *copies, const bsr_pattern *pattern,
                         staged_rows *staged);

/* The rank's own rows, between copies of other ranks'. Starts zeroed. */
typedef struct ghosted_pattern {
    bsr_pattern pattern;
    numbering columns;
    halo entries;        /* close it even after a failure */
    int32_t first_entry; /* of the own rows, where they came from */
} ghosted_pattern;

/* Gives `own` the rows of the ghosts of `rows`, and `columns` whichever ghosts those need. If it
   `keeps_columns`, they are marked as by numbering_find_all instead. Collective. If no other rank
   takes part, these two copy nothing. */
sinter_status ghosted_pattern_make(shelf *memory, const bsr_pattern *own, const numbering *columns,
                                   const halo *rows, bool keeps_columns, ghosted_pattern *made);

/* The matrix with that pattern. It takes room for the values unless `made` has some. Collective. */
sinter_status ghosted_matrix_fill(shelf *memory, ghosted_pattern *pattern, const bsr_matrix *own,
                                  bsr_matrix *made);

/* Gives `own`, whose entries begin at 0, empty rows for the ghosts. It shares the columns. */
sinter_status pattern_pad(shelf *memory, const bsr_pattern *own, const numbering *rows,
                          bsr_pattern *padded);

/* Its rows and its columns count alike, and the ghosts' rows are empty. */
typedef struct square_pattern {
    numbering nodes; /* each of which stands for some adjacent rows */
    bsr_pattern pattern;
    int32_t first_entry; /* where its entries came from, whose order they keep */
} square_pattern;

/* `square` starts with the rank's own nodes, of `block` rows each, and gains the ghosts that the
   columns need. */
sinter_status pattern_square(shelf *memory, arena *labels, const bsr_pattern *own,
                             const numbering *columns, int block, square_pattern *square);

#endif
