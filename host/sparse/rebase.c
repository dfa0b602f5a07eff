#include "host/sparse/rebase.h"

#include "host/sparse/checks.h"
#include "host/transfer/transfer.h"

#include <stdlib.h>

typedef struct index_array {
    const char *name;
    const void **data;
    int64_t count;
} index_array;

static sinter_status check_array(const sinter_context *ctx, bool is_on_host, sinter_dtype dtype,
                                 const index_array *array) {
    if (!is_on_host)
        return csr_check_wrapped(ctx, array->name, *array->data, dtype, array->count);
    const int64_t bytes = array->count * (int64_t)sinter_dtype_size(dtype);
    return bytes > 0 ? host_pointer_check(ctx, array->name, *array->data, bytes) : SINTER_OK;
}

static sinter_status copy_less_one(sinter_context *ctx, bool is_on_host, const csr_view *a,
                                   const index_array *array, void *copy) {
    const size_t bytes = (size_t)array->count * csr_index_bytes(a);
    const int64_t least = a->wide ? INT64_MIN : INT32_MIN; /* as wrong as one less would be */
    if (!is_on_host)
        TRY(download_bytes(ctx, *array->data, copy, bytes));
    for (int64_t i = 0; i < array->count; ++i) {
        const int64_t index = csr_index(a, is_on_host ? *array->data : copy, i);
        csr_store_index(a, copy, i, index - (index > least));
    }
    *array->data = copy;
    return SINTER_OK;
}

sinter_status csr_rebase(sinter_context *ctx, bool is_on_host, sinter_csr_arrays *arrays,
                         void **copies) {
    csr_view a;
    *copies = NULL;
    if (arrays->index_base == 0)
        return SINTER_OK;
    TRY(csr_describe(arrays, &a));
    const index_array offsets = {"row_offsets", &arrays->row_offsets, a.rows ? a.rows + 1 : 0};
    const index_array columns = {"columns", &arrays->columns, a.entries};
    TRY(check_array(ctx, is_on_host, arrays->index_dtype, &offsets));
    TRY(check_array(ctx, is_on_host, arrays->index_dtype, &columns));
    if (!ctx->backend->runs)
        return SINTER_OK;
    const size_t index_bytes = csr_index_bytes(&a);
    char *memory = *copies = malloc((size_t)(offsets.count + columns.count + 1) * index_bytes);
    if (!memory)
        return OUT_OF_HOST_MEMORY();
    TRY(copy_less_one(ctx, is_on_host, &a, &offsets, memory));
    TRY(copy_less_one(ctx, is_on_host, &a, &columns, memory + (size_t)offsets.count * index_bytes));
    a.offsets = arrays->row_offsets;
    a.columns = arrays->columns;
    arrays->index_base = 0;
    return csr_check_indices(NULL, &a, 1);
}
