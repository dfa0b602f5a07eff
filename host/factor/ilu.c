#include "host/factor/ilu.h"

#include "device/factor/formulas/ilu.h"
#include "host/core/arena.h"
#include "host/cpu/backend.h"
#include "host/cpu/factor/factor.h"
#include "host/factor/schedule.h"
#include "host/graph/submit.h"
#include "host/transfer/transfer.h"

static sinter_status split_rows(ilu *self) {
    shelf *memory = &self->result.memory;
    triangle *shapes = self->result.shapes;
    const bsr_pattern *pattern = &self->plan.a.pattern;
    factor_findings found;
    shapes[LOWER].firsts = pattern->offsets;
    shapes[UPPER].ends = pattern->offsets + 1;
    TRY(SHELF_TAKE(memory, pattern->rows, shapes[LOWER].ends));
    TRY(SHELF_TAKE(memory, pattern->rows, shapes[UPPER].firsts));
    TRY(findings_clear(memory->ctx, self->plan.findings));
    TRY(submit_ilu_split(memory->ctx,
                         &(ilu_split_plan){*pattern, shapes[LOWER].ends, shapes[UPPER].firsts,
                                           self->plan.findings}));
    TRY(download_bytes(memory->ctx, self->plan.findings, &found, sizeof found));
    self->has_lone_entries = found.skew != 0;
    self->result.summary.entries = pattern->entries + (int64_t)found.missing_diagonals;
    return SINTER_OK;
}

static sinter_status schedule_triangles(ilu *self) {
    factors *result = &self->result;
    const bsr_pattern *pattern = &self->plan.a.pattern;
    triangle_entries entries[TRIANGLES];
    int32_t *needed = NULL;
    for (int which = LOWER; which < TRIANGLES; ++which) {
        triangle *shape = &result->shapes[which];
        if (which == LOWER || needed || self->has_lone_entries) /* else U is a chain too */
            TRY(schedule_levels(&result->memory, pattern, shape, &needed));
        entries[which] =
            (triangle_entries){shape->schedule.rows ? needed : pattern->columns, self->plan.values};
    }
    TRY(factors_take_solutions(result));
    return factors_set_entries(result, entries);
}

sinter_status ilu_open(sinter_context *ctx, const csr_view *matrix, bool is_sorted, ilu *self) {
    factors *result = &self->result;
    ilu_factor_plan *plan = &self->plan;
    self->source = (import_source){matrix, is_sorted, {csr_is_complex(matrix), 1, 1}};
    TRY(factors_open(ctx, matrix->type, (int32_t)matrix->rows, result));
    TRY(import_merged_pattern(&result->memory, self->source, &plan->a.pattern));
    TRY(shelf_take(&result->memory, plan->a.pattern.entries, (size_t)type_bytes(matrix->type),
                   &plan->values));
    TRY(SHELF_TAKE(&result->memory, 1, plan->findings));
    TRY(split_rows(self));
    TRY(schedule_triangles(self));
    plan->type = matrix->type;
    plan->lower_ends = result->shapes[LOWER].ends;
    plan->upper_firsts = result->shapes[UPPER].firsts;
    plan->inverse_pivots = result->inverse_pivots;
    plan->row_scales = result->row_scales;
    plan->schedule = result->shapes[LOWER].schedule;
    plan->ticket = result->tickets;
    return SINTER_OK;
}

/* A GPU needs about a microsecond for each row of a chain, and for each entry of a hub. */
static bool is_faster_on_the_host(const sinter_context *ctx, const ilu_factor_plan *plan) {
    const bsr_pattern *pattern = &plan->a.pattern;
    return context_is_gpu(ctx) &&
           (!plan->schedule.rows || pattern->longest > 1024 + pattern->entries / 64);
}

