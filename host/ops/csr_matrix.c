/* Making, checking and freeing CSR matrices. */
#include "host/core/buffers.h"
#include "host/ops/csr.h"
#include "host/ops/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t index_bytes(const csr_view *a) {
    return a->wide ? sizeof(int64_t) : sizeof(int32_t);
}

static sinter_status read_index(const sinter_csr *matrix, const void *indices, int64_t at,
                                int64_t *value) {
    const size_t bytes = index_bytes(&matrix->arrays);
    union {
        int32_t narrow;
        int64_t wide;
    } read;
    TRY(download_bytes(matrix->child.ctx, (const char *)indices + (size_t)at * bytes, &read,
                       bytes));
    *value = matrix->arrays.wide ? read.wide : read.narrow;
    return SINTER_OK;
}

static sinter_status scan(const sinter_csr *matrix, csr_scan_kind kind, void *inverse,
                          int64_t *fault) {
    sinter_context *ctx = matrix->child.ctx;
    const csr_view *a = &matrix->arrays;
    const csr_scan job = {*a, kind, kind == CSR_SCAN_COLUMNS ? a->entries : a->rows, inverse};
    *fault = -1;
    return ctx->backend->runs ? ctx->backend->csr_scan(ctx, &job, fault) : SINTER_OK;
}

static sinter_status check_offsets(const sinter_csr *matrix) {
    int64_t row, begin, end;
    TRY(scan(matrix, CSR_SCAN_OFFSETS, NULL, &row));
    if (row < 0)
        return SINTER_OK;
    TRY(read_index(matrix, matrix->arrays.offsets, row, &begin));
    TRY(read_index(matrix, matrix->arrays.offsets, row + 1, &end));
    return REFUSE("row %" PRId64 " runs from offset %" PRId64 " to %" PRId64
                  ", but row_offsets must rise from 0 to the %" PRId64 " entries%s",
                  row, begin, end, matrix->arrays.entries,
                  row == 0 && begin == 1 ? " (the indices look one-based)" : "");
}

static sinter_status check_columns(const sinter_csr *matrix) {
    const csr_view *a = &matrix->arrays;
    int64_t entry, column, row = 0;
    TRY(scan(matrix, CSR_SCAN_COLUMNS, NULL, &entry));
    if (entry < 0)
        return SINTER_OK;
    TRY(read_index(matrix, a->columns, entry, &column));
    for (int64_t past = a->rows; past - row > 1;) {
        const int64_t middle = row + (past - row) / 2;
        int64_t begin;
        TRY(read_index(matrix, a->offsets, middle, &begin));
        *(begin <= entry ? &row : &past) = middle;
    }
    return REFUSE("row %" PRId64 " has column %" PRId64 " (entry %" PRId64
                  "), but the matrix has %" PRId64 " columns, counted from 0",
                  row, column, entry, a->cols);
}

sinter_status csr_invert_diagonal(const sinter_csr *matrix, void *inverse) {
    int64_t row;
    TRY(scan(matrix, CSR_SCAN_DIAGONAL, inverse, &row));
    if (row >= 0)
        return REFUSE("Jacobi divides by the diagonal, which is zero in row %" PRId64
                      " (counted from 0)",
                      row);
    return SINTER_OK;
}

static sinter_status check_description(const sinter_csr_arrays *given, csr_view *a) {
    *a = (csr_view){.rows = given->rows,
                    .cols = given->cols,
                    .entries = given->entries,
                    .wide = given->index_dtype == SINTER_I64};
    TRY(element_type_of("dtype", given->dtype, &a->type));
    if (!a->wide && given->index_dtype != SINTER_I32)
        return REFUSE("index_dtype is %s, but must be I32 or I64",
                      sinter_dtype_name(given->index_dtype));
    const int64_t limit = a->wide ? INT64_C(1) << 56 : INT32_MAX;
    if (a->rows < 0 || a->cols < 0 || a->entries < 0 || a->rows > limit || a->cols > limit ||
        a->entries > limit)
        return REFUSE("rows, cols and entries are %" PRId64 ", %" PRId64 " and %" PRId64
                      ", but with %s indices each must be 0 to %" PRId64,
                      a->rows, a->cols, a->entries, sinter_dtype_name(given->index_dtype), limit);
    if (a->rows == 0 && a->entries > 0)
        return REFUSE("the matrix has no rows but %" PRId64 " entries", a->entries);
    return SINTER_OK;
}

