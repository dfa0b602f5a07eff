/* Making, updating and freeing CSR matrices. */
#include "host/core/buffers.h"
#include "host/graph/graph.h"
#include "host/reduce/fused.h"
#include "host/sparse/checks.h"
#include "host/sparse/part.h"
#include "host/sparse/rebase.h"
#include "host/transfer/transfer.h"
#include "reductions/builtin/builtin.h"

#include <stdlib.h>

/* Copies or borrows one of the three arrays. A borrowed tensor is kept, so that the caller may free
   it. An empty array may point anywhere. */
static sinter_status take_array(sinter_csr *matrix, int which, const void *given,
                                sinter_dtype dtype, int64_t count, const void **array) {
    static const char *const names[CSR_ARRAYS] = {"row_offsets", "columns", "values"};
    const char *name = names[which];
    sinter_context *ctx = matrix->child.ctx;
    if (!(which == CSR_VALUES ? matrix->owns_values : matrix->owns_indices)) {
        TRY(csr_check_wrapped(ctx, name, given, dtype, count));
        *array = given;
        matrix->borrowed[which] = buffer_retain(ctx, count > 0 ? given : NULL);
        return SINTER_OK;
    }
    if (count == 0)
        return SINTER_OK;
    void *copy;
    TRY(host_pointer_check(ctx, name, given, count * (int64_t)sinter_dtype_size(dtype)));
    TRY(buffer_allocate(ctx, count, sinter_dtype_size(dtype), &copy));
    *array = copy;
    return upload_bytes(ctx, given, copy, (size_t)count * sinter_dtype_size(dtype));
}

static sinter_status schedule_wrapped(sinter_csr *matrix) {
    const size_t bytes = (size_t)(matrix->arrays.rows + 1) * csr_index_bytes(&matrix->arrays);
    void *offsets = malloc(bytes);
    if (!offsets)
        return OUT_OF_HOST_MEMORY();
    sinter_status status =
        download_bytes(matrix->child.ctx, matrix->arrays.offsets, offsets, bytes);
    if (status == SINTER_OK)
        status = csr_make_schedule(matrix->child.ctx, &matrix->arrays, offsets);
    free(offsets);
    return status;
}

static sinter_status fill(sinter_csr *matrix, const sinter_csr_arrays *given) {
    csr_view *a = &matrix->arrays;
    TRY(csr_describe(given, a));
    TRY(take_array(matrix, CSR_OFFSETS, given->row_offsets, given->index_dtype,
                   a->rows ? a->rows + 1 : 0, &a->offsets));
    TRY(take_array(matrix, CSR_COLUMNS, given->columns, given->index_dtype, a->entries,
                   &a->columns));
    TRY(take_array(matrix, CSR_VALUES, given->values, given->dtype, a->entries, &a->values));
    TRY(csr_check_indices(matrix->child.ctx, a, 0));
    if (!context_is_gpu(matrix->child.ctx) || a->rows == 0)
        return SINTER_OK;
    return matrix->owns_indices ? csr_make_schedule(matrix->child.ctx, a, given->row_offsets)
                                : schedule_wrapped(matrix);
}

static void destroy(context_child *child) {
    sinter_csr *matrix = (sinter_csr *)child;
    if (matrix->owns_indices) {
        (void)buffer_free(child->ctx, (void *)matrix->arrays.offsets);
        (void)buffer_free(child->ctx, (void *)matrix->arrays.columns);
    }
    if (matrix->owns_values)
        (void)buffer_free(child->ctx, (void *)matrix->arrays.values);
    for (int array = 0; array < CSR_ARRAYS; ++array)
        (void)buffer_release(child->ctx, matrix->borrowed[array]);
    (void)buffer_free(child->ctx, (void *)matrix->arrays.schedule.tasks);
    (void)buffer_free(child->ctx, matrix->order);
    part_free(child->ctx, matrix->part);
    LIST_REMOVE(child, link);
    free(matrix);
}

void csr_release(sinter_csr *matrix) {
    if (--matrix->references == 0)
        destroy(&matrix->child);
}

