#include "tests/multigrid/elasticity.h"

#include <stdlib.h>

typedef struct node {
    int64_t at[3];
} node;

int64_t solid_nodes(solid body) {
    return body.cells[0] * (body.cells[1] + 1) * (body.cells[2] + 1);
}

int solid_mode_count(solid body) {
    return body.dimension == 2 ? 3 : 6;
}

static node node_at(solid body, int64_t index) {
    const int64_t line = index / body.cells[0];
    return (node){
        {index % body.cells[0] + 1, line % (body.cells[1] + 1), line / (body.cells[1] + 1)}};
}

/* -1 if there is none. */
static int64_t index_of(solid body, node n) {
    for (int axis = 0; axis < 3; ++axis)
        if (n.at[axis] < (axis == 0) || n.at[axis] > body.cells[axis])
            return -1;
    return n.at[0] - 1 + body.cells[0] * (n.at[1] + (body.cells[1] + 1) * n.at[2]);
}

/* The integral along a line of two hat functions, of which either may be differentiated. */
static double line_integral(int64_t cells, int64_t test, int64_t trial, bool is_test_slope,
                            bool is_trial_slope) {
    double sum = 0;
    for (int64_t left = test > 0 ? test - 1 : 0; left <= test && left < cells; ++left) {
        if (trial != left && trial != left + 1)
            continue;
        const double test_slope = test == left ? -1 : 1, trial_slope = trial == left ? -1 : 1;
        if (is_test_slope || is_trial_slope)
            sum += (is_test_slope ? test_slope : 0.5) * (is_trial_slope ? trial_slope : 0.5);
        else
            sum += test == trial ? 1.0 / 3 : 1.0 / 6;
    }
    return sum;
}

/* The integral of one shape function's slope along axis i, times another's along axis j. */
static double slopes(solid body, node test, node trial, int i, int j) {
    double product = 1;
    for (int axis = 0; axis < body.dimension; ++axis)
        product *=
            line_integral(body.cells[axis], test.at[axis], trial.at[axis], axis == i, axis == j);
    return product;
}

static double stiffness(solid body, node test, node trial, int i, int j) {
    const double lame = 0.3 / (1.3 * 0.4), shear = 1 / 2.6;
    double sum = lame * slopes(body, test, trial, i, j) + shear * slopes(body, test, trial, j, i);
    for (int axis = 0; axis < body.dimension && i == j; ++axis)
        sum += shear * slopes(body, test, trial, axis, axis);
    return sum;
}

host_matrix elasticity_matrix(sinter_dtype dtype, solid body) {
    enum { STEPS = 27 };
    const int block = body.dimension;
    const int64_t rows = block * solid_nodes(body);
    host_matrix a = matrix_begin(dtype, rows, rows, rows * block * STEPS);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries) {
        const node own = node_at(body, row / block);
        for (int s = 0; s < STEPS; ++s) {
            const node other = {
                {own.at[0] + s % 3 - 1, own.at[1] + s / 3 % 3 - 1, own.at[2] + s / 9 - 1}};
            const int64_t index = index_of(body, other);
            for (int j = 0; j < block && index >= 0; ++j)
                matrix_append(&a, index * block + j,
                              stiffness(body, own, other, (int)(row % block), j));
        }
    }
    return a;
}

number *solid_coordinates(solid body) {
    number *coordinates = must_allocate(solid_nodes(body) * body.dimension, sizeof *coordinates);
    for (int64_t index = 0; index < solid_nodes(body); ++index)
        for (int axis = 0; axis < body.dimension; ++axis)
            coordinates[index * body.dimension + axis] = (double)node_at(body, index).at[axis];
    return coordinates;
}

number *rigid_body_modes(solid body) {
    const int block = body.dimension, count = solid_mode_count(body);
    number *modes = must_allocate(solid_nodes(body) * block * count, sizeof *modes);
    for (int64_t index = 0; index < solid_nodes(body); ++index) {
        const node own = node_at(body, index);
        number *rows = modes + index * block * count;
        for (int i = 0, turn = block; i < block; ++i) {
            rows[i * count + i] = 1;
            for (int j = 0; j < i; ++j, ++turn) {
                rows[i * count + turn] = (double)own.at[j];
                rows[j * count + turn] = (double)-own.at[i];
            }
        }
    }
    return modes;
}
