#include "perf/solves/models.h"

#include <math.h>

enum { X, Y, Z, NEIGHBOURHOOD = 27 };

static int32_t node_number(const node_grid *grid, const int at[AXES]) {
    return (at[Z] * grid->extents[Y] + at[Y]) * grid->extents[X] + at[X];
}

static bool is_inside(const node_grid *grid, int axis, int place) {
    return place >= 0 && place < grid->extents[axis];
}

static void append(matrix_row *row, int32_t column, double value) {
    row->columns[row->length] = column;
    row->values[row->length++] = value;
}

/* What joins a cell to the one that is a step of -1 or 1 along an axis, or to the boundary. */
typedef double face_weight(const node_grid *grid, const int at[AXES], int axis, int step);

static inline void fill_from_faces(const node_grid *grid, const int at[AXES], int dimensions,
                                   face_weight *weight, matrix_row *row) {
    const int32_t cell = node_number(grid, at),
                  strides[] = {1, grid->side, grid->side * grid->side};
    double weights[AXES][2], diagonal = 0;
    for (int axis = dimensions - 1; axis >= 0; --axis) {
        diagonal += weights[axis][0] = weight(grid, at, axis, -1);
        diagonal += weights[axis][1] = weight(grid, at, axis, 1);
        if (is_inside(grid, axis, at[axis] - 1))
            append(row, cell - strides[axis], -weights[axis][0]);
    }
    append(row, cell, diagonal);
    for (int axis = 0; axis < dimensions; ++axis)
        if (is_inside(grid, axis, at[axis] + 1))
            append(row, cell + strides[axis], -weights[axis][1]);
}

static double unit_weight(const node_grid *grid, const int at[AXES], int axis, int step) {
    (void)grid, (void)at, (void)axis, (void)step;
    return 1;
}

static double layers_weight(const node_grid *grid, const int at[AXES], int axis, int step) {
    (void)grid, (void)at, (void)step;
    return axis == Z ? 1e-3 : 1;
}

static double conductivity(const int at[AXES]) {
    const int x = at[X] / 8, y = at[Y] / 8, z = at[Z] / 8;
    return (x * x * 7 + y * y * y * 13 + z * 29 + x * y * z + x * z * z) % 11 < 4 ? 1e4 : 1;
}

static double jumps_weight(const node_grid *grid, const int at[AXES], int axis, int step) {
    int beyond[] = {at[X], at[Y], at[Z]};
    if (is_inside(grid, axis, at[axis] + step))
        beyond[axis] += step;
    const double own = conductivity(at), other = conductivity(beyond);
    return 2 * own * other / (own + other);
}

static double convection_weight(const node_grid *grid, const int at[AXES], int axis, int step) {
    const double x = (at[X] + 0.5) / grid->side, y = (at[Y] + 0.5) / grid->side;
    const double velocity[] = {40 * (y - 0.5), 40 * (0.5 - x), 4};
    return 1 + fmax(0, -step * velocity[axis]);
}

#define FACE_MODEL(kind, dimensions, is_symmetric, weight)                          \
    static void fill_##kind(const node_grid *grid, const int at[AXES], int unknown, \
                            matrix_row *row) {                                      \
        (void)unknown;                                                              \
        fill_from_faces(grid, at, dimensions, weight, row);                         \
    }                                                                               \
    const model model_##kind = {#kind, dimensions, 1, is_symmetric, fill_##kind}

FACE_MODEL(poisson, 3, true, unit_weight);
FACE_MODEL(plane, 2, true, unit_weight);
FACE_MODEL(layers, 3, true, layers_weight);
FACE_MODEL(jumps, 3, true, jumps_weight);
FACE_MODEL(convection, 3, false, convection_weight);

/* Node `which` of the 3 x 3 x 3 around one, in rising order. False if it is outside the grid. */
static bool find_neighbour(const node_grid *grid, const int at[AXES], int which,
                           int neighbour[AXES]) {
    bool exists = true;
    for (int axis = 0; axis < AXES; ++axis, which /= 3) {
        neighbour[axis] = at[axis] + which % 3 - 1;
        exists &= is_inside(grid, axis, neighbour[axis]);
    }
    return exists;
}

