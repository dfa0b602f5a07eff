/* Validates and plans y = A x. */
#include "host/core/overlap.h"
#include "host/ops/csr.h"
#include "host/ops/scalar.h"

#include <inttypes.h>

sinter_status csr_check_handle(const sinter_context *ctx, const char *name,
                               const sinter_csr *matrix) {
    if (!matrix)
        return REFUSE("%s is NULL", name);
    if (matrix->child.ctx != ctx)
        return REFUSE("%s belongs to another context", name);
    return SINTER_OK;
}

sinter_status csr_check_vector(const sinter_csr *matrix, const char *name,
                               const sinter_tensor *tensor, int64_t length, const char *side,
                               view *checked) {
    TRY(view_check(matrix->child.ctx, name, tensor, checked));
    if (tensor->dtype != matrix->dtype)
        return REFUSE("%s is %s but the matrix is %s", name, sinter_dtype_name(tensor->dtype),
                      sinter_dtype_name(matrix->dtype));
    if (tensor->rank != 1)
        return REFUSE("%s has rank %d, but must have rank 1", name, tensor->rank);
    if (checked->count != length)
        return REFUSE("%s has %" PRId64 " elements but the matrix has %" PRId64 " %s", name,
                      checked->count, length, side);
    return SINTER_OK;
}

sinter_status csr_check_output(const sinter_csr *matrix, const view *input, const view *output) {
    const csr_view *a = &matrix->arrays;
    const int64_t index_bytes = a->wide ? sizeof(int64_t) : sizeof(int32_t);
    TRY(view_check_writable(output));
    if (views_overlap(input, output))
        return REFUSE("%s is written, but overlaps %s", output->name, input->name);
    if (view_overlaps_bytes(output, a->offsets, (a->rows + 1) * index_bytes) ||
        view_overlaps_bytes(output, a->columns, a->entries * index_bytes) ||
        view_overlaps_bytes(output, a->values, a->entries * output->element_bytes))
        return REFUSE("%s is written, but overlaps the matrix's arrays", output->name);
    return SINTER_OK;
}

sinter_status csr_plan_product(const sinter_context *ctx, const sinter_csr *a,
                               const sinter_tensor *x, const sinter_tensor *y, bool with_dot,
                               double *result, csr_product *plan) {
    TRY(csr_check_handle(ctx, "a", a));
    const int64_t rows = a->arrays.rows, cols = a->arrays.cols;
    if (with_dot && rows != cols)
        return REFUSE("a is %" PRId64 " x %" PRId64 ", but <x, A x> needs a square matrix", rows,
                      cols);
    view input, output;
    TRY(csr_check_vector(a, "x", x, cols, "columns", &input));
    TRY(csr_check_vector(a, "y", y, rows, "rows", &output));
    TRY(csr_check_output(a, &input, &output));
    *plan = (csr_product){.order = order_choose(rows, output.element_bytes, 1, with_dot),
                          .matrix = a->arrays,
                          .x = x->data,
                          .y = y->data,
                          .x_stride = x->strides[0],
                          .y_stride = y->strides[0],
                          .with_dot = with_dot};
    if (!with_dot)
        return SINTER_OK;
    return result_check(ctx, result, 2, (const view[]){input, output}, 2, &plan->io);
}

static sinter_status multiply(sinter_context *ctx, const sinter_csr *a, const sinter_tensor *x,
                              const sinter_tensor *y, bool with_dot, double *result) {
    csr_product plan;
    TRY(csr_plan_product(ctx, a, x, y, with_dot, result, &plan));
    return ctx->backend->runs ? ctx->backend->csr_multiply(ctx, &plan) : SINTER_OK;
}

sinter_status sinter_csr_multiply(sinter_context *ctx, const sinter_csr *a, const sinter_tensor *x,
                                  sinter_tensor *y) {
    RETURN_CALL(ctx, multiply(ctx, a, x, y, false, NULL));
}

sinter_status sinter_csr_multiply_dot(sinter_context *ctx, const sinter_csr *a,
                                      const sinter_tensor *x, sinter_tensor *y, double result[2]) {
    RETURN_CALL(ctx, multiply(ctx, a, x, y, true, result));
}
