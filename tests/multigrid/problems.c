#include "tests/multigrid/problems.h"

#include <math.h>
#include <stdlib.h>

typedef struct cell {
    int64_t x, y, z;
} cell;

static bool is_inside(cell at, cell extent) {
    return at.x >= 0 && at.x < extent.x && at.y >= 0 && at.y < extent.y && at.z >= 0 &&
           at.z < extent.z;
}

static double conductivity(cell at) {
    const int64_t x = at.x / 8, y = at.y / 8, z = at.z / 8;
    return (x * x * 7 + y * y * y * 13 + z * 29 + x * y * z + x * z * z) % 11 < 4 ? 1e4 : 1;
}

/* What the step to another cell adds to the diagonal, and subtracts at that cell. */
static double weight_of(model kind, cell extent, cell at, cell step) {
    const int64_t distance = llabs(step.x) + llabs(step.y) + llabs(step.z);
    if (distance == 0 || (distance > 1 && kind != BOX) || (step.z && kind == PLANE))
        return 0;
    if (kind == JUMPS) {
        const cell next = {at.x + step.x, at.y + step.y, at.z + step.z};
        const double own = conductivity(at),
                     other = is_inside(next, extent) ? conductivity(next) : own;
        return 2 * own * other / (own + other);
    }
    if (kind == CONVECTION) {
        const double x = ((double)at.x + 0.5) / (double)extent.x,
                     y = ((double)at.y + 0.5) / (double)extent.y;
        return 1 + fmax(0, -40 * ((y - 0.5) * (double)step.x + (0.5 - x) * (double)step.y +
                                  0.1 * (double)step.z));
    }
    return kind == LAYERS && step.z ? 1e-3 : 1;
}

host_matrix model_matrix(sinter_dtype dtype, model kind, int64_t side) {
    enum { STEPS = 27, NO_STEP = 13 };
    const cell extent = {side, side, kind == PLANE ? 1 : side};
    const int64_t rows = side * side * extent.z;
    host_matrix a = matrix_begin(dtype, rows, rows, (kind == BOX ? STEPS : 7) * rows);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries) {
        const cell at = {row % side, row / side % side, row / side / side};
        int64_t diagonal = 0;
        double sum = 0;
        for (int s = 0; s < STEPS; ++s) {
            const cell step = {s % 3 - 1, s / 3 % 3 - 1, s / 9 - 1},
                       next = {at.x + step.x, at.y + step.y, at.z + step.z};
            const double weight = weight_of(kind, extent, at, step);
            sum += weight;
            diagonal = s == NO_STEP ? a.entries : diagonal;
            if (s == NO_STEP || (weight > 0 && is_inside(next, extent)))
                matrix_append(&a, next.x + side * (next.y + side * next.z), -weight);
        }
        a.values[diagonal] = round_to(dtype, sum);
    }
    return a;
}

host_matrix magnetic_matrix(sinter_dtype dtype, int64_t side, double flux) {
    host_matrix a = model_matrix(dtype, PLANE, side);
    for (int64_t row = 0; row < a.rows; ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
            const int64_t step = a.columns[k] - row, y = row / side - side / 2;
            if (llabs(step) == 1)
                a.values[k] = round_to(dtype, -cexp(I * flux * (double)(step * y)));
        }
    return a;
}

number *constant_vector(int64_t length, number value) {
    number *vector = must_allocate(length, sizeof *vector);
    for (int64_t i = 0; i < length; ++i)
        vector[i] = value;
    return vector;
}
