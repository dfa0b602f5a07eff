#include "tests/factor/shapes.h"

#include "tests/multigrid/assembly.h"
#include "tests/multigrid/rewrites.h"
#include "tests/solvers/models.h"

#include <math.h>

host_matrix dominant(host_matrix pattern, uint64_t seed) {
    random_source random = {seed};
    for (int64_t row = 0; row < pattern.rows; ++row) {
        int64_t diagonal = 0;
        double sum = 0.25;
        for (int64_t k = pattern.offsets[row]; k < pattern.offsets[row + 1]; ++k) {
            pattern.values[k] = random_number(&random, pattern.dtype, 0);
            sum += fabs(creal(pattern.values[k])) + fabs(cimag(pattern.values[k]));
            diagonal = pattern.columns[k] == row ? k : diagonal;
        }
        pattern.values[diagonal] =
            round_to(pattern.dtype, make_number(row % 3 ? sum : -sum, sum / 4));
    }
    return pattern;
}

host_matrix dominant_model(sinter_dtype dtype, model kind, int64_t side) {
    return dominant(model_matrix(dtype, kind, side), 1);
}

host_matrix band_matrix(sinter_dtype dtype, band shape) {
    const int64_t piece = shape.piece ? shape.piece : shape.rows;
    host_matrix a =
        matrix_begin(dtype, shape.rows, shape.rows, shape.rows * (shape.below + shape.above + 1));
    for (int64_t row = 0; row < a.rows; a.offsets[++row] = a.entries)
        for (int64_t column = row - shape.below; column <= row + shape.above; ++column)
            if (column >= 0 && column < a.rows && column / piece == row / piece)
                matrix_append(&a, column, 1);
    return dominant(a, 2);
}

host_matrix layered_matrix(sinter_dtype dtype, layers shape) {
    random_source random = {3};
    assembly parts = {.rows = shape.width * shape.depth};
    for (int64_t row = 0; row < parts.rows; ++row) {
        const int64_t first = row - row % shape.width, end = first + shape.width;
        assembly_add(&parts, row, row, 1);
        for (int64_t left = shape.least + random_below(&random, shape.most - shape.least + 1);
             left > 0; --left) {
            if (first > 0)
                assembly_add(&parts, row, random_below(&random, first), 1);
            if (end < parts.rows)
                assembly_add(&parts, row, end + random_below(&random, parts.rows - end), 1);
        }
    }
    return dominant(assembly_finish(&parts, dtype), 4);
}

static void add_matrix(assembly *parts, const host_matrix *a, int64_t distance, double factor) {
    for (int64_t row = 0; row < a->rows; ++row)
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
            assembly_add(parts, (row + distance) % a->rows, a->columns[k], factor * a->values[k]);
}

host_matrix with_hub(host_matrix a, int64_t hub, int64_t step) {
    assembly parts = {.rows = a.rows};
    add_matrix(&parts, &a, 0, 1);
    for (int64_t other = 0; other < a.rows; other += step)
        assembly_link(&parts, hub, other, 1);
    matrix_free(&a);
    return dominant(assembly_finish(&parts, a.dtype), 5);
}

host_matrix with_rows_rotated(host_matrix a, int64_t distance) {
    assembly parts = {.rows = a.rows};
    add_matrix(&parts, &a, distance, 1);
    matrix_free(&a);
    return assembly_finish(&parts, a.dtype);
}

host_matrix in_pattern_of(const host_matrix *a, const host_matrix *b) {
    assembly parts = {.rows = a->rows};
    add_matrix(&parts, a, 0, 0);
    add_matrix(&parts, b, 0, 1);
    return assembly_finish(&parts, b->dtype);
}

host_matrix helmholtz_matrix(sinter_dtype dtype, int64_t side, double shift) {
    host_matrix a = model_matrix(dtype, POISSON, side);
    shift_diagonal(&a, -shift);
    return a;
}

host_matrix saddle_matrix(sinter_dtype dtype, int64_t rows) {
    random_source random = {6};
    host_matrix block = definite_matrix(&random, dtype, rows, 1);
    assembly parts = {.rows = rows + rows / 2};
    add_matrix(&parts, &block, 0, 1);
    for (int64_t row = 0; row < rows / 2 * 2; ++row) {
        const number weight = 2 + random_number(&random, dtype, 0);
        assembly_add(&parts, rows + row / 2, row, weight);
        assembly_add(&parts, row, rows + row / 2, conj(weight));
    }
    matrix_free(&block);
    return assembly_finish(&parts, dtype);
}

host_matrix kershaw_matrix(sinter_dtype dtype) {
    return dense_matrix(dtype, 4, (number[]){3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3});
}
