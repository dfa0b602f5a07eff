/* Linear elasticity on unit squares or cubes, with E = 1 and nu = 0.3. The nodes at x = 0 are
   clamped and left out, and a node's displacements are adjacent. */
#ifndef TESTS_MULTIGRID_ELASTICITY_H
#define TESTS_MULTIGRID_ELASTICITY_H

#include "tests/support/matrices.h"

typedef struct solid {
    int dimension;    /* 2 or 3 */
    int64_t cells[3]; /* along each axis; the last is 0 in two dimensions */
} solid;

int64_t solid_nodes(solid body);
int solid_mode_count(solid body);

/* Every block is stored whole, with its zeros. */
host_matrix elasticity_matrix(sinter_dtype dtype, solid body);

/* Both are row-major, and the caller frees them: [nodes, dimension], and [unknowns, modes]. */
number *solid_coordinates(solid body);
number *rigid_body_modes(solid body);

#endif
