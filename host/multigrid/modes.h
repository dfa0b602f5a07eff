/* What the caller has said of a system of equations: the size of its nodes, and its modes. */
#ifndef HOST_MULTIGRID_MODES_H
#define HOST_MULTIGRID_MODES_H

#include "device/multigrid/formulas/plan.h"
#include "host/bsr/shelf.h"

#include <sinter/solver.h>

typedef struct node_modes {
    int block; /* or 0, if it is to be found in the matrix */
    int count; /* of the given modes, or 0 */
    given_modes given;
    shelf memory;
} node_modes;

/* Checks `block_size`, `near_null` and `coordinates` in a setup whose type and rows are filled in.
 */
sinter_status modes_check(const sinter_context *ctx, const sinter_solver_setup *setup);

/* What all ranks that have rows must give alike. */
typedef struct mode_shape {
    int block, count;
    bool are_rigid; /* they come from coordinates */
} mode_shape;

mode_shape modes_shape(const sinter_solver_setup *setup);

/* Copies them, and waits. `modes` starts zeroed. Clear its memory even if this fails. On ranks it
   is work for ranks_conclude. */
sinter_status modes_copy(sinter_context *ctx, const sinter_solver_setup *setup, mode_shape shape,
                         node_modes *modes);

#endif
