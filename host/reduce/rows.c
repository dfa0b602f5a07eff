#include "host/reduce/rows.h"

#include "host/core/shapes.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"
#include "host/reduce/operands.h"
#include "reductions/counts.h"
#include "reductions/cpu/rows.h"

/* The parts of the workspace, in this order. */
typedef struct workspace_parts {
    int64_t scratch, partials, totals;
} workspace_parts;

static row_args args_of_size(int64_t rows, int64_t columns) {
    return (row_args){.rows = rows,
                      .columns = columns,
                      .segments = columns > 0 ? divide_up(columns, ROW_SEGMENT) : 1};
}

static workspace_parts parts_for(const sinter_context *ctx, const row_plan *plan) {
    const row_args *args = &plan->args;
    const int totals = plan->functor->rows.totals, bytes = real_bytes_for(plan->type);
    const bool keeps_totals =
        totals > 0 && (context_is_gpu(ctx) ? row_is_long_on_gpu(plan) : args->segments > 1);
    return (workspace_parts){cpu_rows_scratch_bytes(plan, ctx->threads),
                             keeps_totals ? row_partial_index(args, args->rows, 0) * bytes : 0,
                             keeps_totals ? args->rows * totals * bytes : 0};
}

int64_t rows_workspace_bytes(const sinter_context *ctx, const sinter_functor *functor, int type,
                             int64_t rows, int64_t columns) {
    const workspace_parts parts =
        parts_for(ctx, &(row_plan){functor, type, .args = args_of_size(rows, columns)});
    return parts.scratch + parts.partials + parts.totals;
}

static sinter_status take_workspace(sinter_context *ctx, void *given, row_plan *plan) {
    const workspace_parts parts = parts_for(ctx, plan);
    if (parts.scratch + parts.partials == 0)
        return SINTER_OK;
    plan->scratch = given;
    if (!given)
        TRY(workspace_take(ctx, parts.scratch + parts.partials + parts.totals, &plan->scratch));
    plan->args.partials = (char *)plan->scratch + parts.scratch;
    plan->args.totals = (char *)plan->args.partials + parts.partials;
    return SINTER_OK;
}

/* Splits each vector's strides into the last, and those that lead from row to row. */
static void plan_vectors(const fused_call *call, const functor_operands *operands, row_plan *plan) {
    const sinter_functor *functor = call->functor;
    const sinter_tensor *whole = operands->given[operands->lead].tensor;
    const int last = whole->rank - 1;
    sinter_tensor firsts[SINTER_MAX_VECTORS];
    view views[SINTER_MAX_VECTORS];
    for (int v = 0; v < functor->signature.vectors; ++v) {
        const sinter_tensor *own = operands->repeated[v].tensor;
        const bool has_elements = own && operands->given[v].count > 0;
        firsts[v].rank = last;
        for (int axis = 0; axis < last; ++axis) {
            firsts[v].shape[axis] = whole->shape[axis];
            firsts[v].strides[axis] = has_elements ? own->strides[axis] : 0;
        }
        views[v] = (view){.tensor = &firsts[v], .count = plan->args.rows};
        const bool steps =
            has_elements && !(functor->rows.row_mask >> v & 1) && whole->shape[last] > 1;
        plan->args.column_strides[v] = steps ? own->strides[last] : 0;
        plan->args.vectors[v] = has_elements ? own->data : NULL;
        plan->args.stand_ins[v] = call->stand_ins ? call->stand_ins[v] : 0;
    }
    layout_join(views, functor->signature.vectors, &plan->layout);
}

static bool is_aligned(const row_plan *plan) {
    const sinter_functor *functor = plan->functor;
    const int run = row_thread_load_for(&functor->signature, &functor->rows, plan->type, true).run;
    bool aligned = plan->args.columns % run == 0;
    for (int v = 0; v < functor->signature.vectors; ++v) {
        if (plan->args.column_strides[v] == 0)
            continue;
        const int bytes = format_bytes(format_of(&functor->signature, plan->type, v));
        const int64_t access = least_of(run * bytes, ORDER_PACK_BYTES);
        aligned &= plan->args.column_strides[v] == 1 &&
                   (uintptr_t)plan->args.vectors[v] % (uintptr_t)access == 0;
        for (int axis = 0; axis < plan->layout.shape.rank && plan->args.rows > 1; ++axis)
            aligned &= plan->layout.strides[v][axis] * bytes % access == 0;
    }
    return aligned;
}

sinter_status rows_run(sinter_context *ctx, const fused_call *call) {
    functor_operands operands;
    row_plan plan;
    TRY(operands_check(ctx, call, &operands, plan.scalars));
    const view *lead = &operands.given[operands.lead];
    const int last = lead->tensor->rank - 1;
    if (lead->tensor->shape[last] > ROW_MAX_COLUMNS)
        return REFUSE("%s is %s, but a row has at most 2^43 elements", lead->name,
                      shape_text_of(lead->tensor).text);
    plan.functor = call->functor;
    plan.type = operands.type;
    plan.scratch = NULL;
    plan.args = args_of_size(extents_product(lead->tensor->shape, last), lead->tensor->shape[last]);
    const bool has_row_outputs = call->functor->signature.write_mask & call->functor->rows.row_mask;
    if (plan.args.rows == 0 || (lead->count == 0 && !has_row_outputs))
        return SINTER_OK;
    plan_vectors(call, &operands, &plan);
    plan.aligned = is_aligned(&plan);
    TRY(take_workspace(ctx, call->workspace, &plan));
    return submit_rows(ctx, &plan);
}
