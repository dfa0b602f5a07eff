#include "bindings/sundials/sparse_rows.h"

#include "host/common/indices.h"

#include <stdlib.h>
#include <string.h>
#include <sunmatrix/sunmatrix_sparse.h>

sinter_status sparse_rows_check(SUNMatrix A, sunindextype order) {
    if (!A || !A->ops->getid || SUNMatGetID(A) != SUNMATRIX_SPARSE)
        return REFUSE("A is %s", A ? "not a SUNSparseMatrix" : "NULL");
    if (SM_ROWS_S(A) != order || SM_COLUMNS_S(A) != order)
        return REFUSE("A is %lld x %lld, but the vector's local length is %lld",
                      (long long)SM_ROWS_S(A), (long long)SM_COLUMNS_S(A), (long long)order);
    return SINTER_OK;
}

/* A line is a row or a column, whichever the matrix stores together. */
static sinter_status check_indices(SUNMatrix A, sunindextype order) {
    const sunindextype *starts = SM_INDEXPTRS_S(A), *indices = SM_INDEXVALS_S(A);
    const char *line_name = SM_SPARSETYPE_S(A) == CSR_MAT ? "row" : "column";
    if (starts[0] != 0)
        return REFUSE("A's first index pointer is %lld, but must be 0", (long long)starts[0]);
    for (sunindextype line = 0; line < order; ++line) {
        if (starts[line + 1] < starts[line] || starts[line + 1] > SM_NNZ_S(A))
            return REFUSE("%s %lld of A runs from entry %lld to %lld, and A has room for %lld",
                          line_name, (long long)line, (long long)starts[line],
                          (long long)starts[line + 1], (long long)SM_NNZ_S(A));
        for (sunindextype at = starts[line]; at < starts[line + 1]; ++at)
            if (indices[at] < 0 || indices[at] >= order)
                return REFUSE("%s %lld of A has the index %lld, outside 0 to %lld", line_name,
                              (long long)line, (long long)indices[at], (long long)order - 1);
    }
    return SINTER_OK;
}

/* A counting sort by row, which serves both layouts. `next` has order + 1 zeros. */
static void sort_by_row(SUNMatrix A, bool is_wide, int64_t *next, void *offsets, void *columns,
                        sunrealtype *values) {
    const sunindextype order = SM_ROWS_S(A), *starts = SM_INDEXPTRS_S(A),
                       *indices = SM_INDEXVALS_S(A);
    const bool is_by_rows = SM_SPARSETYPE_S(A) == CSR_MAT;
    for (sunindextype line = 0; line < order; ++line)
        for (sunindextype at = starts[line]; at < starts[line + 1]; ++at)
            ++next[(is_by_rows ? line : indices[at]) + 1];
    for (int64_t row = 0; row <= order; ++row) {
        next[row] += row > 0 ? next[row - 1] : 0;
        store_index(offsets, is_wide, row, next[row]);
    }
    for (sunindextype line = 0; line < order; ++line) {
        for (sunindextype at = starts[line]; at < starts[line + 1]; ++at) {
            const int64_t place = next[is_by_rows ? line : indices[at]]++;
            store_index(columns, is_wide, place, is_by_rows ? indices[at] : line);
            values[place] = SM_DATA_S(A)[at];
        }
    }
}

sinter_status sparse_rows_read(SUNMatrix A, sunindextype order, sinter_csr_arrays *rows) {
    *rows = (sinter_csr_arrays)SINTER_CSR_ARRAYS_INIT;
    TRY(sparse_rows_check(A, order));
    TRY(check_indices(A, order));
    rows->dtype = SINTER_SUNREAL;
    rows->rows = rows->cols = order;
    rows->entries = SM_INDEXPTRS_S(A)[order];
    const bool is_wide = rows->rows > INT32_MAX || rows->entries > INT32_MAX;
    rows->index_dtype = is_wide ? SINTER_I64 : SINTER_I32;

    const size_t index_bytes = sinter_dtype_size(rows->index_dtype), lines = (size_t)order + 1,
                 places = (size_t)rows->entries + 1; /* never 0, for which malloc may give NULL */
    void *offsets = malloc(lines * index_bytes), *columns = malloc(places * index_bytes);
    sunrealtype *values = malloc(places * sizeof *values);
    int64_t *next = calloc(lines, sizeof *next);
    rows->row_offsets = offsets;
    rows->columns = columns;
    rows->values = values;
    const bool has_memory = offsets && columns && values && next;
    if (has_memory)
        sort_by_row(A, is_wide, next, offsets, columns, values);
    free(next);
    return has_memory ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

bool sparse_rows_share_pattern(const sinter_csr_arrays *a, const sinter_csr_arrays *b) {
    const size_t index_bytes = sinter_dtype_size(a->index_dtype);
    return a->rows == b->rows && a->entries == b->entries &&
           memcmp(a->row_offsets, b->row_offsets, ((size_t)a->rows + 1) * index_bytes) == 0 &&
           memcmp(a->columns, b->columns, (size_t)a->entries * index_bytes) == 0;
}

void sparse_rows_free(sinter_csr_arrays *rows) {
    free((void *)rows->row_offsets);
    free((void *)rows->columns);
    free((void *)rows->values);
    *rows = (sinter_csr_arrays)SINTER_CSR_ARRAYS_INIT;
}
