#include "tests/ranks/partition.h"

#include <sinter/ranks.h>

static int64_t weight_before(split kind, int rank) {
    enum { PERIOD = 4 };
    static const int weights[SPLITS][PERIOD] = {[EVEN] = {1, 1, 1, 1},
                                                [UNEVEN] = {9, 1, 23, 4},
                                                [FIRST_EMPTY] = {0, 2, 5, 3},
                                                [SECOND_EMPTY] = {3, 0, 2, 0},
                                                [ONLY_SECOND] = {0, 1, 0, 0}};
    int64_t total = 0;
    for (int other = 0; other < rank; ++other)
        total += kind == ONLY_SECOND && other >= PERIOD ? 0 : weights[kind][other % PERIOD];
    return total;
}

part part_for(split kind, int64_t length, int rank, int ranks) {
    const int64_t total = weight_before(kind, ranks);
    if (total == 0) /* a lone rank */
        return (part){0, length};
    const int64_t first = length * weight_before(kind, rank) / total;
    return (part){first, length * weight_before(kind, rank + 1) / total - first};
}

host_matrix rows_of(const host_matrix *a, part rows) {
    const int64_t *offsets = a->offsets + rows.first;
    host_matrix own = matrix_begin(a->dtype, rows.count, a->cols, offsets[rows.count] - offsets[0]);
    for (int64_t row = 0; row < rows.count; own.offsets[++row] = own.entries)
        for (int64_t k = offsets[row]; k < offsets[row + 1]; ++k)
            matrix_append(&own, a->columns[k], a->values[k]);
    return own;
}

sinter_status create_rows(sinter_context *ctx, const host_matrix *a, part rows,
                          sinter_dtype index_dtype, sinter_csr **matrix) {
    host_matrix own = rows_of(a, rows);
    sinter_csr_arrays arrays = matrix_arrays(&own, index_dtype);
    const sinter_status status = sinter_csr_create_partitioned(ctx, &arrays, matrix);
    arrays_free(&arrays);
    matrix_free(&own);
    return status;
}
