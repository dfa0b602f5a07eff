/* Surveys a rank's rows of a partitioned matrix, on the host. An entry in a ghost's column goes to
   the ghost's owner, which has its mirror image. */
#include "host/core/buffers.h"
#include "host/cpu/backend.h"
#include "host/cpu/sparse/sparse.h"
#include "host/sparse/part.h"
#include "host/transfer/staging.h"

typedef struct foreign_entry {
    int64_t row, column; /* labels */
    sinter_c128 value;
    double row_scale;
} foreign_entry;

typedef struct surveying {
    sinter_context *ctx;
    csr_part *part;
    csr_survey_plan plan;
    arena memory;
} surveying;

static sinter_status stage_arrays(surveying *self, size_t element_bytes) {
    csr_view *a = &self->plan.matrix;
    const size_t rows = (size_t)a->rows, entries = (size_t)a->entries;
    TRY(stage_in(self->ctx, &self->memory, a->offsets, rows ? (rows + 1) * csr_index_bytes(a) : 0,
                 &a->offsets));
    TRY(stage_in(self->ctx, &self->memory, a->columns, entries * csr_index_bytes(a), &a->columns));
    TRY(stage_in(self->ctx, &self->memory, a->values, entries * element_bytes, &a->values));
    if (!self->part->scales)
        TRY(buffer_allocate(self->ctx, a->rows, element_bytes, &self->part->scales));
    return stage_blank(self->ctx, &self->memory, self->part->scales, rows * element_bytes,
                       &self->plan.vector);
}

static void run_passes(surveying *self, survey_pass first) {
    const cpu_team team = cpu_team_of(self->ctx);
    *self->plan.findings = survey_blank();
    for (self->plan.pass = first; self->plan.pass <= SURVEY_COLUMN; ++self->plan.pass)
        IN_IEEE_MODE(cpu_csr_survey(&team, &self->plan));
}

static sinter_status survey_own_columns(surveying *self) {
    const csr_view *a = &self->plan.matrix;
    run_passes(self, SURVEY_SCALES);
    if (!survey_has(self->plan.findings, FACT_NEEDS_ORDER))
        return SINTER_OK;
    TRY(arena_take(&self->memory, a->entries, csr_index_bytes(a), &self->plan.order));
    run_passes(self, SURVEY_SORT);
    return SINTER_OK;
}

static void label_findings(const numbering *items, survey_findings *found) {
    for (survey_fact fact = FACT_NOT_FINITE; fact < SURVEY_FACTS; ++fact)
        if (survey_has(found, fact))
            found->least[fact] = (uint64_t)numbering_label(items, (int64_t)found->least[fact]);
}

/* Advances each owner's place by its entries, and writes them too if it is given room. */
static void deal_foreign_entries(const surveying *self, int64_t *places, foreign_entry *sent) {
    const csr_survey_plan *plan = &self->plan;
    const csr_view *a = &plan->matrix;
    const numbering *items = &self->part->columns.items;
    for (int64_t index = 0; index < a->rows; ++index) {
        const survey_row row = survey_open_row(plan, index, false);
        for (int64_t k = row.begin; k < row.end; ++k) {
            const int64_t column = survey_column(a, &row, k),
                          label = numbering_label(items, column);
            if (numbering_owns(items, label) || survey_is_repeat(a, &row, k))
                continue;
            const int64_t place =
                places[owner_of(self->part->starts, self->ctx->ranks->hooks.count, label)]++;
            if (sent)
                sent[place] =
                    (foreign_entry){items->first + index, label, survey_entry(a, &row, column),
                                    survey_scale(plan, index)};
        }
    }
}

static sinter_status list_foreign_entries(surveying *self, rank_lists *lists) {
    const int ranks = self->ctx->ranks->hooks.count;
    int64_t *places;
    TRY(ARENA_TAKE(&self->memory, ranks, lists->counts));
    TRY(ARENA_TAKE(&self->memory, ranks, places));
    deal_foreign_entries(self, lists->counts, NULL);
    for (int rank = 0; rank < ranks; lists->total += lists->counts[rank++])
        places[rank] = lists->total;
    TRY(arena_take(&self->memory, lists->total, sizeof(foreign_entry), &lists->items));
    IN_IEEE_MODE(deal_foreign_entries(self, places, lists->items));
    return SINTER_OK;
}

/* The plan's findings still count by the rank's numbering, and are only read. */
static void compare_received(const surveying *self, rank_lists received) {
    const numbering *items = &self->part->columns.items;
    const foreign_entry *entries = received.items;
    for (const foreign_entry *entry = entries; entry < entries + received.total; ++entry)
        if (!survey_is_mirrored(&self->plan, entry->value, entry->row_scale,
                                entry->column - items->first, numbering_index(items, entry->row)))
            survey_offer_asymmetry(&self->part->findings, (uint64_t)entry->row,
                                   (uint64_t)entry->column);
}

static sinter_status survey(surveying *self, size_t element_bytes) {
    rank_lists sent = {0}, received;
    TRY(stage_arrays(self, element_bytes));
    TRY(survey_own_columns(self));
    TRY(list_foreign_entries(self, &sent));
    TRY(lists_swap(self->ctx, &self->memory, sizeof(foreign_entry), sent, &received));
    self->part->findings = *self->plan.findings;
    label_findings(&self->part->columns.items, &self->part->findings);
    IN_IEEE_MODE(compare_received(self, received));
    return stage_out(self->ctx, self->plan.vector, self->part->scales,
                     (size_t)self->plan.matrix.rows * element_bytes);
}

sinter_status part_survey(sinter_csr *a) {
    survey_findings found;
    surveying self = {
        a->child.ctx, a->part,
        .plan = {a->arrays, .first_row = a->part->columns.items.below, .findings = &found}};
    if (a->part->is_surveyed)
        return SINTER_OK;
    const int64_t mark = ranks_mark(self.ctx);
    TRY(ranks_conclude(self.ctx, mark,
                       arena_clear(&self.memory, survey(&self, sinter_dtype_size(a->dtype)))));
    a->part->is_surveyed = true;
    return SINTER_OK;
}
