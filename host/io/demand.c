#include "host/io/demand.h"

#include "host/io/assemble.h"

#include <sinter/matrix_market.h>

#include <inttypes.h>
#include <stdbool.h>
#include <unistd.h>

/* Empty rows, and the zeros of dense columns, cost memory but no text. This bound keeps a tiny file
   from taking gigabytes. */
enum { MAX_UNBACKED = 1 << 24 };

/* A caller who gives the length has room for a few such columns, as a solver's own work takes. */
enum { VOUCHED_COLUMNS = 16 };

static const double GIB = 1024.0 * 1024.0 * 1024.0;

static bool is_dense(mtx_demand wanted) {
    return wanted.form == MTX_AS_VECTOR || wanted.form == MTX_AS_COLUMNS;
}

mtx_extents mtx_result_extents(mtx_demand wanted, int64_t rows, int64_t cols) {
    const bool turns = rows == 1 && (wanted.form == MTX_AS_VECTOR || wanted.length == cols);
    return turns ? (mtx_extents){cols, 1} : (mtx_extents){rows, cols};
}

static sinter_status check_shape(const mtx_source *source, mtx_demand wanted, mtx_extents result) {
    if (wanted.form == MTX_AS_SQUARE && result.rows != result.cols)
        return BAD_FILE(source, "the matrix is %" PRId64 " x %" PRId64 ", which is not square",
                        result.rows, result.cols);
    if (wanted.form == MTX_AS_VECTOR && result.cols != 1)
        return BAD_FILE(source,
                        "a vector must be n x 1 or 1 x n, but this is %" PRId64 " x %" PRId64,
                        result.rows, result.cols);
    if (wanted.form == MTX_AS_COLUMNS && result.cols == 0)
        return BAD_FILE(source, "the file is %" PRId64 " x 0, but a column is needed", result.rows);
    if (wanted.length == SINTER_MTX_ANY_LENGTH || result.rows == wanted.length)
        return SINTER_OK;
    if (result.cols == 1)
        return BAD_FILE(source,
                        "the vector has length %" PRId64 ", but length %" PRId64 " is needed",
                        result.rows, wanted.length);
    return BAD_FILE(source,
                    "the file is %" PRId64 " x %" PRId64 ", but columns of length %" PRId64
                    " are needed",
                    result.rows, result.cols, wanted.length);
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

static sinter_status check_fits_machine(const mtx_source *source, const mtx_header *header,
                                        mtx_demand wanted) {
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double elements = is_dense(wanted) ? (double)header->rows * (double)header->cols : 0;
    const double needed = mtx_peak_bytes(header) + elements * mtx_parts(header) * sizeof(double);
    if (needed <= memory)
        return SINTER_OK;
    mtx_record_error(source, source->line,
                     "the size line claims %" PRId64 " rows, %" PRId64 " columns and %" PRId64
                     " entries, which take "
                     "about %.0f GiB to read, but this machine has %.0f GiB of memory",
                     header->rows, header->cols, header->entries, needed / GIB, memory / GIB);
    return SINTER_OUT_OF_MEMORY;
}

/* An entry fills at most two rows: its own and its mirror image's. */
static sinter_status check_rows_are_backed(const mtx_source *source, const mtx_header *header) {
    if (header->rows - 2 * header->entries <= MAX_UNBACKED)
        return SINTER_OK;
    return BAD_FILE(source,
                    "the size line claims %" PRId64 " rows for only %" PRId64 " entries: too many "
                    "empty rows, as the limit is %d rows plus two for each entry",
                    header->rows, header->entries, MAX_UNBACKED);
}

/* A column without rows counts as one element, since the caller will still visit it. */
static sinter_status check_elements_are_backed(const mtx_source *source, const mtx_header *header,
                                               mtx_demand wanted, mtx_extents result) {
    const int vouched = wanted.length == SINTER_MTX_ANY_LENGTH ? 0 : VOUCHED_COLUMNS;
    const int64_t elements = (result.rows > 0 ? result.rows : 1) * (result.cols - vouched);
    if (elements - 2 * header->entries <= MAX_UNBACKED)
        return SINTER_OK;
    return BAD_FILE(source,
                    "the size line claims %" PRId64 " x %" PRId64 " elements for only %" PRId64
                    " entries: too many zeros, as the limit is %d elements plus two for each entry",
                    header->rows, header->cols, header->entries, MAX_UNBACKED);
}

sinter_status mtx_check_header(const mtx_source *source, const mtx_header *header,
                               mtx_demand wanted) {
    const mtx_extents result = mtx_result_extents(wanted, header->rows, header->cols);
    TRY(check_shape(source, wanted, result));
    TRY(check_fits_file(source, header));
    TRY(check_fits_machine(source, header, wanted)); /* so that nothing below overflows */
    if (wanted.length == SINTER_MTX_ANY_LENGTH)      /* else the caller has vouched for the rows */
        TRY(check_rows_are_backed(source, header));
    return is_dense(wanted) ? check_elements_are_backed(source, header, wanted, result) : SINTER_OK;
}