static void fill_box(const node_grid *grid, const int at[AXES], int unknown, matrix_row *row) {
    (void)unknown;
    for (int which = 0, neighbour[AXES]; which < NEIGHBOURHOOD; ++which)
        if (find_neighbour(grid, at, which, neighbour))
            append(row, node_number(grid, neighbour), which == NEIGHBOURHOOD / 2 ? 26 : -1);
}

const model model_box = {"box", 3, 1, true, fill_box};

/* The clamped nodes, at x = 0, are not in the grid. */
static int brick_corner(int axis, int place) {
    return place + (axis == X);
}

/* Over a line of `side` unit elements, the integral of the hat function at `test` times the one at
   `trial`, each differentiated if its flag is set. */
static double line_integral(int side, int test, bool test_flag, int trial, bool trial_flag) {
    /* By the two flags, and then by the ends of the element that the two hats stand on. */
    static const double on_element[2][2][2][2] = {
        {{{1.0 / 3, 1.0 / 6}, {1.0 / 6, 1.0 / 3}}, {{-0.5, 0.5}, {-0.5, 0.5}}},
        {{{-0.5, -0.5}, {0.5, 0.5}}, {{1, -1}, {-1, 1}}}};
    const double(*const integrals)[2] = on_element[test_flag][trial_flag];
    if (test != trial)
        return integrals[test > trial][trial > test];
    return (test < side ? integrals[0][0] : 0) + (test > 0 ? integrals[1][1] : 0);
}

/* Of one node's shape function, differentiated along axis i, times another's, along axis j. */
static double brick_integral(int side, const int test[AXES], int i, const int trial[AXES], int j) {
    double product = 1;
    for (int axis = 0; axis < AXES; ++axis)
        product *= line_integral(side, brick_corner(axis, test[axis]), axis == i,
                                 brick_corner(axis, trial[axis]), axis == j);
    return product;
}

static double stiffness(int side, const int test[AXES], int i, const int trial[AXES], int j) {
    const double poisson_ratio = 0.3, shear = 1 / (2 * (1 + poisson_ratio)),
                 lame = poisson_ratio / ((1 + poisson_ratio) * (1 - 2 * poisson_ratio));
    double laplacian = 0;
    for (int axis = 0; i == j && axis < AXES; ++axis)
        laplacian += brick_integral(side, test, axis, trial, axis);
    return lame * brick_integral(side, test, i, trial, j) +
           shear * brick_integral(side, test, j, trial, i) + shear * laplacian;
}

static void fill_elasticity(const node_grid *grid, const int at[AXES], int unknown,
                            matrix_row *row) {
    const double cancelled = 1e-14; /* only rounding is left of such an entry */
    for (int which = 0, neighbour[AXES]; which < NEIGHBOURHOOD; ++which) {
        if (!find_neighbour(grid, at, which, neighbour))
            continue;
        for (int other = 0; other < AXES; ++other) {
            const double value = stiffness(grid->side, at, unknown, neighbour, other);
            if (fabs(value) >= cancelled)
                append(row, AXES * node_number(grid, neighbour) + other, value);
        }
    }
}

const model model_elasticity = {"elasticity", 3, AXES, true, fill_elasticity};

node_grid model_grid(const model *kind, int side) {
    if (kind == &model_elasticity)
        return (node_grid){side, {side, side + 1, side + 1}};
    return (node_grid){side, {side, side, kind->dimensions == 3 ? side : 1}};
}

double model_right_side(const model *kind, int unknown) {
    if (kind == &model_elasticity)
        return unknown == Z ? -1 : 0;
    return 1;
}

void model_coordinates(const int at[AXES], double coordinates[AXES]) {
    for (int axis = 0; axis < AXES; ++axis)
        coordinates[axis] = brick_corner(axis, at[axis]);
}
