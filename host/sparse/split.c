#include "host/sparse/split.h"

#include "host/common/indices.h"

#include <stdlib.h>
#include <string.h>

typedef struct own_rows {
    const sinter_csr_arrays *a;
    int64_t first;
} own_rows;

static int64_t row_start(const own_rows *own, int64_t row) {
    return index_at(own->a, own->a->row_offsets, row);
}

/* In the rank's own numbers, so that another's is below 0 or past its rows. */
static int64_t column_of(const own_rows *own, int64_t entry) {
    return index_at(own->a, own->a->columns, entry) - own->first;
}

static bool is_own(const own_rows *own, int64_t column) {
    return column >= 0 && column < own->a->rows;
}

static bool is_on_border(const own_rows *own, int64_t row) {
    for (int64_t entry = row_start(own, row); entry < row_start(own, row + 1); ++entry)
        if (!is_own(own, column_of(own, entry)))
            return true;
    return false;
}

/* Sorts the rank's own columns after all others. */
static int64_t key_of(const own_rows *own, int64_t entry) {
    const int64_t column = column_of(own, entry);
    return column + (is_own(own, column) ? own->a->cols : own->first);
}

static int by_value(const void *a, const void *b) {
    const int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static void count_entries(const own_rows *own, row_split *split) {
    for (int64_t row = 0; row < own->a->rows; ++row) {
        const int64_t begin = row_start(own, row), end = row_start(own, row + 1);
        if (!is_on_border(own, row)) {
            split->interior.entries += end - begin;
            continue;
        }
        ++split->border.rows;
        split->border.entries += end - begin;
        for (int64_t entry = begin; entry < end; ++entry)
            split->interior.entries += column_of(own, entry) == row;
    }
}

/* Leaves the keys of the border's columns in split->columns. */
static sinter_status list_border(const own_rows *own, row_split *split) {
    split->rows = calloc((size_t)split->border.rows + 1, sizeof *split->rows);
    int64_t *keys = split->columns = calloc((size_t)split->border.entries + 1, sizeof *keys);
    if (!split->rows || !keys)
        return OUT_OF_HOST_MEMORY();
    for (int64_t row = 0, rows = 0, entries = 0; rows < split->border.rows; ++row) {
        if (!is_on_border(own, row))
            continue;
        split->rows[rows++] = row;
        for (int64_t entry = row_start(own, row); entry < row_start(own, row + 1); ++entry)
            keys[entries++] = key_of(own, entry);
    }
    qsort(keys, (size_t)split->border.entries, sizeof *keys, by_value);
    for (int64_t i = 0; i < split->border.entries; ++i)
        if (i == 0 || keys[i] != keys[split->border.cols - 1]) {
            split->foreign_columns += keys[i] < own->a->cols;
            keys[split->border.cols++] = keys[i];
        }
    return SINTER_OK;
}

/* The narrowest indices that serve, whatever the whole matrix needs. */
static sinter_status allocate_arrays(sinter_csr_arrays *a) {
    const bool wide = a->rows > INT32_MAX || a->cols > INT32_MAX || a->entries > INT32_MAX;
    a->index_dtype = wide ? SINTER_I64 : SINTER_I32;
    a->row_offsets = calloc((size_t)a->rows + 1, sinter_dtype_size(a->index_dtype));
    a->columns = calloc((size_t)a->entries + 1, sinter_dtype_size(a->index_dtype));
    a->values = calloc((size_t)a->entries + 1, sinter_dtype_size(a->dtype));
    return a->row_offsets && a->columns && a->values ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

/* Fills a matrix entry by entry. */
typedef struct writer {
    const sinter_csr_arrays *to;
    size_t value_bytes;
    int64_t rows, entries;
} writer;

static void append(writer *out, const own_rows *own, int64_t entry, int64_t column) {
    store_index((void *)out->to->columns, out->to->index_dtype == SINTER_I64, out->entries, column);
    memcpy((char *)out->to->values + (size_t)out->entries++ * out->value_bytes,
           (const char *)own->a->values + (size_t)entry * out->value_bytes, out->value_bytes);
}

static void end_row(writer *out) {
    store_index((void *)out->to->row_offsets, out->to->index_dtype == SINTER_I64, ++out->rows,
                out->entries);
}

static int64_t border_column(const row_split *split, int64_t key) {
    const int64_t *found =
        bsearch(&key, split->columns, (size_t)split->border.cols, sizeof key, by_value);
    return found - split->columns;
}

static void deal_entries(const own_rows *own, const row_split *split) {
    const size_t value_bytes = sinter_dtype_size(own->a->dtype);
    writer interior = {&split->interior, value_bytes, 0, 0};
    writer border = {&split->border, value_bytes, 0, 0};
    for (int64_t row = 0; row < own->a->rows; ++row) {
        const bool on_border = border.rows < split->border.rows && split->rows[border.rows] == row;
        for (int64_t entry = row_start(own, row); entry < row_start(own, row + 1); ++entry) {
            if (on_border)
                append(&border, own, entry, border_column(split, key_of(own, entry)));
            if (!on_border || column_of(own, entry) == row)
                append(&interior, own, entry, column_of(own, entry));
        }
        end_row(&interior);
        if (on_border)
            end_row(&border);
    }
}

sinter_status split_rows(const sinter_csr_arrays *given, int64_t first, row_split *split) {
    const own_rows own = {given, first};
    const sinter_csr_arrays empty = {.size = sizeof empty, .dtype = given->dtype};
    *split = (row_split){.interior = empty, .border = empty};
    split->interior.rows = split->interior.cols = given->rows;
    count_entries(&own, split);
    TRY(list_border(&own, split));
    TRY(allocate_arrays(&split->interior));
    TRY(allocate_arrays(&split->border));
    deal_entries(&own, split);
    for (int64_t c = split->foreign_columns; c < split->border.cols; ++c)
        split->columns[c] -= given->cols;
    return SINTER_OK;
}

static void free_arrays(const sinter_csr_arrays *a) {
    free((void *)a->row_offsets);
    free((void *)a->columns);
    free((void *)a->values);
}

void split_free(row_split *split) {
    free_arrays(&split->interior);
    free_arrays(&split->border);
    free(split->rows);
    free(split->columns);
}
