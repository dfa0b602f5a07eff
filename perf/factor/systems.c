#include "perf/factor/systems.h"

#include "perf/bench.h"
#include "tests/reference/numbers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static problem allocated(int64_t rows, int64_t most_entries) {
    return (problem){.rows = rows,
                     .row_offsets = must_allocate(rows + 1, sizeof(int32_t)),
                     .columns = must_allocate(most_entries, sizeof(int32_t)),
                     .values = must_allocate(most_entries, sizeof(double)),
                     .b = must_allocate(rows, sizeof(double)),
                     .x = must_allocate(rows, sizeof(double))};
}

static void sum_rows_into_b(problem *p) {
    for (int64_t i = 0; i < p->rows; ++i) {
        p->b[i] = 0;
        for (int32_t k = p->row_offsets[i]; k < p->row_offsets[i + 1]; ++k)
            p->b[i] += p->values[k];
    }
}

problem system_of_model(const model *kind, int side) {
    problem p;
    if (!problem_generate(kind, side, &p))
        give_up("out of host memory");
    sum_rows_into_b(&p);
    return p;
}

static void join_if(bool is_joined, problem *p, int32_t column) {
    if (!is_joined)
        return;
    p->columns[p->entries] = column;
    p->values[p->entries++] = -1;
}

static void append_row(const chain *shape, int32_t row, problem *p) {
    const int32_t last = shape->rows - 1, place = row % shape->line_length, reach = shape->reach;
    for (int32_t column = 0; shape->has_border && row == last && column < row - 1; ++column)
        join_if(true, p, column);
    join_if(reach > 0 && row >= reach, p, row - reach);
    join_if(place > 0, p, row - 1);
    const int64_t diagonal = p->entries++;
    join_if(place < shape->line_length - 1, p, row + 1);
    join_if(reach > 0 && row + reach <= last, p, row + reach);
    join_if(shape->has_border && row < last - 1, p, last);
    p->columns[diagonal] = row;
    p->values[diagonal] = (double)(p->entries - p->row_offsets[row]);
    p->row_offsets[row + 1] = (int32_t)p->entries;
}

problem system_of_chain(const chain *shape) {
    enum { MOST_FOR_A_ROW = 7 }; /* five diagonals, and its share of the border */
    problem p = allocated(shape->rows, (int64_t)MOST_FOR_A_ROW * shape->rows);
    for (int32_t row = 0; row < shape->rows; ++row)
        append_row(shape, row, &p);
    sum_rows_into_b(&p);
    return p;
}

bool system_read(const char *name, problem *p) {
    const char *folder = getenv("SINTER_TEST_DATA");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/matrices/%s.mtx", folder ? folder : "", name);
    if (!folder || access(path, F_OK) != 0)
        return false;
    sinter_csr_arrays file = SINTER_CSR_ARRAYS_INIT;
    must(sinter_mtx_read_matrix(path, SINTER_MTX_SQUARE, &file));
    if (file.dtype != SINTER_F64 || file.index_dtype != SINTER_I32)
        give_up("%s is complex or too large", path);
    *p = allocated(file.rows, file.entries);
    p->entries = file.entries;
    memcpy(p->row_offsets, file.row_offsets, (size_t)(p->rows + 1) * sizeof *p->row_offsets);
    memcpy(p->columns, file.columns, (size_t)p->entries * sizeof *p->columns);
    memcpy(p->values, file.values, (size_t)p->entries * sizeof *p->values);
    sinter_mtx_free_matrix(&file);
    sum_rows_into_b(p);
    return true;
}
