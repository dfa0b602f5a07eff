#include "host/factor/analysis.h"

void analysis_unload(analysis *self) {
    lines_close(&self->a);
    (void)arena_clear(&self->loaded_memory, SINTER_OK);
    self->is_loaded = false;
}

void analysis_forget_ordering(analysis *self) {
    (void)arena_clear(&self->ordered_memory, SINTER_OK);
    self->is_ordered = false;
}

static sinter_status load(analysis *self, uint64_t fingerprint) {
    analysis_unload(self);
    self->match.singular_row = -1;
    self->fingerprint = fingerprint;
    TRY(lines_download(self->ctx, self->matrix, &self->a));
    TRY(matching_find(&self->loaded_memory, &self->a, self->matrix->type, &self->meter,
                      &self->match));
    self->is_loaded = true;
    if (self->match.singular_row < 0 && !self->is_ordered_singular)
        return SINTER_OK;
    /* A singular matrix may be mostly stored zeros, so it gets an ordering for its own values
     * alone. */
    if (self->match.singular_row >= 0)
        lines_drop_zeros(&self->a);
    if (fingerprint != self->ordered_for)
        analysis_forget_ordering(self);
    return SINTER_OK;
}

/* The diagonal entries whose scaled size is above `least`. */
static int32_t count_diagonal(const analysis *self, double least) {
    const lines *a = &self->a;
    const matching *match = &self->match;
    int32_t count = 0;
    for (int32_t i = 0; i < a->count; ++i)
        FOR_LINE (entry, a, i)
            count += a->indices[entry] == i &&
                     ldexp(wide_size(lines_value(a, entry)),
                           match->row_exponents[i] + match->column_exponents[i]) > least;
    return count;
}

static sinter_status count_mirrored(const lines *a, arena *scratch, lines *columns,
                                    int64_t *count) {
    int32_t *last_row; /* that has each column, counted from 1 */
    TRY(ARENA_TAKE(scratch, a->count, last_row));
    TRY(lines_transpose(a, NULL, NULL, columns));
    for (int32_t i = 0; i < a->count; ++i) {
        FOR_LINE (entry, a, i)
            last_row[a->indices[entry]] = i + 1;
        FOR_LINE (entry, columns, i)
            *count += columns->indices[entry] != i && last_row[columns->indices[entry]] == i + 1;
    }
    return SINTER_OK;
}

/* Moving the rows of a symmetric pattern about makes for far more fill than delaying the pivots
   that need it. So there the matching only scales, unless most of the diagonal is missing. */
static sinter_status choose_partners(const analysis *self, const int32_t **partners) {
    const lines *a = &self->a;
    *partners = NULL;
    if (count_diagonal(self, 0.01) == a->count)
        return SINTER_OK;
    const int64_t diagonal = count_diagonal(self, 0);
    int64_t mirrored = 0;
    arena scratch = {0};
    lines columns = {0};
    const sinter_status status =
        2 * diagonal >= a->count ? count_mirrored(a, &scratch, &columns, &mirrored) : SINTER_OK;
    lines_close(&columns);
    if (10 * mirrored <= 8 * (a->entries - diagonal))
        *partners = self->match.column_of;
    return arena_clear(&scratch, status);
}

static sinter_status update(analysis *self, uint64_t fingerprint, bool keeps_diagonal) {
    self->meter.allowance = 1e4 * (double)self->matrix->entries;
    if (!self->is_loaded || self->fingerprint != fingerprint)
        TRY(load(self, fingerprint));
    if (self->is_ordered && self->keeps_diagonal == keeps_diagonal)
        return SINTER_OK;
    analysis_forget_ordering(self);
    const int32_t *partners = NULL;
    if (!keeps_diagonal)
        TRY(choose_partners(self, &partners));
    TRY(ordering_find(&self->ordered_memory, &self->a, partners, !keeps_diagonal, &self->meter,
                      &self->order));
    self->is_ordered = true;
    self->keeps_diagonal = keeps_diagonal;
    self->ordered_for = fingerprint;
    self->is_ordered_singular = self->match.singular_row >= 0;
    return SINTER_OK;
}

sinter_status analysis_update(analysis *self, uint64_t fingerprint, bool keeps_diagonal) {
    sinter_status status;
    IN_IEEE_MODE(status = update(self, fingerprint, keeps_diagonal));
    return status;
}

/* A row of threshold ILU subtracts about twice as many rows as it keeps entries of L. */
factor_cost analysis_cost(const analysis *self, const drop_rule *rule) {
    const factor_cost complete = {self->order.entries, self->order.work};
    if (!rule)
        return complete;
    const double rows = (double)self->matrix->rows;
    const double entries =
        fmin(complete.entries, rule->fill_ratio * (double)self->matrix->entries + rows);
    return (factor_cost){entries, SPARSE_STEP * fmin(complete.work, entries * entries / rows / 2)};
}
