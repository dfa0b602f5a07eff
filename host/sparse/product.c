/* Validates and plans y = A x. */
#include "host/core/overlap.h"
#include "host/graph/graph.h"
#include "host/graph/submit.h"
#include "host/reduce/fused.h"
#include "host/reduce/global.h"
#include "host/sparse/csr.h"
#include "host/sparse/part.h"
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
    const int64_t index_bytes = (int64_t)csr_index_bytes(a);
    if (view_overlaps_bytes(written, a->offsets, (a->rows + 1) * index_bytes) ||
        view_overlaps_bytes(written, a->columns, a->entries * index_bytes) ||
        view_overlaps_bytes(written, a->values, a->entries * written->element_bytes))
        return REFUSE_OVERLAP(written, "%s", "the matrix's arrays");
    return SINTER_OK;
}

static sinter_status check_operands(const sinter_context *ctx, const csr_call *call) {
    const sinter_csr *a = call->a;
    TRY(csr_check_handle(ctx, "a", a));
    const int64_t rows = a->arrays.rows, cols = csr_columns(a);
    if (call->with_dot && rows != cols)
        return REFUSE("a is [%" PRId64 ", %" PRId64 "], but <x, A x> needs a square matrix", rows,
                      cols);
    view input, output;
    TRY(vector_check(ctx, "x", call->x, (vector_space){a->dtype, cols, csr_title(a), rows, cols},
                     &input));
    TRY(vector_check(ctx, "y", call->y, (vector_space){a->dtype, rows, csr_title(a), rows, cols},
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

csr_multiply_plan csr_plan_product(const csr_view *a, vector_address x, vector_address y) {
    return (csr_multiply_plan){.order =
                                   order_choose(a->rows, (int64_t)csr_element_bytes(a), 1, false),
                               .matrix = *a,
                               .x = x.data,
                               .y = y.data,
                               .x_stride = x.stride,
                               .y_stride = y.stride};
}

sinter_status csr_subtract(sinter_csr *a, csr_subtract_plan plan) {
    TRY(keep_alive_if_recorded(a->child.ctx, a));
    plan.matrix = a->arrays;
    return submit_csr_subtract(a->child.ctx, &plan);
}

/* `dot` is planned, or NULL. */
static sinter_status submit_product(sinter_context *ctx, const csr_call *call,
                                    const reduce_plan *dot) {
    sinter_csr *a = (sinter_csr *)call->a; /* only its count of references changes */
    TRY(keep_alive_if_recorded(ctx, a));
    csr_multiply_plan plan = csr_plan_product(&a->arrays, address_of(call->x), address_of(call->y));
    plan.io.skip = call->skip;
    plan.with_dot = dot && a->arrays.schedule.is_even;
    if (plan.with_dot) {
        plan.io = dot->args.io;
        plan.order = dot->args.order;
    }
    TRY(submit_csr_multiply(ctx, &plan));
    return dot && !plan.with_dot ? submit_reduce(ctx, dot) : SINTER_OK;
}

/* A rank whose matrix is no good cannot send its halo, so the ranks agree before any waits for one.
   Only a product with an ordinary matrix is local. */
static sinter_status multiply_on_ranks(sinter_context *ctx, const csr_call *call,
                                       const fused_call *dot) {
    reduce_plan unused;
    const bool is_local = call->a && call->a->child.ctx == ctx && !call->a->part;
    sinter_status status = check_operands(ctx, call);
    if (status == SINTER_OK && (dot || !is_local))
        status = context_check_not_capturing(ctx, "a product over ranks");
    if (status == SINTER_OK && dot)
        status = fused_plan(ctx, dot, &unused);
    if (!is_local)
        TRY(reduce_record(
            ctx->ranks, status,
            (record_label){scope_name(),
                           .variant = status == SINTER_OK ? (uint64_t)call->a->part->serial : 0}));
    if (status == SINTER_OK)
        status = is_local ? submit_product(ctx, call, NULL)
                          : part_multiply_any(call->a, call->x, call->y);
    if (dot && context_sums_span_ranks(ctx))
        return global_fused(ctx, dot, status);
    return dot && status == SINTER_OK ? fused_run(ctx, dot) : status;
}

sinter_status csr_multiply(sinter_context *ctx, const csr_call *call) {
    const fused_call dot = {&functor_cdot, 1,
                            NULL,          (const sinter_tensor *[]){call->x, call->y},
                            call->result,  .skip = call->skip};
    if (ctx->ranks)
        return multiply_on_ranks(ctx, call, call->with_dot ? &dot : NULL);
    reduce_plan planned_dot;
    TRY(check_operands(ctx, call));
    if (call->with_dot)
        TRY(fused_plan(ctx, &dot, &planned_dot));
    return submit_product(ctx, call, call->with_dot ? &planned_dot : NULL);
}

sinter_status sinter_csr_multiply(sinter_context *ctx, const sinter_csr *a, const sinter_tensor *x,
                                  sinter_tensor *y) {
    RETURN_CALL(ctx, csr_multiply(ctx, &(csr_call){.a = a, .x = x, .y = y}));
}

sinter_status sinter_csr_multiply_dot(sinter_context *ctx, const sinter_csr *a,
                                      const sinter_tensor *x, sinter_tensor *y, double result[2]) {
    RETURN_CALL(ctx, csr_multiply(ctx, &(csr_call){a, x, y, true, .result = result}));
}
