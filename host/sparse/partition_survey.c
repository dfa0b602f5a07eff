#include "host/sparse/partition_survey.h"

#include "host/core/buffers.h"
#include "host/cpu/backend.h"
#include "host/cpu/sparse/sparse.h"
#include "host/ranks/exchange.h"
#include "host/sparse/checks.h"
#include "host/transfer/transfer.h"

#include <stdlib.h>

typedef struct foreign_entry {
    int64_t row, column;
    sinter_c128 value;
    double row_scale;
} foreign_entry;

typedef struct partition_survey {
    sinter_context *ctx;
    const sinter_ranks *hooks;
    const int64_t *starts;
    csr_survey_plan plan;
    int64_t *sent_counts, *received_counts, *places; /* for each rank */
    foreign_entry *sent, *received;
    int64_t received_count;
    sinter_message *messages; /* room for one each way with each rank */
} partition_survey;

static void run_passes(partition_survey *self, survey_pass first) {
    const cpu_team team = cpu_team_of(self->ctx);
    *self->plan.findings = survey_blank();
    for (self->plan.pass = first; self->plan.pass <= SURVEY_COLUMN; ++self->plan.pass)
        IN_IEEE_MODE(cpu_csr_survey(&team, &self->plan));
}

static sinter_status survey_rows_at_hand(partition_survey *self, const sinter_csr_arrays *rows) {
    csr_view *a = &self->plan.matrix;
    TRY(csr_describe(rows, a));
    a->offsets = rows->row_offsets;
    a->columns = rows->columns;
    a->values = rows->values;
    self->plan.vector = calloc((size_t)a->rows + 1, sinter_dtype_size(rows->dtype));
    if (!self->plan.vector)
        return OUT_OF_HOST_MEMORY();
    run_passes(self, SURVEY_SCALES);
    if (!survey_has(self->plan.findings, FACT_NEEDS_ORDER))
        return SINTER_OK;
    self->plan.order = calloc((size_t)a->entries, csr_index_bytes(a));
    if (!self->plan.order)
        return OUT_OF_HOST_MEMORY();
    run_passes(self, SURVEY_SORT);
    return SINTER_OK;
}

static int owner_of(const partition_survey *self, int64_t column) {
    int rank = 0;
    for (int past = self->hooks->count; past - rank > 1;) {
        const int middle = rank + (past - rank) / 2;
        *(self->starts[middle] <= column ? &rank : &past) = middle;
    }
    return rank;
}

/* Advances each owner's place by its entries, and writes them too once there is room. */
static void deal_foreign_entries(const partition_survey *self, int64_t *places) {
    const csr_survey_plan *plan = &self->plan;
    const csr_view *a = &plan->matrix;
    for (int64_t index = 0; index < a->rows; ++index) {
        const survey_row row = survey_open_row(plan, index, false);
        for (int64_t k = row.begin; k < row.end; ++k) {
            const int64_t column = survey_column(a, &row, k);
            if ((column >= plan->first_row && column < plan->first_row + a->rows) ||
                survey_is_repeat(a, &row, k))
                continue;
            const int64_t place = places[owner_of(self, column)]++;
            if (self->sent)
                self->sent[place] =
                    (foreign_entry){plan->first_row + index, column, survey_entry(a, &row, column),
                                    survey_scale(plan, index)};
        }
    }
}

static sinter_status list_foreign_entries(partition_survey *self, const sinter_csr_arrays *rows) {
    const int ranks = self->hooks->count;
    TRY(survey_rows_at_hand(self, rows));
    self->sent_counts = calloc(3 * (size_t)ranks, sizeof *self->sent_counts);
    self->messages = calloc(2 * (size_t)ranks, sizeof *self->messages);
    if (!self->sent_counts || !self->messages)
        return OUT_OF_HOST_MEMORY();
    self->received_counts = self->sent_counts + ranks;
    self->places = self->received_counts + ranks;
    deal_foreign_entries(self, self->sent_counts);
    int64_t count = 0;
    for (int rank = 0; rank < ranks; count += self->sent_counts[rank++])
        self->places[rank] = count;
    self->sent = calloc((size_t)count + 1, sizeof *self->sent);
    if (!self->sent)
        return OUT_OF_HOST_MEMORY();
    IN_IEEE_MODE(deal_foreign_entries(self, self->places));
    return SINTER_OK;
}

static sinter_status learn_what_comes(partition_survey *self) {
    TRY(exchange_lists(self->hooks, (rank_lists){NULL, sizeof(int64_t), self->received_counts},
                       (rank_lists){NULL, sizeof(int64_t), self->sent_counts}, self->messages));
    for (int rank = 0; rank < self->hooks->count; ++rank)
        self->received_count += self->received_counts[rank];
    self->received = calloc((size_t)self->received_count + 1, sizeof *self->received);
    return self->received ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

static void compare_received(const partition_survey *self) {
    const csr_survey_plan *plan = &self->plan;
    for (int64_t i = 0; i < self->received_count; ++i) {
        const foreign_entry *entry = &self->received[i];
        if (!survey_is_mirrored(plan, entry->value, entry->row_scale,
                                entry->column - plan->first_row, entry->row))
            survey_offer_asymmetry(plan->findings, (uint64_t)entry->row, (uint64_t)entry->column);
    }
}

static sinter_status finish(const partition_survey *self, sinter_dtype dtype, csr_halo *halo) {
    const int64_t rows = self->plan.matrix.rows;
    TRY(exchange_lists(
        self->hooks, (rank_lists){self->received_counts, sizeof(foreign_entry), self->received},
        (rank_lists){self->sent_counts, sizeof(foreign_entry), self->sent}, self->messages));
    IN_IEEE_MODE(compare_received(self));
    TRY(buffer_allocate(self->ctx, rows, sinter_dtype_size(dtype), &halo->scales));
    return upload_bytes(self->ctx, self->plan.vector, halo->scales,
                        (size_t)rows * sinter_dtype_size(dtype));
}

static sinter_status survey(partition_survey *self, const sinter_csr_arrays *rows, csr_halo *halo) {
    TRY(ranks_agree_on(self->ctx, list_foreign_entries(self, rows)));
    TRY(ranks_agree_on(self->ctx, learn_what_comes(self)));
    return ranks_agree_on(self->ctx, finish(self, rows->dtype, halo));
}

sinter_status survey_partition(sinter_context *ctx, const sinter_csr_arrays *rows,
                               const int64_t *starts, csr_halo *halo) {
    const sinter_ranks *hooks = &ctx->ranks->hooks;
    partition_survey self = {
        ctx, hooks, starts,
        .plan = {.first_row = starts[hooks->rank], .findings = &halo->findings}};
    const sinter_status status = survey(&self, rows, halo);
    free(self.plan.vector);
    free(self.plan.order);
    free(self.sent_counts);
    free(self.sent);
    free(self.messages);
    free(self.received);
    return status;
}
