/* The public readers. */
#include "host/common/indices.h"
#include "host/core/sized.h"
#include "host/io/assemble.h"
#include "host/io/demand.h"

#include <sinter/matrix_market.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static sinter_status parse_file(const char *path, mtx_demand wanted, mtx_source *source,
                                mtx_entries *entries, sinter_csr_arrays *arrays) {
    mtx_header header = {0};
    TRY(mtx_open(path, source));
    TRY(mtx_read_header(source, &header));
    TRY(mtx_check_header(source, &header, wanted));
    TRY(mtx_read_entries(source, &header, entries));
    return mtx_assemble(source, &header, entries, arrays);
}

static sinter_status read_file(const char *path, mtx_demand wanted, sinter_csr_arrays *arrays) {
    if (!path)
        return REFUSE("path is NULL");
    if (!*path)
        return REFUSE("the file name is empty");
    mtx_source source = {0};
    mtx_entries entries = {0};
    const sinter_status status = parse_file(path, wanted, &source, &entries, arrays);
    mtx_free_entries(&entries);
    mtx_close(&source);
    return status;
}

static sinter_status read_matrix(const char *path, sinter_mtx_shape shape,
                                 sinter_csr_arrays *arrays) {
    if (shape != SINTER_MTX_ANY_SHAPE && shape != SINTER_MTX_SQUARE)
        return REFUSE("shape is %d, not SINTER_MTX_ANY_SHAPE or SINTER_MTX_SQUARE", (int)shape);
    TRY(sized_check("arrays", arrays, &csr_arrays_layout));
    const mtx_form form = shape == SINTER_MTX_SQUARE ? MTX_AS_SQUARE : MTX_AS_MATRIX;
    sinter_csr_arrays read = SINTER_CSR_ARRAYS_INIT;
    TRY(read_file(path, (mtx_demand){form, SINTER_MTX_ANY_LENGTH}, &read));
    sized_write(&read, arrays);
    return SINTER_OK;
}

/* Column by column, so that one row is laid out as one column would be. NULL if memory runs out. */
static void *spread(const sinter_csr_arrays *sparse) {
    const size_t size = sinter_dtype_size(sparse->dtype);
    const int64_t count = sparse->rows * sparse->cols;
    char *dense = calloc(count > 0 ? (size_t)count : 1, size);
    if (!dense)
        return NULL;
    for (int64_t row = 0, entry = 0; row < sparse->rows; row++)
        for (; entry < index_at(sparse, sparse->row_offsets, row + 1); entry++) {
            const int64_t at = index_at(sparse, sparse->columns, entry) * sparse->rows + row;
            memcpy(dense + (size_t)at * size, (const char *)sparse->values + (size_t)entry * size,
                   size);
        }
    return dense;
}

static sinter_status make_dense(const sinter_csr_arrays *sparse, mtx_demand wanted,
                                sinter_tensor *dense) {
    const mtx_extents result = mtx_result_extents(wanted, sparse->rows, sparse->cols);
    void *data = spread(sparse);
    if (!data)
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory for %" PRId64 " x %" PRId64 " elements",
                    result.rows, result.cols);
    *dense = wanted.form == MTX_AS_VECTOR
                 ? sinter_vector(data, sparse->dtype, result.rows)
                 : sinter_matrix(data, sparse->dtype, result.rows, result.cols, 1, result.rows);
    return SINTER_OK;
}

static sinter_status read_dense(const char *path, mtx_demand wanted, sinter_tensor *dense) {
    if (wanted.length < 0 && wanted.length != SINTER_MTX_ANY_LENGTH)
        return REFUSE("length is %" PRId64 ", not a count or SINTER_MTX_ANY_LENGTH", wanted.length);
    if (!dense)
        return REFUSE("%s is NULL", wanted.form == MTX_AS_VECTOR ? "vector" : "columns");
    sinter_csr_arrays sparse = SINTER_CSR_ARRAYS_INIT;
    TRY(read_file(path, wanted, &sparse));
    const sinter_status status = make_dense(&sparse, wanted, dense);
    sinter_mtx_free_matrix(&sparse);
    return status;
}

sinter_status sinter_mtx_read_matrix(const char *path, sinter_mtx_shape shape,
                                     sinter_csr_arrays *arrays) {
    RETURN_SCOPED(read_matrix(path, shape, arrays));
}

sinter_status sinter_mtx_read_vector(const char *path, int64_t length, sinter_tensor *vector) {
    RETURN_SCOPED(read_dense(path, (mtx_demand){MTX_AS_VECTOR, length}, vector));
}

sinter_status sinter_mtx_read_columns(const char *path, int64_t length, sinter_tensor *columns) {
    RETURN_SCOPED(read_dense(path, (mtx_demand){MTX_AS_COLUMNS, length}, columns));
}

void sinter_mtx_free_matrix(sinter_csr_arrays *arrays) {
    if (!arrays)
        return;
    free((void *)arrays->row_offsets);
    free((void *)arrays->columns);
    free((void *)arrays->values);
    const sized_layout *layout = &csr_arrays_layout;
    if (arrays->size < layout->oldest || arrays->size > layout->current) /* as when it was zeroed */
        arrays->size = layout->oldest;
    sized_write(layout->defaults, arrays);
}

void sinter_mtx_free_vector(sinter_tensor *vector) {
    if (!vector)
        return;
    free(vector->data);
    vector->data = NULL;
}
