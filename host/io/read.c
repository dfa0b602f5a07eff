/* The public readers, and the checks that a header must pass before any entry is read. */
#include "host/core/sized.h"
#include "host/io/assemble.h"
#include "host/io/indices.h"

#include <sinter/matrix_market.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Empty rows cost memory but no text. This bound keeps a tiny file from taking gigabytes. */
enum { MAX_UNBACKED_ROWS = 1 << 24 };

static const double GIB = 1024.0 * 1024.0 * 1024.0;

/* What the caller needs the file to be. */
typedef struct demand {
    bool square;
    bool one_column;
    int64_t rows; /* or SINTER_MTX_ANY_LENGTH */
} demand;

static sinter_status check_shape(const mtx_source *source, const mtx_header *header,
                                 demand wanted) {
    if (wanted.square && header->rows != header->cols)
        return BAD_FILE(source, "the matrix is %" PRId64 " x %" PRId64 ", which is not square",
                        header->rows, header->cols);
    if (wanted.one_column && header->cols != 1)
        return BAD_FILE(source, "a vector must be n x 1, but this is %" PRId64 " x %" PRId64,
                        header->rows, header->cols);
    if (wanted.rows != SINTER_MTX_ANY_LENGTH && header->rows != wanted.rows)
        return BAD_FILE(source,
                        "the vector has length %" PRId64 ", but length %" PRId64 " is needed",
                        header->rows, wanted.rows);
    return SINTER_OK;
}

static sinter_status check_fits_file(const mtx_source *source, const mtx_header *header) {
    /* Small claims are left to the entries' own checks, which can name a more exact cause. */
    enum { SMALL_CLAIM = 1 << 16 };
    const int64_t bytes = input_file_bytes_left(&source->input);
    /* A word takes a character and a separator, except at the very end. */
    const int64_t most = (bytes + 1) / (2 * mtx_entry_words(header));
    if (bytes < 0 || header->entries <= most || header->entries <= SMALL_CLAIM)
        return SINTER_OK;
    return BAD_FILE(source,
                    "too few entries: the size line claims %" PRId64 ", more than the file's "
                    "remaining %" PRId64 " bytes can hold",
                    header->entries, bytes);
}

static sinter_status check_fits_machine(const mtx_source *source, const mtx_header *header) {
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double needed = mtx_peak_bytes(header);
    if (needed <= memory)
        return SINTER_OK;
    mtx_record_error(source, source->line,
                     "the size line claims %" PRId64 " rows and %" PRId64 " entries, which take "
                     "about %.0f GiB to read, but this machine has %.0f GiB of memory",
                     header->rows, header->entries, needed / GIB, memory / GIB);
    return SINTER_OUT_OF_MEMORY;
}

/* An entry fills at most two rows: its own and its mirror image's. */
static sinter_status check_rows_are_backed(const mtx_source *source, const mtx_header *header) {
    if (header->rows - 2 * header->entries <= MAX_UNBACKED_ROWS)
        return SINTER_OK;
    return BAD_FILE(source,
                    "the size line claims %" PRId64 " rows for only %" PRId64 " entries: too many "
                    "empty rows, as the limit is %d rows plus two for each entry",
                    header->rows, header->entries, MAX_UNBACKED_ROWS);
}

static sinter_status parse_file(const char *path, demand wanted, mtx_source *source,
                                mtx_entries *entries, sinter_csr_arrays *arrays) {
    mtx_header header = {0};
    TRY(mtx_open(path, source));
    TRY(mtx_read_header(source, &header));
    TRY(check_shape(source, &header, wanted));
    TRY(check_fits_file(source, &header));
    TRY(check_fits_machine(source, &header));
    if (wanted.rows == SINTER_MTX_ANY_LENGTH) /* else the caller has vouched for the length */
        TRY(check_rows_are_backed(source, &header));
    TRY(mtx_read_entries(source, &header, entries));
    return mtx_assemble(source, &header, entries, arrays);
}

static sinter_status read_file(const char *path, demand wanted, sinter_csr_arrays *arrays) {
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
    TRY(sized_check("arrays", arrays, CSR_ARRAYS_LAYOUT));
    const demand wanted = {.square = shape == SINTER_MTX_SQUARE, .rows = SINTER_MTX_ANY_LENGTH};
    return read_file(path, wanted, arrays);
}

static sinter_status spread_column(const sinter_csr_arrays *column, sinter_tensor *vector) {
    const size_t size = sinter_dtype_size(column->dtype);
    char *dense = calloc(column->rows > 0 ? (size_t)column->rows : 1, size);
    if (!dense)
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory for a vector of length %" PRId64,
                    column->rows);
    for (int64_t row = 0; row < column->rows; row++) {
        const int64_t start = index_at(column, column->row_offsets, row);
        if (start < index_at(column, column->row_offsets, row + 1))
            memcpy(dense + (size_t)row * size, (const char *)column->values + (size_t)start * size,
                   size);
    }
    *vector = sinter_vector(dense, column->dtype, column->rows);
    return SINTER_OK;
}

static sinter_status read_vector(const char *path, int64_t length, sinter_tensor *vector) {
    if (length < 0 && length != SINTER_MTX_ANY_LENGTH)
        return REFUSE("length is %" PRId64 ", not a count or SINTER_MTX_ANY_LENGTH", length);
    if (!vector)
        return REFUSE("vector is NULL");
    sinter_csr_arrays column = SINTER_CSR_ARRAYS_INIT;
    TRY(read_file(path, (demand){.one_column = true, .rows = length}, &column));
    const sinter_status status = spread_column(&column, vector);
    sinter_mtx_free_matrix(&column);
    return status;
}

sinter_status sinter_mtx_read_matrix(const char *path, sinter_mtx_shape shape,
                                     sinter_csr_arrays *arrays) {
    RETURN_SCOPED(read_matrix(path, shape, arrays));
}

sinter_status sinter_mtx_read_vector(const char *path, int64_t length, sinter_tensor *vector) {
    RETURN_SCOPED(read_vector(path, length, vector));
}

void sinter_mtx_free_matrix(sinter_csr_arrays *arrays) {
    if (!arrays)
        return;
    free((void *)arrays->row_offsets);
    free((void *)arrays->columns);
    free((void *)arrays->values);
    *arrays = (sinter_csr_arrays)SINTER_CSR_ARRAYS_INIT;
}

void sinter_mtx_free_vector(sinter_tensor *vector) {
    if (!vector)
        return;
    free(vector->data);
    vector->data = NULL;
}
