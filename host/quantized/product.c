/* The fused product: checks a call, prepares what its kernel lacks, and submits it. */
#include "host/core/overlap.h"
#include "host/core/workspace.h"
#include "host/graph/submit.h"
#include "host/quantized/stage_call.h"
#include "host/quantized/weights.h"
#include "reductions/counts.h"

typedef struct product_call {
    view a, b;
    const sinter_qgemm_weights *weights; /* or NULL */
    stage_call stage;
    qgemm_job job;
} product_call;

static sinter_status check_shapes(const product_call *call) {
    const sinter_tensor *a = call->a.tensor, *b = call->b.tensor, *c = call->stage.c.tensor;
    const int last = a->rank - 1;
    if (b->shape[b->rank - 2] != a->shape[last] ||
        (b->rank > 2 && (b->rank != a->rank || !extents_equal(a->shape, b->shape, last - 1))))
        return REFUSE_SHAPE(&call->b, &call->a,
                            "[K, N] or [batch..., K, N], for a's [batch..., M, K]");
    if (c->rank != a->rank || !extents_equal(a->shape, c->shape, last))
        return REFUSE_SHAPE(&call->stage.c, &call->a, "[batch..., M, N], for a's [batch..., M, K]");
    if (c->shape[last] != b->shape[b->rank - 1])
        return REFUSE_SHAPE(&call->stage.c, &call->b, "[batch..., M, N], for b's [K, N]");
    TRY(weights_check_extents(b));
    TRY(extent_check("M, the rows of a in all batches,", extents_product(a->shape, last)));
    return extent_check("the number of 16 x 32 tiles in c", extents_product(c->shape, last - 1) *
                                                                divide_up(c->shape[last - 1], 16) *
                                                                divide_up(c->shape[last], 32));
}

static sinter_status check(const sinter_context *ctx, const sinter_qgemm_options *options,
                           const sinter_tensor *a, const sinter_tensor *c, product_call *call) {
    stage_call *stage = &call->stage;
    TRY(typed_view_check(ctx, "a", a, TYPES_BYTES, 2, &call->a));
    TRY(stage_begin(stage, ctx, options, "c", c, false, &call->job.stage));
    TRY(check_shapes(call));
    TRY(view_check_apart(&call->a, &stage->c));
    TRY(call->weights ? SINTER_OK : view_check_apart(&call->b, &stage->c));
    options = &stage->options;
    if (!options->a_zero_points)
        TRY(zero_point_check("a_zero_point", options->a_zero_point, &call->a));
    if (!options->b_zero_points)
        TRY(zero_point_check("b_zero_point", options->b_zero_point, &call->b));
    call->job.depth = a->shape[a->rank - 1];
    return stage_take_zero_points(stage, call->job.depth);
}

/* With one b for all batches, a is one tall matrix if its strides allow. */
static bool find_a(const sinter_context *ctx, const sinter_tensor *a, product_call *call,
                   int64_t *batches) {
    *batches = 1;
    if (call->b.tensor->rank == 2 && lines_as_matrix(ctx, a, true, &call->job.a))
        return true;
    *batches = extents_product(a->shape, a->rank - 2);
    return lines_as_matrix(ctx, a, false, &call->job.a);
}

enum { COPY_OF_A, COPY_OF_B, ROW_SUMS, COL_SUMS, PARTS };

/* A part that has no bytes gets NULL. */
static sinter_status take_scratch(sinter_context *ctx, const int64_t bytes[PARTS],
                                  char *parts[PARTS]) {
    enum { ALIGNMENT = 256 };
    const int64_t beyond_any_memory = INT64_C(1) << 60;
    int64_t offsets[PARTS + 1] = {0};
    for (int p = 0; p < PARTS; ++p)
        offsets[p + 1] =
            offsets[p] + divide_up(least_of(bytes[p], beyond_any_memory), ALIGNMENT) * ALIGNMENT;
    void *start = NULL;
    if (offsets[PARTS] > 0)
        TRY(workspace_take(ctx, offsets[PARTS], &start));
    for (int p = 0; p < PARTS; ++p)
        parts[p] = bytes[p] > 0 ? (char *)start + offsets[p] : NULL;
    return SINTER_OK;
}

/* Copies the inputs that the kernel cannot read where they lie, and takes the sums that it needs.
 */
