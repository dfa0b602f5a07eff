/* The caller's matrix as a block matrix, with sorted rows, no repeats and 32-bit indices. It shares
   the caller's arrays if they are like that already. */
#ifndef HOST_MULTIGRID_IMPORT_H
#define HOST_MULTIGRID_IMPORT_H

#include "device/multigrid/formulas/plan.h"
#include "host/bsr/bsr.h"

typedef struct import_source {
    const csr_view *matrix;
    bool is_sorted; /* the columns rise in every row */
    level_kind kind;
} import_source;

/* Waits. */
sinter_status import_merged_pattern(shelf *memory, import_source source, bsr_pattern *pattern);

/* Into that pattern. A copy is in double precision. */
sinter_status import_merged_values(shelf *memory, import_source source, const bsr_pattern *pattern,
                                   bsr_matrix *merged);

#endif
