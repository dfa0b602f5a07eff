#include "tests/multigrid/assembly.h"

#include <stdlib.h>

typedef struct contribution {
    int64_t place, order;
    number value;
} contribution;

void assembly_add(assembly *parts, int64_t row, int64_t column, number value) {
    if (parts->count == parts->capacity) {
        parts->capacity = 2 * parts->capacity + 1024;
        contribution *grown =
            realloc(parts->contributions, (size_t)parts->capacity * sizeof(contribution));
        if (!grown)
            abort();
        parts->contributions = grown;
    }
    parts->contributions[parts->count] =
        (contribution){row * parts->rows + column, parts->count, value};
    ++parts->count;
}

void assembly_link(assembly *parts, int64_t from, int64_t to, double weight) {
    assembly_add(parts, from, from, weight);
    assembly_add(parts, to, to, weight);
    assembly_add(parts, from, to, -weight);
    assembly_add(parts, to, from, -weight);
}

static int by_place(const void *left, const void *right) {
    const contribution *a = left, *b = right;
    const int64_t gap = a->place != b->place ? a->place - b->place : a->order - b->order;
    return (gap > 0) - (gap < 0);
}

host_matrix assembly_finish(assembly *parts, sinter_dtype dtype) {
    const contribution *all = parts->contributions;
    if (parts->count > 0)
        qsort(parts->contributions, (size_t)parts->count, sizeof *all, by_place);
    host_matrix a = matrix_begin(dtype, parts->rows, parts->rows, parts->count);
    for (int64_t row = 0, k = 0; row < a.rows; a.offsets[++row] = a.entries)
        while (k < parts->count && all[k].place / a.rows == row) {
            const int64_t place = all[k].place;
            number sum = 0;
            for (; k < parts->count && all[k].place == place; ++k)
                sum += all[k].value;
            matrix_append(&a, place % a.rows, sum);
        }
    free(parts->contributions);
    return a;
}
