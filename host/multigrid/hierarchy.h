/* Algebraic multigrid by smoothed aggregation. docs/multigrid.md has the method.

   On ranks, a level's arrays cover the rank's own nodes and their ghosts, whose rows are empty. The
   passes run over them all, and the ghosts then take their owners' values. Indices keep the order
   of the labels, and every choice goes by labels and by counts over all ranks, so no partition
   shows in the bits. With one rank, the halos are empty and nothing is copied. */
#ifndef HOST_MULTIGRID_HIERARCHY_H
#define HOST_MULTIGRID_HIERARCHY_H

#include "host/bsr/moved_matrix.h"
#include "host/multigrid/modes.h"

/* What a hierarchy is made for. Only `is_hermitian`, `centre` and `gain` may change at a refresh.
 */
typedef struct hierarchy_aim {
    const sinter_csr *matrix;
    int64_t rows; /* of all ranks that work on it together */
    const node_modes *modes;
    bool is_sorted; /* the columns rise in every row */
    bool is_hermitian;
    bool is_definite; /* M must be, whatever A is */
    int centre;       /* an exponent amid the rows' scales */
    double gain;      /* M is near the inverse of A, times this and 2^centre */
} hierarchy_aim;

enum { MAX_CHUNKS = 16 };

/* Over all ranks, and in blocks. */
typedef struct pattern_size {
    int64_t rows, entries;
} pattern_size;

/* From a level to the next. A refresh keeps all but the values. */
typedef struct level_transfer {
    int64_t aggregates, p_entries; /* of all ranks */
    halo targets; /* the aggregates that the level's nodes belong to, and P's columns */
    halo sources; /* the nodes whose rows of P reach the rank's own aggregates, and R's columns */
    int32_t *owners;     /* among the targets */
    bsr_pattern members; /* of the rank's own aggregates, among the sources */
    uint8_t *marks;
    int32_t hub_length;
    bsr_matrix p, r; /* R has a row for each column of `p_of_sources` */
    ghosted_pattern p_of_nodes, p_of_sources, ap_of_sources;
    bsr_pattern ap, coarse; /* of A P, and of the rank's own rows of R A P */
    /* A P has values for only some of its rows at a time. These are their first entries. */
    int chunks;
    int32_t chunk_starts[MAX_CHUNKS + 1];
    void *residual, *correction; /* on ranks: a cycle's vectors of the sources and of the targets */
    shelf memory;
} level_transfer;

typedef struct level {
    level_kind kind;
    pattern_size size;
    int64_t *starts; /* on ranks: each one's first node, and then the count of all */
    halo nodes;
    bsr_matrix a;
    void *weights; /* or NULL, if it is solved by the inverse */
    void *b, *x, *spare;
    shelf memory;
    level_transfer down;
} level;

typedef struct hierarchy {
    hierarchy_aim aim;
    rank_group *ranks; /* or NULL, if no other takes part */
    moved_matrix moved;
    csr_view source; /* the finest level's matrix, with a row for each column */
    given_modes given;
    int count;
    level levels[SINTER_MAX_LEVELS];
    bsr_scaling scaling; /* of the finest level */
    void *inverse;       /* of the last level, if that is small */
    cycle_units *units;
    shelf memory;
    arena host_memory;
} hierarchy;

/* Whether its indices can count the rows and the entries. */
static inline bool hierarchy_fits(const sinter_csr *matrix) {
    return matrix->arrays.cols <= BSR_MAX_ENTRIES && matrix->arrays.entries <= BSR_MAX_ENTRIES;
}

/* `self` starts zeroed but for its aim. Release it even if this fails. Waits. On ranks, this and
   the refresh are work for ranks_conclude. */
sinter_status hierarchy_build(sinter_context *ctx, hierarchy *self);

/* Follows new values in the same pattern. Recorded cycles stay valid. Waits. */
sinter_status hierarchy_refresh(hierarchy *self);

void hierarchy_release(hierarchy *self);
/* The rank's own share. */
sinter_hierarchy hierarchy_describe(const hierarchy *self);

/* cycle.c. y = M (x / divisors), where the last may be NULL. `skip` is as in launch_io. On
   ranks it is collective, and goes on after a failure, so that none is left waiting. */
sinter_status hierarchy_cycle(const hierarchy *self, const sinter_tensor *x, const void *divisors,
                              const sinter_tensor *y, const int *skip);

#endif
