/* The finest level. It shares the caller's pattern if that is sorted, has 32-bit indices and no
   blocks. Otherwise a product with the map from rows to nodes sorts it and merges its repeats. */
#include "host/multigrid/import.h"

#include "host/multigrid/stages.h"
#include "host/transfer/transfer.h"

enum { SAMPLES = 256 };

/* A node cannot have more unknowns than there are modes to move them. */
static uint32_t questions_for(const hierarchy_aim *aim) {
    const int largest = aim->modes->block   ? 0
                        : aim->modes->count ? aim->modes->count
                                            : BSR_MAX_BLOCK;
    uint32_t questions = (uint32_t)!aim->is_hermitian << VOTE_SCALED_ROWS;
    for (int block = 2; block <= largest; ++block)
        questions |= (uint32_t)(aim->rows % block == 0) << block;
    return questions;
}

static sinter_status count_votes(shelf *scratch, const hierarchy *self, uint32_t questions,
                                 int64_t *counts) {
    uint32_t votes[SAMPLES];
    import_plan plan = {.frame = pass_over(SAMPLE_ROWS, (level_kind){0}, SAMPLES),
                        .matrix = self->aim.matrix->arrays,
                        .questions = questions,
                        .all_rows = (int32_t)self->aim.rows,
                        .own = {0, (int32_t)self->aim.rows}};
    if (self->ranks)
        TRY(finest_prepare_votes(scratch, self->aim.matrix, &plan));
    TRY(SHELF_TAKE(scratch, SAMPLES, plan.votes));
    TRY(submit_import_pass(scratch->ctx, &plan));
    TRY(download_bytes(scratch->ctx, plan.votes, votes, sizeof votes));
    for (int sample = 0; sample < SAMPLES; ++sample)
        for (int bit = 0; bit <= BSR_MAX_BLOCK; ++bit)
            counts[bit] += votes[sample] >> bit & 1;
    return ranks_add(self->ranks, BSR_MAX_BLOCK + 1, counts);
}

/* Rows near a boundary do not vote for their block, so a third of the votes is enough. */
static level_kind choose_kind(const hierarchy_aim *aim, const int64_t *counts) {
    int block = aim->modes->block ? aim->modes->block : BSR_MAX_BLOCK;
    while (!aim->modes->block && block > 1 && 3 * counts[block] < SAMPLES)
        --block;
    return (level_kind){csr_is_complex(&aim->matrix->arrays), block,
                        aim->modes->count ? aim->modes->count : block};
}

static bool shares_pattern(import_source source) {
    return source.is_sorted && !source.matrix->wide && source.kind.block == 1;
}

static sinter_status merge_rows(shelf *memory, shelf *scratch, import_source source,
                                bsr_pattern *pattern) {
    const csr_view *a = source.matrix;
    const level_kind kind = source.kind;
    const int32_t rows = (int32_t)a->rows, nodes = rows / kind.block;
    import_plan plan = {.frame = pass_over(LABEL_ROWS, kind, rows), .matrix = *a};
    scan_totals totals;
    TRY(SHELF_TAKE(scratch, rows, plan.node_of));
    TRY(pattern_begin(scratch, nodes, rows, &plan.nodes));
    TRY(submit_import_pass(scratch->ctx, &plan));
    TRY(scan_counts(scratch->ctx, plan.nodes.offsets, nodes, &totals));
    plan.nodes.entries = (int32_t)totals.sum;
    plan.nodes.longest = (int32_t)totals.largest;
    plan.nodes.columns = (int32_t *)a->columns;
    if (a->wide) {
        plan.frame = pass_over(NARROW_COLUMNS, kind, a->entries);
        TRY(SHELF_TAKE(scratch, a->entries, plan.nodes.columns));
        TRY(submit_import_pass(scratch->ctx, &plan));
    }
    if (shares_pattern(source)) {
        *pattern = plan.nodes;
        pattern->offsets = (int32_t *)a->offsets;
        return SINTER_OK;
    }
    const bsr_pattern map = {.columns = plan.node_of, .rows = rows, .cols = nodes};
    return pattern_multiply(memory, &plan.nodes, &map, BSR_MAX_ENTRIES, false, pattern);
}

sinter_status import_merged_pattern(shelf *memory, import_source source, bsr_pattern *pattern) {
    shelf scratch = {.ctx = memory->ctx};
    return shelf_clear(&scratch, merge_rows(memory, &scratch, source, pattern));
}

sinter_status import_merged_values(shelf *memory, import_source source, const bsr_pattern *pattern,
                                   bsr_matrix *merged) {
    const level_kind kind = source.kind;
    *merged = (bsr_matrix){*pattern,
                           (void *)source.matrix->values,
                           0,
                           kind.block,
                           kind.block,
                           kind.is_complex,
                           shares_pattern(source) && csr_is_single(source.matrix)};
    if (shares_pattern(source))
        return SINTER_OK;
    TRY(bsr_take_values(memory, merged));
    return submit_import_pass(memory->ctx,
                              &(import_plan){pass_along(GATHER_BLOCKS, kind, pattern, kind.block),
                                             *source.matrix, source.is_sorted, .blocks = *merged});
}

static import_source source_of(const hierarchy *self) {
    return (import_source){&self->source, self->aim.is_sorted, self->levels->kind};
}

sinter_status import_pattern(hierarchy *self, bool is_first) {
    shelf scratch = {.ctx = self->memory.ctx};
    int64_t counts[BSR_MAX_BLOCK + 1] = {0};
    TRY(shelf_clear(&scratch,
                    count_votes(&scratch, self, is_first ? questions_for(&self->aim) : 0, counts)));
    self->scaling.sign = 2 * counts[VOTE_NEGATIVE_DIAGONAL] > SAMPLES ? -1 : 1;
    self->scaling.centre = self->aim.centre;
    if (!is_first)
        return self->ranks ? moved_matrix_follow_values(&self->moved) : SINTER_OK;
    /* Scaling both sides keeps any symmetry. But the largest equations would rule each coarse one.
     */
    self->scaling.column_power = 8 * counts[VOTE_SCALED_ROWS] < SAMPLES;
    self->levels->kind = choose_kind(&self->aim, counts);
    self->source = self->aim.matrix->arrays;
    self->given = self->aim.modes->given;
    if (self->ranks)
        TRY(finest_open(self));
    else
        self->levels->nodes = halo_of_all(self->aim.rows / self->levels->kind.block);
    return import_merged_pattern(&self->memory, source_of(self), &self->levels->a.pattern);
}

sinter_status import_values(level_work *work) {
    work->scaling = work->whole->scaling;
    return import_merged_values(&work->exact_memory, source_of(work->whole), &work->own->a.pattern,
                                &work->exact);
}