sinter_status csr_make(sinter_context *ctx, const sinter_csr_arrays *given, bool copies,
                       sinter_csr **out) {
    sinter_csr_arrays arrays;
    TRY(csr_check_arguments(ctx, copies ? "host" : "arrays", given, out, &arrays));
    sinter_csr *matrix = malloc(sizeof *matrix);
    if (!matrix)
        return OUT_OF_HOST_MEMORY();
    void *rebased;
    sinter_status status = csr_rebase(ctx, copies, &arrays, &rebased);
    *matrix = (sinter_csr){.dtype = arrays.dtype,
                           .owns_indices = copies || rebased,
                           .owns_values = copies,
                           .references = 1};
    context_adopt(ctx, &matrix->child, destroy);
    if (status == SINTER_OK)
        status = fill(matrix, &arrays);
    free(rebased);
    if (status == SINTER_OK)
        *out = matrix;
    else
        destroy(&matrix->child);
    return status;
}

sinter_status sinter_csr_create(sinter_context *ctx, const sinter_csr_arrays *host,
                                sinter_csr **matrix) {
    RETURN_CALL(ctx, context_count_handle(ctx, csr_make(ctx, host, true, matrix)));
}

sinter_status sinter_csr_wrap(sinter_context *ctx, const sinter_csr_arrays *arrays,
                              sinter_csr **matrix) {
    RETURN_CALL(ctx, context_count_handle(ctx, csr_make(ctx, arrays, false, matrix)));
}

static sinter_status check_update(const sinter_context *ctx, const sinter_csr *matrix,
                                  const void *values, bool *on_host) {
    TRY(csr_check_handle(ctx, "matrix", matrix));
    if (!matrix->owns_values)
        return REFUSE("matrix wraps the caller's arrays: write the new values there");
    TRY(context_check_not_capturing(ctx, "updating a matrix"));
    const size_t element_bytes = sinter_dtype_size(matrix->dtype);
    const int64_t bytes = matrix->arrays.entries * (int64_t)element_bytes;
    const size_t alignment = element_bytes / (dtype_is_complex(matrix->dtype) ? 2 : 1);
    return bytes > 0 ? either_side_check(ctx, "values", (region){values, bytes, alignment}, on_host)
                     : SINTER_OK;
}

static sinter_status copy_values(sinter_context *ctx, sinter_csr *matrix, const void *values,
                                 bool on_host) {
    const int64_t entries = matrix->arrays.entries;
    const sinter_tensor from = sinter_vector((void *)values, matrix->dtype, entries);
    const sinter_tensor to = sinter_vector((void *)matrix->arrays.values, matrix->dtype, entries);
    ++matrix->updates;
    if (entries == 0)
        return SINTER_OK;
    if (on_host)
        return upload_bytes(ctx, values, to.data,
                            (size_t)entries * sinter_dtype_size(matrix->dtype));
    TRY(fused_run(
        ctx, &(fused_call){&functor_assign, 1, .vectors = (const sinter_tensor *[]){&from, &to}}));
    return context_wait(ctx);
}

/* The ranks agree first, so that a refusal on one leaves the old values on all. As with a product,
   only an ordinary matrix shows that the call is local. */
static sinter_status update(sinter_context *ctx, sinter_csr *matrix, const void *values) {
    bool on_host = false;
    const sinter_status status = check_update(ctx, matrix, values, &on_host);
    if (!ctx->ranks || (matrix && matrix->child.ctx == ctx && !matrix->part))
        return status == SINTER_OK ? copy_values(ctx, matrix, values, on_host) : status;
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    TRY(ranks_agree_on_object(ctx, matrix->part->serial));
    matrix->part->is_surveyed = false;
    return ranks_agree(ctx, copy_values(ctx, matrix, values, on_host));
}

sinter_status sinter_csr_update(sinter_context *ctx, sinter_csr *matrix, const void *values) {
    RETURN_CALL(ctx, update(ctx, matrix, values));
}

static void let_go(context_child *child) {
    csr_release((sinter_csr *)child);
}

void sinter_csr_destroy(sinter_csr *matrix) {
    context_take_back(__func__, (context_child *)matrix, let_go);
}
