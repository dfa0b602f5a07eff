/* Hermitian, definite matrices that come from no grid. */
#ifndef TESTS_MULTIGRID_GRAPHS_H
#define TESTS_MULTIGRID_GRAPHS_H

#include "tests/support/matrices.h"

/* These are graph Laplacians, plus `leak` on the diagonal. With none, they are singular. */

/* Each new node links to two that have many links already. The components are interleaved. */
host_matrix network_with_hubs(sinter_dtype dtype, int64_t nodes, int components, double leak);
host_matrix star(sinter_dtype dtype, int64_t nodes, double leak);
/* Each node links to `degree` others at random. */
host_matrix expander(sinter_dtype dtype, int64_t nodes, int degree, double leak);

/* Random, with no zero. */
host_matrix full_matrix(sinter_dtype dtype, int64_t rows);

/* The plane, and `hubs` more nodes that each link to every one of its cells. */
host_matrix plane_with_long_rows(sinter_dtype dtype, int64_t side, int hubs, double weight);

#endif