/* The CPU's loop gives the same bits. */
static sinter_status factor_on_the_host(sinter_context *ctx, arena *memory,
                                        const ilu_factor_plan *plan) {
    const size_t rows = (size_t)plan->a.pattern.rows, entries = (size_t)plan->a.pattern.entries;
    const size_t index = sizeof(int32_t), number = (size_t)type_bytes(plan->type);
    ilu_factor_plan copy = *plan;
    enum { INPUTS = 5, ARRAYS = 9 };
    const struct {
        const void *device;
        void *host_at;
        size_t bytes;
    } arrays[ARRAYS] = {{plan->a.pattern.offsets, &copy.a.pattern.offsets, (rows + 1) * index},
                        {plan->a.pattern.columns, &copy.a.pattern.columns, entries * index},
                        {plan->a.values, &copy.a.values,
                         entries * number_bytes(plan->a.is_complex, plan->a.is_single)},
                        {plan->lower_ends, &copy.lower_ends, rows * index},
                        {plan->upper_firsts, &copy.upper_firsts, rows * index},
                        {plan->values, &copy.values, entries * number},
                        {plan->inverse_pivots, &copy.inverse_pivots, rows * number},
                        {plan->row_scales, &copy.row_scales, rows * number},
                        {plan->findings, &copy.findings, sizeof *plan->findings}};
    void *hosts[ARRAYS];
    for (int a = 0; a < ARRAYS; ++a) {
        TRY(arena_take(memory, 1, arrays[a].bytes, &hosts[a]));
        memcpy(arrays[a].host_at, &hosts[a], sizeof *hosts);
        if (a < INPUTS)
            TRY(download_bytes(ctx, arrays[a].device, hosts[a], arrays[a].bytes));
    }
    const cpu_team team = cpu_team_of(ctx);
    IN_IEEE_MODE(cpu_ilu_factor(&team, &copy));
    for (int a = INPUTS; a < ARRAYS; ++a)
        TRY(upload_bytes(ctx, hosts[a], (void *)arrays[a].device, arrays[a].bytes));
    return SINTER_OK;
}

static sinter_status factor_once(ilu *self, sinter_factors *summary) {
    sinter_context *ctx = self->result.memory.ctx;
    arena memory = {0};
    TRY(findings_clear(ctx, self->plan.findings));
    TRY(is_faster_on_the_host(ctx, &self->plan)
            ? arena_clear(&memory, factor_on_the_host(ctx, &memory, &self->plan))
            : submit_ilu_factor(ctx, &self->plan));
    return findings_read(ctx, self->plan.findings, summary);
}

/* Manteuffel's shift, from 1/256 to 16. The summary keeps the failures that made it necessary. */
static sinter_status factor_with_shifts(ilu *self, shelf *scratch) {
    ilu_factor_plan *plan = &self->plan;
    const bsr_pattern pattern = plan->a.pattern;
    TRY(import_merged_values(scratch, self->source, &pattern, &plan->a));
    if (plan->schedule.rows && pattern.longest > ilu_lanes(&pattern) * ILU_STAGED_ENTRIES)
        TRY(shelf_take(scratch, pattern.entries, (size_t)type_bytes(plan->type), &plan->spill));
    plan->shift = 0;
    TRY(factor_once(self, &self->result.summary));
    for (sinter_factors last = self->result.summary;
         plan->keeps_signs && last.failed_pivots > 0 && plan->shift < 16;) {
        plan->shift = fmax(4 * plan->shift, 0x1p-8);
        TRY(factor_once(self, &last));
    }
    self->result.summary.shift = plan->shift;
    return SINTER_OK;
}

sinter_status ilu_factor(ilu *self, const factor_aim *aim, bool may_be_definite) {
    shelf scratch = {.ctx = self->result.memory.ctx};
    self->plan.is_hermitian = aim->is_hermitian;
    self->plan.prunes = aim->is_hermitian && self->has_lone_entries;
    self->plan.keeps_signs = may_be_definite;
    self->plan.gain = aim->gain;
    return shelf_clear(&scratch, factor_with_shifts(self, &scratch));
}
