#include "host/quantized/weights.h"

#include "host/backend/operations.h"
#include "host/core/buffers.h"
#include "host/graph/graph.h"
#include "reductions/counts.h"

#include <stdlib.h>

static void destroy(context_child *child) {
    sinter_qgemm_weights *weights = (sinter_qgemm_weights *)child;
    (void)buffer_free(child->ctx, (void *)weights->matrix.data);
    (void)buffer_free(child->ctx, weights->col_sums.data);
    LIST_REMOVE(child, link);
    free(weights);
}

static void release(sinter_context *ctx, void *object) {
    (void)ctx;
    sinter_qgemm_weights *weights = object;
    if (--weights->references == 0)
        destroy(&weights->child);
}

sinter_status weights_keep_if_recorded(sinter_context *ctx, const sinter_qgemm_weights *weights) {
    if (!ctx->recording)
        return SINTER_OK;
    sinter_qgemm_weights *held = (sinter_qgemm_weights *)weights;
    ++held->references;
    return graph_hold(ctx->recording, held, release);
}

sinter_status weights_check_extents(const sinter_tensor *b) {
    TRY(extent_check("K, the rows of b,", b->shape[b->rank - 2]));
    return extent_check("N, the columns of b,", b->shape[b->rank - 1]);
}

static sinter_status pack_lines(sinter_context *ctx, sinter_tensor *lines, byte_matrix *matrix) {
    void *data;
    TRY(buffer_allocate(ctx, extents_product(lines->shape, lines->rank - 1),
                        (size_t)lines_pitch(lines), &data));
    matrix->data = data;
    TRY(lines_move(ctx, lines, data));
    lines_as_matrix(ctx, lines, false, matrix);
    return SINTER_OK;
}

/* Batch axes that are not evenly spaced go through a dense copy. */
static sinter_status pack_panels(sinter_context *ctx, sinter_tensor lines, byte_matrix *matrix) {
    const int rank = lines.rank;
    panel_plan plan = {.batches = extents_product(lines.shape, rank - 2),
                       .columns = lines.shape[rank - 2],
                       .depth = lines.shape[rank - 1]};
    const int64_t panels = divide_up(plan.columns, PANEL_COLUMNS);
    plan.panel_bytes = divide_up(plan.depth, PANEL_GROUP) * PANEL_GROUP * PANEL_COLUMNS;
    TRY(buffer_allocate(ctx, plan.batches * panels, (size_t)plan.panel_bytes,
                        (void **)&plan.panels));
    *matrix = (byte_matrix){plan.panels, plan.batches > 1 ? panels * plan.panel_bytes : 0,
                            plan.panel_bytes, 0, lines.dtype == SINTER_I8};
    if (lines_as_matrix(ctx, &lines, false, &plan.b))
        return ctx->operations->pack_panels(ctx, &plan);
    plan.b.data = NULL;
    sinter_status status = pack_lines(ctx, &lines, &plan.b);
    if (status == SINTER_OK)
        status = ctx->operations->pack_panels(ctx, &plan);
    (void)buffer_free(ctx, (void *)plan.b.data);
    return status;
}

static sinter_status fill(sinter_context *ctx, const view *b, sinter_qgemm_weights *weights) {
    sinter_tensor lines = lines_of_b(b->tensor);
    if (b->count == 0 || !ctx->backend->runs)
        return SINTER_OK;
    TRY(ctx->operations->pack_panels ? pack_panels(ctx, lines, &weights->matrix)
                                     : pack_lines(ctx, &lines, &weights->matrix));
    const int64_t columns = extents_product(lines.shape, lines.rank - 1);
    const int64_t depth = lines.shape[lines.rank - 1];
    const int64_t parts = depth > SAFE_DEPTH ? divide_up(depth, PART_DEPTH) : 0;
    void *sums;
    TRY(buffer_allocate(ctx, (1 + parts) * columns, sizeof(int32_t), &sums));
    TRY(lines_sum_into(ctx, &lines, sums, &weights->col_sums));
    for (int64_t p = 0; p < parts; ++p) {
        const sinter_tensor part = lines_part(&lines, p * PART_DEPTH);
        sinter_tensor part_sums;
        TRY(lines_sum_into(ctx, &part, (int32_t *)sums + (1 + p) * columns, &part_sums));
    }
    return SINTER_OK;
}

void weights_part(const sinter_context *ctx, const sinter_qgemm_weights *weights, int64_t k,
                  byte_matrix *matrix, sinter_tensor *col_sums) {
    *matrix = weights->matrix;
    matrix->data += ctx->operations->pack_panels ? k * PANEL_COLUMNS : k;
    *col_sums = weights->col_sums;
    col_sums->data = (int32_t *)col_sums->data +
                     (1 + k / PART_DEPTH) * extents_product(col_sums->shape, col_sums->rank);
}

static sinter_status pack(sinter_context *ctx, const sinter_tensor *b, sinter_qgemm_weights **out) {
    view given;
    TRY(typed_view_check(ctx, "b", b, TYPES_BYTES, 2, &given));
    TRY(weights_check_extents(b));
    if (!out)
        return REFUSE("weights is NULL");
    TRY(context_check_not_capturing(ctx, "packing weights"));
    sinter_qgemm_weights *weights = malloc(sizeof *weights);
    if (!weights)
        return OUT_OF_HOST_MEMORY();
    *weights = (sinter_qgemm_weights){.references = 1, .shape = *b};
    weights->shape.data = NULL;
    context_adopt(ctx, &weights->child, destroy);
    const sinter_status status = fill(ctx, &given, weights);
    if (status == SINTER_OK)
        *out = weights;
    else
        destroy(&weights->child);
    return status;
}

sinter_status sinter_qgemm_pack(sinter_context *ctx, const sinter_tensor *b,
                                sinter_qgemm_weights **weights) {
    RETURN_CALL(ctx, context_count_handle(ctx, pack(ctx, b, weights)));
}

static void let_go(context_child *child) {
    release(child->ctx, child);
}

void sinter_qgemm_weights_destroy(sinter_qgemm_weights *weights) {
    context_take_back(__func__, (context_child *)weights, let_go);
}
