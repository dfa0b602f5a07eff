#include "host/factor/pivoted.h"

#include "host/cpu/backend.h"

/* A row far longer than the others gathers updates from all its columns, and would outgrow their
   pivots. So it is made smaller by this many binary digits. */
static int hub_digits(const lines *a, int32_t row) {
    const double excess = lines_length(a, row) * (double)a->count / (a->entries + 1);
    return excess < 16 ? 0 : binary_exponent(excess);
}

/* So that both scalings, the first with the gain, are normal numbers of the type. */
static sinter_status choose_exponents(const analysis *known, bool is_complete, delivery *parcel) {
    const int limit = type_is_single(known->matrix->type) ? 120 : 1000,
              gain = binary_exponent(parcel->aim->gain);
    int32_t *rows, *columns;
    TRY(ARENA_TAKE(&parcel->task->memory, known->a.count, rows));
    TRY(ARENA_TAKE(&parcel->task->memory, known->a.count, columns));
    for (int32_t k = 0; k < known->a.count; ++k) {
        const int hub = is_complete ? hub_digits(&known->a, k) : 0;
        const int row = known->match.row_exponents[k] - hub,
                  column = known->match.column_exponents[k];
        /* Alike on both sides, but for a common factor. */
        const int both = clamp_exponent((row + gain + column - hub) / 2, limit);
        rows[k] = (parcel->aim->is_hermitian ? both : clamp_exponent(row + gain, limit)) - gain;
        columns[k] = parcel->aim->is_hermitian ? both : clamp_exponent(column, limit);
    }
    parcel->row_exponents = rows;
    parcel->column_exponents = columns;
    return SINTER_OK;
}

static sinter_status scale_and_order(const lines *a, const delivery *parcel) {
    lines *rows = &parcel->task->rows;
    int32_t *place_of_column;
    TRY(ARENA_TAKE(&parcel->task->memory, a->count, place_of_column));
    TRY(lines_open(rows, a->count, a->is_complex, a->entries));
    for (int32_t k = 0; k < a->count; ++k)
        place_of_column[parcel->order->column_of[k]] = k;
    for (int32_t k = 0; k < a->count; ++k) {
        const int32_t i = parcel->order->row_of[k];
        FOR_LINE (entry, a, i) {
            const int32_t j = a->indices[entry],
                          exponent = parcel->row_exponents[i] + parcel->column_exponents[j];
            lines_append(rows, place_of_column[j],
                         wide_times(wide_times(lines_value(a, entry), power_of_two(exponent / 2)),
                                    power_of_two(exponent - exponent / 2)));
        }
        lines_end(rows, k);
    }
    return SINTER_OK;
}

static sinter_status count_by_pivots(elimination *task, const int32_t *places, lines *triangle) {
    int32_t *turn_of;
    TRY(ARENA_TAKE(&task->memory, task->pivot_count, turn_of));
    for (int32_t k = 0; k < task->pivot_count; ++k)
        turn_of[places[k]] = k;
    for (int32_t entry = 0; entry < triangle->entries; ++entry)
        triangle->indices[entry] = turn_of[triangle->indices[entry]];
    return SINTER_OK;
}

static sinter_status eliminate_on_a_team(sinter_context *ctx, elimination *task) {
    cpu_team team;
    TRY(cpu_team_borrow(ctx, &team));
    const sinter_status status = eliminate_completely(task, &team);
    cpu_team_return(ctx, &team);
    return status;
}

static sinter_status eliminate(analysis *known, const factor_aim *aim, const drop_rule *rule,
                               elimination *task) {
    const int32_t count = task->rows.count;
    const int64_t room = (int64_t)fmin(task->foreseen_entries / 2, INT32_MAX);
    TRY(lines_open(&task->lower, count, task->rows.is_complex, rule ? 0 : room));
    TRY(lines_open(&task->upper, count, task->rows.is_complex, room));
    TRY(ARENA_TAKE(&task->memory, count, task->pivots));
    TRY(ARENA_TAKE(&task->memory, count, task->pivot_rows));
    TRY(ARENA_TAKE(&task->memory, count, task->pivot_columns));
    meter_begin(task->meter, "factoring");
    TRY(rule ? eliminate_with_drops(task, *rule) : eliminate_on_a_team(known->ctx, task));
    lines_close(&task->rows);
    TRY(count_by_pivots(task, task->pivot_rows, &task->lower));
    TRY(count_by_pivots(task, task->pivot_columns, &task->upper));
    /* Elimination rounds a few times in double precision, and the data once in their own. An
       incomplete factorization loses little by doubting more. */
    const double error = (rule ? 256 : 1) * (8 * DBL_EPSILON + type_epsilon(known->matrix->type));
    /* Only the whole matrix's complete factors can show that an equation may be dropped. */
    return replace_null_pivots(task, known->match.has_drifted ? 0 : error,
                               wide_of(rule || aim->is_of_a_block));
}

static sinter_status factor(pivoted *self, analysis *known, const factor_aim *aim,
                            const drop_rule *rule, elimination *task) {
    const factor_cost cost = analysis_cost(known, rule);
    if (!meter_affords(&known->meter, cost.entries, cost.work))
        return meter_halt(&known->meter, HALT_OVER_BUDGET);
    *task = (elimination){.singletons = known->order.singletons,
                          .keeps_diagonal = aim->is_hermitian,
                          .faint = sqrt(type_epsilon(known->matrix->type)),
                          .foreseen_entries = cost.entries,
                          .foreseen_work = cost.work,
                          .meter = &known->meter};
    delivery parcel = {task, &known->order, .aim = aim};
    TRY(choose_exponents(known, !rule, &parcel));
    TRY(scale_and_order(&known->a, &parcel));
    analysis_unload(known);
    TRY(eliminate(known, aim, rule, task));
    if (!self->result.memory.ctx)
        TRY(factors_open(known->ctx, known->matrix->type, task->pivot_count, &self->result));
    return pivoted_deliver(self, &parcel);
}

static sinter_status analyse_and_factor(pivoted *self, analysis *known, uint64_t fingerprint,
                                        const factor_aim *aim, const drop_rule *rule) {
    elimination task = {0};
    sinter_status status;
    TRY(analysis_update(known, fingerprint, aim->is_hermitian));
    IN_IEEE_MODE(status = factor(self, known, aim, rule, &task));
    lines_close(&task.rows);
    lines_close(&task.lower);
    lines_close(&task.upper);
    return arena_clear(&task.memory, status);
}

/* Values far from those that an ordering was made for can delay many pivots. It is made anew at
   once if that breaks the budget, and for the next time if it doubles the entries. */
sinter_status pivoted_factor(pivoted *self, analysis *known, uint64_t fingerprint,
                             const factor_aim *aim, const drop_rule *rule) {
    const sinter_status status = analyse_and_factor(self, known, fingerprint, aim, rule);
    const bool is_over_budget = status == HALTED && known->meter.halted == HALT_OVER_BUDGET;
    const bool has_swollen =
        status == SINTER_OK && (double)self->result.summary.entries > 2 * known->order.entries;
    if (!known->is_ordered || known->ordered_for == fingerprint || !(is_over_budget || has_swollen))
        return status;
    analysis_forget_ordering(known);
    return is_over_budget ? analyse_and_factor(self, known, fingerprint, aim, rule) : status;
}

void pivoted_release(pivoted *self) {
    (void)shelf_clear(&self->entries, shelf_clear(&self->result.memory, SINTER_OK));
}
