/* Validates and plans an attention. */
#include "host/cpu/attention/attention.h"
#include "host/core/overlap.h"
#include "host/core/shapes.h"
#include "host/core/sized.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"

#include <float.h>
#include <inttypes.h>

enum {
    FLOATS = 1U << SINTER_F16 | 1U << SINTER_BF16 | 1U << SINTER_F32,
    FLAGS = 1U << SINTER_U8 | 1U << SINTER_I8
};

/* A missing mask has no tensor in `given`, and zeros in `whole`. */
typedef struct operands {
    view given[ATTENTION_OPERANDS];
    sinter_tensor whole[ATTENTION_OPERANDS]; /* with all of q's batch axes */
} operands;

static int64_t rows_of(const view *matrices) {
    return matrices->tensor->shape[matrices->tensor->rank - 2];
}

static int64_t columns_of(const view *matrices) {
    return matrices->tensor->shape[matrices->tensor->rank - 1];
}

static sinter_status check_matrices(const sinter_context *ctx, const char *name,
                                    const sinter_tensor *tensor, const view *q, view *checked) {
    TRY(view_check(ctx, name, tensor, checked));
    TRY(type_check(name, tensor->dtype, FLOATS));
    if (tensor->dtype != q->tensor->dtype)
        return REFUSE("q is %s but %s is %s", sinter_dtype_name(q->tensor->dtype), name,
                      sinter_dtype_name(tensor->dtype));
    if (tensor->rank < 2)
        return REFUSE("%s is %s, but needs two axes", name, shape_text_of(tensor).text);
    if (rows_of(checked) > ATTENTION_MAX_LENGTH || columns_of(checked) > SINTER_MAX_HEAD_DEPTH)
        return REFUSE("%s is %s, but its last two extents may be at most 2^30 and %d", name,
                      shape_text_of(tensor).text, SINTER_MAX_HEAD_DEPTH);
    return SINTER_OK;
}

/* Whether an operand broadcasts to q's batch axes, followed by these two. */
static bool spread(operands *all, int operand, int64_t rows, int64_t columns) {
    sinter_tensor shaped = *all->given[ATTENTION_Q].tensor;
    shaped.shape[shaped.rank - 2] = rows;
    shaped.shape[shaped.rank - 1] = columns;
    return broadcast_to(all->given[operand].tensor, shaped.rank, shaped.shape,
                        &all->whole[operand]);
}

static sinter_status check_shapes(operands *all) {
    const view *q = &all->given[ATTENTION_Q], *k = &all->given[ATTENTION_K],
               *v = &all->given[ATTENTION_V], *y = &all->given[ATTENTION_Y],
               *mask = &all->given[ATTENTION_MASK];
    all->whole[ATTENTION_Q] = *q->tensor;
    if (columns_of(k) != columns_of(q) || !spread(all, ATTENTION_K, rows_of(k), columns_of(k)))
        return REFUSE_SHAPE(k, q, "[batch..., N, D], for [batch..., M, D]");
    if (rows_of(v) != rows_of(k))
        return REFUSE_SHAPE(v, k, "[batch..., N, E], for [batch..., N, D]");
    if (!spread(all, ATTENTION_V, rows_of(v), columns_of(v)))
        return REFUSE_SHAPE(v, q, "[batch..., N, E], for [batch..., M, D]");
    if (y->tensor->rank != q->tensor->rank ||
        !extents_equal(y->tensor->shape, q->tensor->shape, q->tensor->rank - 1))
        return REFUSE_SHAPE(y, q, "[batch..., M, E], for [batch..., M, D]");
    if (columns_of(y) != columns_of(v))
        return REFUSE_SHAPE(y, v, "[batch..., M, E], for [batch..., N, E]");
    all->whole[ATTENTION_Y] = *y->tensor;
    if (mask->tensor && !spread(all, ATTENTION_MASK, rows_of(q), rows_of(k)))
        return REFUSE("mask is %s, but must broadcast to [batch..., M, N], where q is %s and N is "
                      "%" PRId64,
                      shape_text_of(mask->tensor).text, shape_text_of(q->tensor).text, rows_of(k));
    return SINTER_OK;
}