static sinter_status prepare(sinter_context *ctx, product_call *call) {
    qgemm_job *job = &call->job;
    const sinter_qgemm_weights *weights = call->weights;
    sinter_tensor a = *call->a.tensor, b = lines_of_b(call->b.tensor), row_sums, col_sums;
    const int64_t rows = extents_product(a.shape, a.rank - 1);
    const int64_t columns = weights ? 0 : extents_product(b.shape, b.rank - 1);
    /* VNNI multiplies only signed by unsigned, so the CPU gives a like-signed a an offset. */
    const bool needs_col_sums =
        stage_needs_col_sums(&call->stage) || (!context_is_gpu(ctx) && a.dtype == b.dtype);
    int64_t batches;
    const int64_t bytes[PARTS] = {
        [COPY_OF_A] = find_a(ctx, &a, call, &batches) ? 0 : rows * lines_pitch(&a),
        [COPY_OF_B] = lines_as_matrix(ctx, &b, false, &job->b) ? 0 : columns * lines_pitch(&b),
        [ROW_SUMS] = stage_needs_row_sums(&call->stage) ? rows * (int64_t)sizeof(int32_t) : 0,
        [COL_SUMS] = needs_col_sums ? columns * (int64_t)sizeof(int32_t) : 0};
    char *parts[PARTS];
    TRY(take_scratch(ctx, bytes, parts));
    if (parts[COPY_OF_A]) {
        TRY(lines_move(ctx, &a, parts[COPY_OF_A]));
        find_a(ctx, &a, call, &batches);
    }
    if (parts[COPY_OF_B]) {
        TRY(lines_move(ctx, &b, parts[COPY_OF_B]));
        lines_as_matrix(ctx, &b, false, &job->b);
    }
    if (parts[ROW_SUMS]) {
        TRY(lines_sum_into(ctx, &a, parts[ROW_SUMS], &row_sums));
        TRY(stage_take_row_sums(&call->stage, &row_sums));
    }
    if (parts[COL_SUMS])
        TRY(lines_sum_into(ctx, &b, parts[COL_SUMS], &col_sums));
    if (needs_col_sums)
        TRY(stage_take_col_sums(&call->stage, weights ? &weights->col_sums : &col_sums));
    job->stage.batches = batches;
    job->stage.rows = rows / batches;
    job->b_is_in_panels = weights && ctx->backend->pack_panels;
    if (weights)
        job->b = weights->matrix;
    return weights ? weights_keep_if_recorded(ctx, weights) : SINTER_OK;
}

static sinter_status multiply(sinter_context *ctx, const sinter_qgemm_options *options,
                              const sinter_tensor *a, const sinter_tensor *c, product_call *call) {
    TRY(check(ctx, options, a, c, call));
    if (call->stage.c.count == 0)
        return SINTER_OK;
    if (call->job.depth > 0 && ctx->backend->runs)
        TRY(prepare(ctx, call));
    stage_end(&call->stage);
    return call->job.depth > 0 ? submit_qgemm(ctx, &call->job)
                               : submit_run_stage(ctx, &call->job.stage);
}

static sinter_status multiply_views(sinter_context *ctx, const sinter_qgemm_options *options,
                                    const sinter_tensor *a, const sinter_tensor *b,
                                    const sinter_tensor *c) {
    product_call call = {.weights = NULL};
    TRY(typed_view_check(ctx, "b", b, TYPES_BYTES, 2, &call.b));
    return multiply(ctx, options, a, c, &call);
}

sinter_status sinter_qgemm(sinter_context *ctx, const sinter_qgemm_options *options,
                           const sinter_tensor *a, const sinter_tensor *b, sinter_tensor *c) {
    RETURN_CALL(ctx, multiply_views(ctx, options, a, b, c));
}

static sinter_status multiply_packed(sinter_context *ctx, const sinter_qgemm_options *options,
                                     const sinter_tensor *a, const sinter_qgemm_weights *b,
                                     const sinter_tensor *c) {
    if (!b)
        return REFUSE("b is NULL");
    if (b->child.ctx != ctx)
        return REFUSE("b belongs to another context");
    product_call call = {.b = {.tensor = &b->shape, .name = "b"}, .weights = b};
    return multiply(ctx, options, a, c, &call);
}

sinter_status sinter_qgemm_packed(sinter_context *ctx, const sinter_qgemm_options *options,
                                  const sinter_tensor *a, const sinter_qgemm_weights *b,
                                  sinter_tensor *c) {
    RETURN_CALL(ctx, multiply_packed(ctx, options, a, b, c));
}
