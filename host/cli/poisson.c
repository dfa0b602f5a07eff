#include "host/cli/poisson.h"

#include "host/common/indices.h"

#include <stdlib.h>
#include <unistd.h>

enum { STENCIL_POINTS = 7 };

bool poisson_fits(int64_t n, double copies) {
    /* In doubles, so that no n overflows. */
    const double rows = (double)n * (double)n * (double)n;
    const double entries = STENCIL_POINTS * rows;
    const double index_bytes = entries > INT32_MAX ? sizeof(int64_t) : sizeof(int32_t);
    const double bytes = (rows + entries) * index_bytes + entries * sizeof(double);
    return copies * bytes <= (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

/* Each face lacks a neighbour. */
int64_t poisson_entries(int64_t n) {
    return STENCIL_POINTS * n * n * n - 6 * n * n;
}

/* Returns the count of entries. */
static int64_t fill_rows(int64_t n, int64_t first, int64_t rows, bool wide, void *offsets,
                         void *columns, double *values) {
    const int64_t steps[STENCIL_POINTS] = {-n * n, -n, -1, 0, 1, n, n * n};
    int64_t count = 0;
    store_index(offsets, wide, 0, 0);
    for (int64_t row = first; row < first + rows; row++) {
        const int64_t x = row % n, y = row / n % n, z = row / (n * n);
        const bool inside[STENCIL_POINTS] = {z > 0,     y > 0,     x > 0,    true,
                                             x + 1 < n, y + 1 < n, z + 1 < n};
        for (int point = 0; point < STENCIL_POINTS; point++) {
            if (!inside[point])
                continue;
            store_index(columns, wide, count, row + steps[point]);
            values[count++] = steps[point] == 0 ? 6.0 : -1.0;
        }
        store_index(offsets, wide, row - first + 1, count);
    }
    return count;
}

bool poisson_build(int64_t n, sinter_csr_arrays *arrays) {
    return n >= 1 && poisson_fits(n, 1) && poisson_build_part(n, 0, 1, arrays);
}

bool poisson_build_part(int64_t n, int part, int parts, sinter_csr_arrays *arrays) {
    const int64_t cols = n * n * n, spare = cols % parts;
    const int64_t first = cols / parts * part + (part < spare ? part : spare);
    const int64_t rows = cols / parts + (part < spare), room = STENCIL_POINTS * rows + 1;
    const bool wide = cols > INT32_MAX || (parts == 1 ? poisson_entries(n) : room) > INT32_MAX;
    const size_t index_bytes = wide ? sizeof(int64_t) : sizeof(int32_t);
    void *offsets = malloc((size_t)(rows + 1) * index_bytes);
    void *columns = malloc((size_t)room * index_bytes);
    double *values = malloc((size_t)room * sizeof *values);
    if (!offsets || !columns || !values) {
        free(offsets);
        free(columns);
        free(values);
        return false;
    }
    const int64_t entries = fill_rows(n, first, rows, wide, offsets, columns, values);
    *arrays = (sinter_csr_arrays){.size = sizeof *arrays,
                                  .dtype = SINTER_F64,
                                  .index_dtype = wide ? SINTER_I64 : SINTER_I32,
                                  .rows = rows,
                                  .cols = cols,
                                  .entries = entries,
                                  .row_offsets = offsets,
                                  .columns = columns,
                                  .values = values};
    return true;
}

void poisson_free(sinter_csr_arrays *arrays) {
    free((void *)arrays->row_offsets);
    free((void *)arrays->columns);
    free((void *)arrays->values);
    *arrays = (sinter_csr_arrays)SINTER_CSR_ARRAYS_INIT;
}