/* Copies or borrows one of the three arrays. */
static sinter_status take_array(sinter_csr *matrix, const char *name, const void *given,
                                sinter_dtype dtype, int64_t count, const void **array) {
    sinter_context *ctx = matrix->child.ctx;
    if (!matrix->owns_arrays) {
        const sinter_tensor tensor = sinter_vector((void *)given, dtype, count);
        view checked;
        *array = given;
        return view_check(ctx, name, &tensor, &checked);
    }
    if (count == 0)
        return SINTER_OK;
    void *copy;
    TRY(host_pointer_check(ctx, name, given));
    TRY(buffer_allocate(ctx, count, sinter_dtype_size(dtype), &copy));
    *array = copy;
    return upload_bytes(ctx, given, copy, (size_t)count * sinter_dtype_size(dtype));
}

static sinter_status schedule_wrapped(sinter_csr *matrix) {
    const size_t bytes = (size_t)(matrix->arrays.rows + 1) * index_bytes(&matrix->arrays);
    void *offsets = malloc(bytes);
    if (!offsets)
        return OUT_OF_HOST_MEMORY();
    sinter_status status =
        download_bytes(matrix->child.ctx, matrix->arrays.offsets, offsets, bytes);
    if (status == SINTER_OK)
        status = csr_make_schedule(matrix, offsets);
    free(offsets);
    return status;
}

static sinter_status fill(sinter_csr *matrix, const sinter_csr_arrays *given) {
    csr_view *a = &matrix->arrays;
    TRY(check_description(given, a));
    TRY(take_array(matrix, "row_offsets", given->row_offsets, given->index_dtype,
                   a->rows ? a->rows + 1 : 0, &a->offsets));
    TRY(take_array(matrix, "columns", given->columns, given->index_dtype, a->entries, &a->columns));
    TRY(take_array(matrix, "values", given->values, given->dtype, a->entries, &a->values));
    TRY(check_offsets(matrix));
    TRY(check_columns(matrix));
    if (!context_is_gpu(matrix->child.ctx) || a->rows == 0)
        return SINTER_OK;
    return matrix->owns_arrays ? csr_make_schedule(matrix, given->row_offsets)
                               : schedule_wrapped(matrix);
}

static void destroy(context_child *child) {
    sinter_csr *matrix = (sinter_csr *)child;
    if (matrix->owns_arrays) {
        (void)buffer_free(child->ctx, (void *)matrix->arrays.offsets);
        (void)buffer_free(child->ctx, (void *)matrix->arrays.columns);
        (void)buffer_free(child->ctx, (void *)matrix->arrays.values);
    }
    (void)buffer_free(child->ctx, (void *)matrix->arrays.schedule.tasks);
    LIST_REMOVE(child, link);
    free(matrix);
}

void csr_release(sinter_csr *matrix) {
    if (--matrix->references == 0)
        destroy(&matrix->child);
}

static sinter_status create(sinter_context *ctx, const sinter_csr_arrays *given, bool copies,
                            sinter_csr **out) {
    TRY(check_sized_struct(copies ? "host" : "arrays", given, sizeof *given,
                           "SINTER_CSR_ARRAYS_INIT"));
    if (!out)
        return REFUSE("matrix is NULL");
    TRY(context_check_not_capturing(ctx, "making a matrix"));
    sinter_csr *matrix = malloc(sizeof *matrix);
    if (!matrix)
        return OUT_OF_HOST_MEMORY();
    *matrix = (sinter_csr){.dtype = given->dtype, .owns_arrays = copies, .references = 1};
    context_adopt(ctx, &matrix->child, destroy);
    const sinter_status status = fill(matrix, given);
    if (status == SINTER_OK)
        *out = matrix;
    else
        destroy(&matrix->child);
    return status;
}

sinter_status sinter_csr_create(sinter_context *ctx, const sinter_csr_arrays *host,
                                sinter_csr **matrix) {
    RETURN_CALL(ctx, create(ctx, host, true, matrix));
}

sinter_status sinter_csr_wrap(sinter_context *ctx, const sinter_csr_arrays *arrays,
                              sinter_csr **matrix) {
    RETURN_CALL(ctx, create(ctx, arrays, false, matrix));
}

void sinter_csr_destroy(sinter_csr *matrix) {
    if (!matrix)
        return;
    call_frame frame;
    const sinter_status status = call_begin(&frame, matrix->child.ctx, __func__);
    csr_release(matrix);
    (void)call_end(&frame, status);
}
