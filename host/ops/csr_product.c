/* Validates and plans y = A x. */
#include "host/core/overlap.h"
#include "host/graph/graph.h"
#include "host/graph/submit.h"
#include "host/ops/csr.h"
#include "host/ops/fused.h"
#include "reductions/builtin/builtin.h"

#include <inttypes.h>

sinter_status csr_check_handle(const sinter_context *ctx, const char *name,
                               const sinter_csr *matrix) {
    if (!matrix)
        return REFUSE("%s is NULL", name);
    if (matrix->child.ctx != ctx)
        return REFUSE("%s belongs to another context", name);
    return SINTER_OK;
}

sinter_status csr_check_apart(const sinter_csr *matrix, const view *written) {
    const csr_view *a = &matrix->arrays;
    const int64_t index_bytes = a->wide ? sizeof(int64_t) : sizeof(int32_t);
    if (view_overlaps_bytes(written, a->offsets, (a->rows + 1) * index_bytes) ||
        view_overlaps_bytes(written, a->columns, a->entries * index_bytes) ||
        view_overlaps_bytes(written, a->values, a->entries * written->element_bytes))
        return REFUSE("%s is written, but overlaps the matrix's arrays", written->name);
    return SINTER_OK;
}

static sinter_status check_operands(const sinter_context *ctx, const csr_call *call) {
    const sinter_csr *a = call->a;
    TRY(csr_check_handle(ctx, "a", a));
    const int64_t rows = a->arrays.rows, cols = a->arrays.cols;
    if (call->with_dot && rows != cols)
        return REFUSE("a is %" PRId64 " x %" PRId64 ", but <x, A x> needs a square matrix", rows,
                      cols);
    view input, output;
    TRY(vector_check(ctx, "x", call->x, (vector_space){a->dtype, cols, "the matrix", "columns"},
                     &input));
    TRY(vector_check(ctx, "y", call->y, (vector_space){a->dtype, rows, "the matrix", "rows"},
                     &output));
    TRY(view_check_output(&input, &output));
    return csr_check_apart(a, &output);
}

static void release_matrix(sinter_context *ctx, void *matrix) {
    (void)ctx;
    csr_release(matrix);
}

static sinter_status keep_alive_if_recorded(sinter_context *ctx, sinter_csr *a) {
    if (!ctx->recording)
        return SINTER_OK;
    ++a->references;
    return graph_hold(ctx->recording, a, release_matrix);
}

sinter_status csr_subtract(sinter_context *ctx, sinter_csr *a, const void *x, void *y,
                           const int *skip) {
    TRY(keep_alive_if_recorded(ctx, a));
    return submit_csr_subtract(
        ctx,
        &(csr_product){
            .io.skip = skip, .matrix = a->arrays, .x = x, .y = y, .x_stride = 1, .y_stride = 1});
}

sinter_status csr_multiply(sinter_context *ctx, const csr_call *call) {
    reduce_plan dot;
    TRY(check_operands(ctx, call));
    if (call->with_dot)
        TRY(fused_plan(ctx,
                       &(fused_call){&functor_cdot, 1, NULL,
                                     (const sinter_tensor *[]){call->x, call->y}, call->result,
                                     .skip = call->skip},
                       &dot));
    sinter_csr *a = (sinter_csr *)call->a; /* only its count of references changes */
    TRY(keep_alive_if_recorded(ctx, a));
    const bool fuses = call->with_dot && a->arrays.schedule.is_even;
    const csr_product product = {
        .io = fuses ? dot.job.io : (launch_io){.skip = call->skip},
        .order = order_choose(a->arrays.rows, (int64_t)sinter_dtype_size(a->dtype), 1, fuses),
        .matrix = a->arrays,
        .x = call->x->data,
        .y = call->y->data,
        .x_stride = call->x->strides[0],
        .y_stride = call->y->strides[0],
        .with_dot = fuses};
    TRY(submit_csr_multiply(ctx, &product));
    return call->with_dot && !fuses ? submit_reduce(ctx, &dot) : SINTER_OK;
}

sinter_status sinter_csr_multiply(sinter_context *ctx, const sinter_csr *a, const sinter_tensor *x,
                                  sinter_tensor *y) {
    RETURN_CALL(ctx, csr_multiply(ctx, &(csr_call){.a = a, .x = x, .y = y}));
}

sinter_status sinter_csr_multiply_dot(sinter_context *ctx, const sinter_csr *a,
                                      const sinter_tensor *x, sinter_tensor *y, double result[2]) {
    RETURN_CALL(ctx, csr_multiply(ctx, &(csr_call){a, x, y, true, result, NULL}));
}
