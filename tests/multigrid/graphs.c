#include "tests/multigrid/graphs.h"

#include "tests/multigrid/assembly.h"
#include "tests/multigrid/problems.h"

#include <stdlib.h>

static host_matrix finish_with_leak(assembly *parts, sinter_dtype dtype, double leak) {
    for (int64_t node = 0; node < parts->rows; ++node)
        assembly_add(parts, node, node, leak);
    return assembly_finish(parts, dtype);
}

host_matrix network_with_hubs(sinter_dtype dtype, int64_t nodes, int components, double leak) {
    random_source random = {11};
    assembly parts = {.rows = nodes};
    int64_t *ends = must_allocate(4 * nodes + 1, sizeof *ends); /* a node for each of its links */
    for (int component = 0; component < components; ++component) {
        int64_t count = 1;
        ends[0] = component;
        for (int64_t node = component + components; node < nodes; node += components)
            for (int64_t link = 0, earlier = count; link < 2; ++link) {
                const int64_t other = ends[random_below(&random, earlier)];
                assembly_link(&parts, node, other, (double)(1 + random_below(&random, 4)));
                ends[count++] = other;
                ends[count++] = node;
            }
    }
    free(ends);
    return finish_with_leak(&parts, dtype, leak);
}

host_matrix star(sinter_dtype dtype, int64_t nodes, double leak) {
    assembly parts = {.rows = nodes};
    for (int64_t node = 0; node < nodes; ++node)
        if (node != nodes / 2)
            assembly_link(&parts, node, nodes / 2, (double)(1 + node % 5));
    return finish_with_leak(&parts, dtype, leak);
}

host_matrix expander(sinter_dtype dtype, int64_t nodes, int degree, double leak) {
    random_source random = {12};
    assembly parts = {.rows = nodes};
    for (int64_t node = 0; node < nodes; ++node)
        for (int link = 0; link < degree; ++link)
            assembly_link(&parts, node, (node + 1 + random_below(&random, nodes - 1)) % nodes, 1);
    return finish_with_leak(&parts, dtype, leak);
}

host_matrix full_matrix(sinter_dtype dtype, int64_t rows) {
    random_source random = {13};
    assembly parts = {.rows = rows};
    for (int64_t row = 0; row < rows; ++row)
        for (int64_t column = 0; column < row; ++column) {
            const number value = random_number(&random, dtype, 0);
            assembly_add(&parts, row, column, value);
            assembly_add(&parts, column, row, conj(value));
        }
    return finish_with_leak(&parts, dtype, (double)rows / 4); /* over 2 sqrt(rows) is enough */
}

host_matrix plane_with_long_rows(sinter_dtype dtype, int64_t side, int hubs, double weight) {
    host_matrix plane = model_matrix(dtype, PLANE, side);
    assembly parts = {.rows = plane.rows + hubs};
    for (int64_t row = 0; row < plane.rows; ++row) {
        for (int64_t k = plane.offsets[row]; k < plane.offsets[row + 1]; ++k)
            assembly_add(&parts, row, plane.columns[k], plane.values[k]);
        for (int hub = 0; hub < hubs; ++hub)
            assembly_link(&parts, row, plane.rows + hub, weight);
    }
    matrix_free(&plane);
    return assembly_finish(&parts, dtype);
}
