#include "tests/solvers/models.h"

bool grid_is_edge(int64_t side, int64_t point) {
    const int64_t i = point / side, j = point % side;
    return i == 0 || j == 0 || i == side - 1 || j == side - 1;
}

host_matrix grid_matrix(sinter_dtype dtype, grid shape) {
    const int64_t side = shape.side, points = side * side;
    host_matrix a = matrix_begin(dtype, points, points, 5 * points);
    for (int64_t row = 0; row < points; a.offsets[++row] = a.entries) {
        const int64_t steps[] = {-side, -1, 1, side};
        const bool exists[] = {row >= side, row % side > 0, row % side < side - 1,
                               row + side < points};
        double centre = 0;
        for (int n = 0; n < 4; ++n) {
            const double link = n < 2 ? 1 + shape.drift : 1 - shape.drift;
            centre += exists[n] || !shape.floats ? link : 0;
            if (exists[n])
                matrix_append(&a, row + steps[n], round_to(dtype, -link));
        }
        const bool is_held = shape.penalty != 0 && grid_is_edge(side, row);
        matrix_append(&a, row, round_to(dtype, is_held ? shape.penalty : centre + shape.shift));
    }
    return a;
}

number *grid_load(int64_t side) {
    number *b = must_allocate(side * side, sizeof *b);
    for (int64_t point = 0; point < side * side; ++point)
        b[point] = !grid_is_edge(side, point);
    return b;
}

host_matrix dense_matrix(sinter_dtype dtype, int64_t rows, const number *values) {
    host_matrix a = matrix_begin(dtype, rows, rows, rows * rows);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries)
        for (int64_t column = 0; column < rows; ++column)
            if (values[row * rows + column] != 0)
                matrix_append(&a, column, round_to(dtype, values[row * rows + column]));
    return a;
}

number *product_of(const host_matrix *a, const number *x) {
    number *b = must_allocate(a->rows, sizeof *b);
    for (int64_t row = 0; row < a->rows; ++row)
        b[row] = round_to(a->dtype, (number)exact_row(a, row, x, &(double){0}));
    return b;
}

void scale_row(host_matrix *a, int64_t row, double factor) {
    for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
        a->values[k] = round_to(a->dtype, a->values[k] * factor);
}
