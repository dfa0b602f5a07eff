#include "tests/multigrid/rewrites.h"

#include <math.h>

#define FOR_EACH_ENTRY(a, row, k)                     \
    for (int64_t row = 0; (row) < (a)->rows; ++(row)) \
        for (int64_t k = (a)->offsets[row]; (k) < (a)->offsets[(row) + 1]; ++(k))

void shuffle_rows_entries(host_matrix *a) {
    random_source random = {21};
    FOR_EACH_ENTRY(a, row, k) {
        const int64_t other = k + random_below(&random, a->offsets[row + 1] - k),
                      column = a->columns[k];
        const number value = a->values[k];
        a->columns[k] = a->columns[other], a->values[k] = a->values[other];
        a->columns[other] = column, a->values[other] = value;
    }
}

static void append_row(host_matrix *to, const host_matrix *from, int64_t row, double factor) {
    for (int64_t k = from->offsets[row]; k < from->offsets[row + 1]; ++k)
        matrix_append(to, from->columns[k], factor * from->values[k]);
}

void repeat_entries(host_matrix *a) {
    host_matrix twice = matrix_begin(a->dtype, a->rows, a->cols, 2 * a->entries);
    for (int64_t row = 0; row < a->rows; twice.offsets[++row] = twice.entries) {
        append_row(&twice, a, row, 2);
        append_row(&twice, a, row, -1);
    }
    matrix_free(a);
    *a = twice;
}

void add_explicit_zeros(host_matrix *a, int for_each_row) {
    random_source random = {22};
    host_matrix more =
        matrix_begin(a->dtype, a->rows, a->cols, a->entries + for_each_row * a->rows);
    for (int64_t row = 0; row < a->rows; more.offsets[++row] = more.entries) {
        append_row(&more, a, row, 1);
        for (int zero = 0; zero < for_each_row; ++zero)
            matrix_append(&more, random_below(&random, a->cols), 0);
    }
    matrix_free(a);
    *a = more;
}

void drop_zeros(host_matrix *a) {
    host_matrix fewer = matrix_begin(a->dtype, a->rows, a->cols, a->entries);
    for (int64_t row = 0; row < a->rows; fewer.offsets[++row] = fewer.entries)
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
            if (a->values[k] != 0)
                matrix_append(&fewer, a->columns[k], a->values[k]);
    matrix_free(a);
    *a = fewer;
}

void scale_matrix(host_matrix *a, number factor) {
    for (int64_t k = 0; k < a->entries; ++k)
        a->values[k] = round_to(a->dtype, a->values[k] * factor);
}

void shift_diagonal(host_matrix *a, number shift) {
    FOR_EACH_ENTRY(a, row, k) {
        if (a->columns[k] == row)
            a->values[k] = round_to(a->dtype, a->values[k] + shift);
    }
}

void scale_both_sides(host_matrix *a, const number *factors) {
    FOR_EACH_ENTRY(a, row, k) {
        const number both = factors[row] * conj(factors[a->columns[k]]);
        a->values[k] = round_to(a->dtype, a->values[k] * both);
    }
}

void vary_links(host_matrix *a, double contrast) {
    for (int64_t row = 0; row < a->rows; ++row) {
        int64_t diagonal = a->offsets[row];
        number added = 0;
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k) {
            const double wave = sin(4 * (double)(row + a->columns[k]) / (double)a->rows);
            const number varied = round_to(a->dtype, a->values[k] * pow(contrast, wave * wave));
            if (a->columns[k] == row) {
                diagonal = k;
            } else {
                added += varied - a->values[k];
                a->values[k] = varied;
            }
        }
        a->values[diagonal] = round_to(a->dtype, a->values[diagonal] - added);
    }
}

void pin_rows(host_matrix *a, bool (*is_pinned)(int64_t row), bool clears_columns) {
    FOR_EACH_ENTRY(a, row, k) {
        if (is_pinned(row) || (clears_columns && is_pinned(a->columns[k])))
            a->values[k] = a->columns[k] == row;
    }
}
