#include "host/sparse/checks.h"

#include "host/backend/operations.h"
#include "host/core/sized.h"
#include "host/cpu/sparse/sparse.h"
#include "host/transfer/transfer.h"

#include <inttypes.h>

/* Here, a NULL `ctx` says that the arrays are in host memory. */

static sinter_status read_index(sinter_context *ctx, const csr_view *a, const void *indices,
                                int64_t at, int64_t *value) {
    const size_t bytes = csr_index_bytes(a);
    const void *index = (const char *)indices + (size_t)at * bytes;
    union {
        int32_t narrow;
        int64_t wide;
    } copy;
    if (ctx)
        TRY(download_bytes(ctx, index, &copy, bytes));
    *value = csr_index(a, ctx ? &copy : index, 0);
    return SINTER_OK;
}

static sinter_status scan(sinter_context *ctx, const csr_view *a, csr_scan_kind kind,
                          int64_t *fault) {
    const csr_scan_plan plan = {*a, kind, kind == CSR_SCAN_COLUMNS ? a->entries : a->rows};
    *fault = ctx ? -1 : cpu_csr_scan(&(cpu_team){.threads = 1}, &plan);
    return ctx && ctx->backend->runs ? ctx->operations->csr_scan(ctx, &plan, fault) : SINTER_OK;
}

static sinter_status check_offsets(sinter_context *ctx, const csr_view *a, int base) {
    int64_t row, begin, end;
    TRY(scan(ctx, a, CSR_SCAN_OFFSETS, &row));
    if (row < 0)
        return SINTER_OK;
    TRY(read_index(ctx, a, a->offsets, row, &begin));
    TRY(read_index(ctx, a, a->offsets, row + 1, &end));
    const char *hint = row > 0 || begin + base != 1 - base ? ""
                       : base == 0 ? " (the indices look one-based): set index_base to 1"
                                   : " (the indices look zero-based): set index_base to 0";
    return REFUSE("row %" PRId64 " runs from offset %" PRId64 " to %" PRId64
                  ", but row_offsets must rise from %d to %sthe %" PRId64 " entries%s",
                  row + base, begin + base, end + base, base, base ? "one past " : "", a->entries,
                  hint);
}

sinter_status csr_check_wrapped(const sinter_context *ctx, const char *name, const void *array,
                                sinter_dtype dtype, int64_t count) {
    const sinter_tensor tensor = sinter_vector((void *)array, dtype, count);
    view checked;
    return view_check(ctx, name, &tensor, &checked);
}

sinter_status csr_check_indices(sinter_context *ctx, const csr_view *a, int base) {
    int64_t entry, column, row = 0;
    TRY(check_offsets(ctx, a, base));
    TRY(scan(ctx, a, CSR_SCAN_COLUMNS, &entry));
    if (entry < 0)
        return SINTER_OK;
    TRY(read_index(ctx, a, a->columns, entry, &column));
    for (int64_t past = a->rows; past - row > 1;) {
        const int64_t middle = row + (past - row) / 2;
        int64_t begin;
        TRY(read_index(ctx, a, a->offsets, middle, &begin));
        *(begin <= entry ? &row : &past) = middle;
    }
    return REFUSE("row %" PRId64 " has column %" PRId64 " (entry %" PRId64
                  "), but the matrix has %" PRId64 " columns, counted from %d",
                  row + base, column + base, entry + base, a->cols, base);
}

sinter_status csr_check_arguments(const sinter_context *ctx, const char *name,
                                  const sinter_csr_arrays *given, sinter_csr *const *out,
                                  sinter_csr_arrays *arrays) {
    TRY(sized_read(name, given, &csr_arrays_layout, arrays));
    if (!out)
        return REFUSE("matrix is NULL");
    if (arrays->index_base != 0 && arrays->index_base != 1)
        return REFUSE("%s->index_base is %" PRId64 ", but must be 0 or 1", name,
                      arrays->index_base);
    return context_check_not_capturing(ctx, "making a matrix");
}

sinter_status csr_describe(const sinter_csr_arrays *given, csr_view *a) {
    *a = (csr_view){.rows = given->rows,
                    .cols = given->cols,
                    .entries = given->entries,
                    .wide = given->index_dtype == SINTER_I64};
    TRY(element_type_of("dtype", given->dtype, &a->type));
    TRY(type_check("index_dtype", given->index_dtype, 1U << SINTER_I32 | 1U << SINTER_I64));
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

sinter_status csr_check_on_host(const sinter_context *ctx, const sinter_csr_arrays *given) {
    csr_view a;
    TRY(csr_describe(given, &a));
    const int64_t index_bytes = (int64_t)csr_index_bytes(&a),
                  value_bytes = (int64_t)sinter_dtype_size(given->dtype);
    if (a.rows > 0)
        TRY(host_pointer_check(ctx, "row_offsets", given->row_offsets, (a.rows + 1) * index_bytes));
    if (a.entries > 0) {
        TRY(host_pointer_check(ctx, "columns", given->columns, a.entries * index_bytes));
        TRY(host_pointer_check(ctx, "values", given->values, a.entries * value_bytes));
    }
    a.offsets = given->row_offsets;
    a.columns = given->columns;
    return ctx->backend->runs ? csr_check_indices(NULL, &a, 0) : SINTER_OK;
}
