#include "tests/support/matrices.h"

#include <math.h>
#include <stdlib.h>

host_matrix matrix_begin(sinter_dtype dtype, int64_t rows, int64_t cols, int64_t capacity) {
    return (host_matrix){dtype,
                         rows,
                         cols,
                         0,
                         must_allocate(rows + 1, sizeof(int64_t)),
                         must_allocate(capacity, sizeof(int64_t)),
                         must_allocate(capacity, sizeof(number))};
}

void matrix_append(host_matrix *a, int64_t column, number value) {
    a->columns[a->entries] = column;
    a->values[a->entries++] = round_to(a->dtype, value);
}

void matrix_free(host_matrix *a) {
    free(a->offsets);
    free(a->columns);
    free(a->values);
}

host_matrix diagonal_matrix(sinter_dtype dtype, int64_t rows, const double *diagonal) {
    host_matrix a = matrix_begin(dtype, rows, rows, rows);
    for (int64_t row = 0; row < rows; ++row) {
        matrix_append(&a, row, diagonal[row]);
        a.offsets[row + 1] = a.entries;
    }
    return a;
}

host_matrix tridiagonal_matrix(sinter_dtype dtype, int64_t rows, stencil weights) {
    host_matrix a = matrix_begin(dtype, rows, rows, 3 * rows);
    for (int64_t row = 0; row < rows; ++row) {
        if (row > 0)
            matrix_append(&a, row - 1, weights.before);
        matrix_append(&a, row, weights.centre);
        if (row + 1 < rows)
            matrix_append(&a, row + 1, weights.after);
        a.offsets[row + 1] = a.entries;
    }
    return a;
}

host_matrix definite_matrix(random_source *random, sinter_dtype dtype, int64_t rows, double scale) {
    enum { FAR = 17 };
    number *near = random_numbers(random, dtype, 0, rows),
           *far = random_numbers(random, dtype, 0, rows);
    host_matrix a = matrix_begin(dtype, rows, rows, 5 * rows);
    for (int64_t row = 0; row < rows; ++row) {
        const int64_t columns[] = {row + FAR, row - 1, row + 1, row - FAR};
        double dominance = 0.01 + (double)(row % 7);
        for (int k = 0; k < 4; ++k) {
            const int64_t column = columns[k];
            if (column < 0 || column >= rows)
                continue;
            const number *band = llabs(column - row) == 1 ? near : far;
            const number value = column > row ? band[row] : conj(band[column]);
            dominance += fabs(creal(value)) + fabs(cimag(value));
            matrix_append(&a, column, scale * value);
        }
        matrix_append(&a, row, scale * dominance);
        a.offsets[row + 1] = a.entries;
    }
    free(near);
    free(far);
    return a;
}

static void *indices_as(sinter_dtype index_dtype, const int64_t *indices, int64_t count) {
    void *typed = must_allocate(count, sinter_dtype_size(index_dtype));
    for (int64_t i = 0; i < count; ++i)
        if (index_dtype == SINTER_I64)
            ((int64_t *)typed)[i] = indices[i];
        else
            ((int32_t *)typed)[i] = (int32_t)indices[i];
    return typed;
}

sinter_csr_arrays matrix_arrays(const host_matrix *a, sinter_dtype index_dtype) {
    const int64_t entries = a->entries;
    const size_t size = sinter_dtype_size(a->dtype);
    char *values = must_allocate(entries, size);
    for (int64_t k = 0; k < entries; ++k)
        store_number(a->dtype, a->values[k], values + (size_t)k * size);
    return (sinter_csr_arrays){sizeof(sinter_csr_arrays),
                               a->dtype,
                               index_dtype,
                               a->rows,
                               a->cols,
                               entries,
                               indices_as(index_dtype, a->offsets, a->rows + 1),
                               indices_as(index_dtype, a->columns, entries),
                               values,
                               0};
}

void arrays_free(sinter_csr_arrays *arrays) {
    free((void *)arrays->row_offsets);
    free((void *)arrays->columns);
    free((void *)arrays->values);
}

sinter_csr *matrix_upload(sinter_context *ctx, const host_matrix *a, sinter_dtype index_dtype) {
    sinter_csr_arrays arrays = matrix_arrays(a, index_dtype);
    sinter_csr *matrix = NULL;
    OK(sinter_csr_create(ctx, &arrays, &matrix));
    arrays_free(&arrays);
    return matrix;
}

long double complex exact_row(const host_matrix *a, int64_t row, const number *x,
                              double *magnitude) {
    long double complex sum = 0;
    *magnitude = 0;
    for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k) {
        sum += (long double complex)a->values[k] * x[a->columns[k]];
        *magnitude += cabs(a->values[k]) * cabs(x[a->columns[k]]);
    }
    return sum;
}