static sinter_status check_operands(const sinter_context *ctx, const sinter_tensor *const *tensors,
                                    operands *all) {
    static const char *const names[ATTENTION_OPERANDS] = {"q", "k", "v", "mask", "y"};
    for (int o = 0; o < ATTENTION_OPERANDS; ++o)
        if (o != ATTENTION_MASK) {
            TRY(check_matrices(ctx, names[o], tensors[o], &all->given[ATTENTION_Q],
                               &all->given[o]));
        } else if (tensors[o]) {
            TRY(view_check(ctx, names[o], tensors[o], &all->given[o]));
            TRY(type_check(names[o], tensors[o]->dtype, FLAGS | FLOATS));
        }
    TRY(check_shapes(all));
    for (int o = 0; o < ATTENTION_Y; ++o)
        if (tensors[o])
            TRY(view_check_output(&all->given[o], &all->given[ATTENTION_Y]));
    return SINTER_OK;
}

/* Nothing has checked a stride that leads to no element. */
static int64_t step_of(const operands *all, int operand, int axis) {
    const sinter_tensor *whole = &all->whole[operand];
    return all->given[operand].count > 0 && whole->shape[axis] > 1
               ? whole->strides[axis] * all->given[operand].element_bytes
               : 0;
}

static void plan_operands(const operands *all, attention_plan *plan) {
    const int batch_rank = all->whole[ATTENTION_Q].rank - 2;
    for (int o = 0; o < ATTENTION_OPERANDS; ++o)
        if (all->given[o].count > 0)
            plan->of[o] =
                (attention_matrix){all->whole[o].data, step_of(all, o, batch_rank),
                                   step_of(all, o, batch_rank + 1), (int)all->whole[o].dtype};
    plan->batches = extents_product(all->whole[ATTENTION_Q].shape, batch_rank);
    for (int axis = batch_rank - 1; axis >= 0; --axis) {
        if (all->whole[ATTENTION_Q].shape[axis] == 1)
            continue;
        plan->axes[plan->rank].extent = count_of(all->whole[ATTENTION_Q].shape[axis]);
        for (int o = 0; o < ATTENTION_OPERANDS; ++o)
            plan->axes[plan->rank].steps[o] = step_of(all, o, axis);
        ++plan->rank;
    }
}

static sinter_status attend(sinter_context *ctx, const sinter_attention_options *given,
                            const sinter_tensor *q, const sinter_tensor *k, const sinter_tensor *v,
                            const sinter_tensor *y) {
    sinter_attention_options options;
    TRY(sized_read_options(given, &attention_options_layout, &options));
    if (!(fabs(options.scale) <= FLT_MAX))
        return REFUSE("options.scale is %g, but must be a finite F32", options.scale);
    operands all = {0};
    TRY(check_operands(ctx, (const sinter_tensor *[]){q, k, v, options.mask, y}, &all));
    if (all.given[ATTENTION_Y].count == 0)
        return SINTER_OK;

    attention_plan plan = {.queries = (int)rows_of(&all.given[ATTENTION_Q]),
                           .keys = (int)rows_of(&all.given[ATTENTION_K]),
                           .depth = (int)columns_of(&all.given[ATTENTION_Q]),
                           .value_depth = (int)columns_of(&all.given[ATTENTION_V]),
                           .is_causal = options.is_causal != 0};
    IN_IEEE_MODE(plan.scale =
                     (float)(options.scale != 0 ? options.scale : 1 / sqrt(fmax(plan.depth, 1))));
    plan_operands(&all, &plan);
    const int64_t scratch_bytes = cpu_attention_scratch_bytes(&plan, ctx->threads);
    if (scratch_bytes > 0)
        TRY(workspace_take(ctx, scratch_bytes, &plan.scratch));
    return submit_attention(ctx, &plan);
}

sinter_status sinter_attention(sinter_context *ctx, const sinter_attention_options *options,
                               const sinter_tensor *q, const sinter_tensor *k,
                               const sinter_tensor *v, sinter_tensor *y) {
    RETURN_CALL(ctx, attend(ctx, options, q, k, v, y));
}
