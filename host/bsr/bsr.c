#include "host/bsr/bsr.h"

#include "host/graph/submit.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"

sinter_status bsr_take_values(shelf *memory, bsr_matrix *matrix) {
    return shelf_take(memory, bsr_numbers(matrix),
                      number_bytes(matrix->is_complex, matrix->is_single), &matrix->values);
}

static sinter_status scan_with(shelf *scratch, scan_plan plan, scan_totals *totals) {
    TRY(SHELF_TAKE(scratch, 1 + SCAN_PARTS, plan.totals));
    TRY(submit_scan_counts(scratch->ctx, &plan));
    return download_bytes(scratch->ctx, plan.totals, totals, sizeof *totals);
}

sinter_status scan_counts(sinter_context *ctx, int32_t *counts, int32_t items,
                          scan_totals *totals) {
    shelf scratch = {.ctx = ctx};
    return shelf_clear(&scratch, scan_with(&scratch, (scan_plan){counts, items, NULL}, totals));
}

sinter_status pattern_begin(shelf *memory, int32_t rows, int32_t cols, bsr_pattern *pattern) {
    *pattern = (bsr_pattern){.rows = rows, .cols = cols};
    return SHELF_TAKE(memory, rows + 1, pattern->offsets);
}

sinter_status pattern_reserve(shelf *memory, int64_t most, bsr_pattern *pattern) {
    scan_totals totals = {0, 0};
    TRY(scan_counts(memory->ctx, pattern->offsets, pattern->rows, &totals));
    if (totals.sum > least_of(most, BSR_MAX_ENTRIES))
        return SINTER_OK;
    pattern->entries = (int32_t)totals.sum;
    pattern->longest = (int32_t)totals.largest;
    return SHELF_TAKE(memory, pattern->entries, pattern->columns);
}

/* A part for each of a CPU's threads, but no more than take about the room of the left pattern.
   Each has `words`, and its share of the `spread` ones. */
static sinter_status take_scratch(shelf *memory, const bsr_pattern *left, int64_t words,
                                  int64_t spread, bsr_scratch *scratch) {
    enum { LINE_WORDS = 16 };
    if (context_is_gpu(memory->ctx))
        return SINTER_OK;
    scratch->parts = least_of(memory->ctx->threads, 1 + left->entries / (words + 1));
    scratch->part_words = ((words + spread / scratch->parts) / LINE_WORDS + 1) * LINE_WORDS;
    return SHELF_TAKE(memory, scratch->parts * scratch->part_words, scratch->words);
}

static sinter_status multiply_patterns(shelf *memory, shelf *scratch, int64_t most,
                                       pattern_product_plan *plan) {
    TRY(pattern_begin(memory, plan->left.rows, plan->right.cols, &plan->product));
    TRY(take_scratch(scratch, &plan->left, 3 * ((int64_t)plan->right.cols + 8),
                     (plan->is_intermediate ? 2 : 1) * (int64_t)plan->left.entries,
                     &plan->scratch));
    TRY(submit_pattern_product(memory->ctx, plan));
    TRY(pattern_reserve(memory, most, &plan->product));
    plan->phase = PATTERN_FILL;
    return plan->product.columns ? submit_pattern_product(memory->ctx, plan) : SINTER_OK;
}

sinter_status pattern_multiply(shelf *memory, const bsr_pattern *left, const bsr_pattern *right,
                               int64_t most, bool is_intermediate, bsr_pattern *product) {
    shelf scratch = {.ctx = memory->ctx};
    pattern_product_plan plan = {PATTERN_COUNT, *left, *right, .is_intermediate = is_intermediate};
    TRY(shelf_clear(&scratch, multiply_patterns(memory, &scratch, most, &plan)));
    *product = plan.product;
    return SINTER_OK;
}

static sinter_status transpose_pattern(shelf *memory, shelf *scratch,
                                       pattern_transpose_plan *plan) {
    TRY(pattern_begin(memory, plan->source.cols, plan->source.rows, &plan->transpose));
    TRY(submit_pattern_transpose(memory->ctx, plan));
    TRY(pattern_reserve(memory, BSR_MAX_ENTRIES, &plan->transpose));
    TRY(SHELF_TAKE(scratch, plan->transpose.rows, plan->cursors));
    if (context_is_gpu(memory->ctx))
        TRY(SHELF_TAKE(scratch, plan->transpose.entries, plan->unsorted));
    plan->phase = PATTERN_FILL;
    return submit_pattern_transpose(memory->ctx, plan);
}

sinter_status pattern_transpose(shelf *memory, const bsr_pattern *source, bsr_pattern *transpose) {
    shelf scratch = {.ctx = memory->ctx};
    pattern_transpose_plan plan = {.phase = PATTERN_COUNT, .source = *source};
    TRY(shelf_clear(&scratch, transpose_pattern(memory, &scratch, &plan)));
    *transpose = plan.transpose;
    return SINTER_OK;
}

sinter_status bsr_multiply(sinter_context *ctx, bsr_product_plan plan) {
    shelf scratch = {.ctx = ctx};
    TRY(take_scratch(&scratch, &plan.left.pattern, 2 * (int64_t)plan.right.pattern.cols, 0,
                     &plan.scratch));
    return shelf_clear(&scratch, submit_bsr_product(ctx, &plan));
}
