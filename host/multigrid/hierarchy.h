/* Algebraic multigrid by smoothed aggregation. docs/multigrid.md has the method. */
#ifndef HOST_MULTIGRID_HIERARCHY_H
#define HOST_MULTIGRID_HIERARCHY_H

#include "host/bsr/bsr.h"
#include "host/multigrid/modes.h"
#include "host/sparse/csr.h"

/* What a hierarchy is made for. Only `is_hermitian`, `centre` and `gain` may change at a refresh.
 */
typedef struct hierarchy_aim {
    const sinter_csr *matrix;
    const node_modes *modes;
    bool is_sorted; /* the columns rise in every row */
    bool is_hermitian;
    bool is_definite; /* M must be, whatever A is */
    int centre;       /* an exponent amid the rows' scales */
    double gain;      /* M is near the inverse of A, times this and 2^centre */
} hierarchy_aim;

enum { MAX_CHUNKS = 16 };

/* From a level to the next. A refresh keeps all but the values. */
typedef struct level_transfer {
    int32_t *owners;
    bsr_pattern members;
    uint8_t *marks;
    int32_t hub_length;
    bsr_matrix p, r;
    bsr_pattern ap, coarse; /* of A P, and of R A P */
    /* A P has values for only some of its rows at a time. These are their first entries. */
    int chunks;
    int32_t chunk_starts[MAX_CHUNKS + 1];
    shelf memory;
} level_transfer;

typedef struct level {
    level_kind kind;
    bsr_matrix a;
    void *weights; /* or NULL, if it is solved by the inverse */
    void *b, *x, *spare;
    shelf memory;
    level_transfer down;
} level;

typedef struct hierarchy {
    hierarchy_aim aim;
    int count;
    level levels[SINTER_MAX_LEVELS];
    bsr_scaling scaling; /* of the finest level */
    void *inverse;       /* of the last level, if that is small */
    cycle_units *units;
    shelf memory;
} hierarchy;

/* Whether its indices can count the rows and the entries. */
static inline bool hierarchy_fits(const sinter_csr *matrix) {
    return matrix->arrays.rows <= BSR_MAX_ENTRIES && matrix->arrays.entries <= BSR_MAX_ENTRIES;
}

/* `self` starts zeroed but for its aim. Release it even if this fails. Waits. */
sinter_status hierarchy_build(sinter_context *ctx, hierarchy *self);

/* Follows new values in the same pattern. Recorded cycles stay valid. Waits. */
sinter_status hierarchy_refresh(hierarchy *self);

void hierarchy_release(hierarchy *self);
sinter_hierarchy hierarchy_describe(const hierarchy *self);

/* cycle.c. y = M (x / divisors), where the last may be NULL. `skip` is as in launch_io. */
sinter_status hierarchy_cycle(const hierarchy *self, const sinter_tensor *x, const void *divisors,
                              const sinter_tensor *y, const int *skip);

#endif
