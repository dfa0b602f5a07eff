#include "host/factor/factors.h"

#include "device/factor/formulas/numbers.h"
#include "device/factor/formulas/sweep.h"
#include "host/core/view.h"
#include "host/graph/submit.h"
#include "host/transfer/transfer.h"

sinter_status factors_take_vector(factors *self, void **vector) {
    return shelf_take(&self->memory, self->rows, (size_t)type_bytes(self->type), vector);
}

sinter_status factors_open(sinter_context *ctx, int type, int32_t rows, factors *self) {
    *self = (factors){type,
                      rows,
                      {{.rows = rows}, {.rows = rows, .is_upper = true}},
                      .summary = SINTER_FACTORS_INIT,
                      .memory.ctx = ctx};
    TRY(factors_take_vector(self, &self->inverse_pivots));
    TRY(factors_take_vector(self, &self->row_scales));
    return SHELF_TAKE(&self->memory, TRIANGLES, self->entries);
}

sinter_status factors_take_solutions(factors *self) {
    const bool is_gpu = context_is_gpu(self->memory.ctx);
    TRY(factors_take_vector(self, &self->halfway));
    for (int which = LOWER; which < TRIANGLES; ++which) {
        const triangle *shape = &self->shapes[which];
        self->solutions[which] = self->halfway;
        if (shape->schedule.rows || (is_gpu && which == UPPER))
            TRY(shelf_take(&self->memory, sweep_results(shape), (size_t)type_bytes(self->type),
                           &self->solutions[which]));
    }
    return is_gpu ? SHELF_TAKE(&self->memory, TRIANGLES, self->tickets) : SINTER_OK;
}

sinter_status factors_set_entries(factors *self, const triangle_entries entries[TRIANGLES]) {
    return store_words(self->memory.ctx, entries, self->entries, TRIANGLES * sizeof *entries);
}

sinter_status factors_solve(const factors *self, const sinter_tensor *x, const sinter_tensor *y,
                            const int *skip) {
    if (self->rows == 0)
        return SINTER_OK;
    const triangle_sweep lower = {
        self->shapes[LOWER],
        self->entries + LOWER,
        {address_of(x), self->row_of, self->row_scales},
        {{self->shapes[LOWER].schedule.rows ? self->halfway : NULL, 1}, NULL, NULL},
        self->solutions[LOWER]};
    const triangle_sweep upper = {self->shapes[UPPER],
                                  self->entries + UPPER,
                                  {{self->halfway, 1}, NULL, self->inverse_pivots},
                                  {address_of(y), self->column_of, self->column_scales},
                                  self->solutions[UPPER]};
    return submit_factor_solve(
        self->memory.ctx,
        &(factor_solve_plan){
            skip, self->type, {lower, upper}, self->summary.entries, self->tickets});
}

sinter_status findings_clear(sinter_context *ctx, factor_findings *findings) {
    return store_words(ctx, &(factor_findings){0}, findings, sizeof *findings);
}

sinter_status findings_read(sinter_context *ctx, const factor_findings *findings,
                            sinter_factors *summary) {
    factor_findings found;
    TRY(download_bytes(ctx, findings, &found, sizeof found));
    summary->failed_pivots = found.failed_pivots;
    summary->failed_row = found.failed_pivots > 0 ? (int64_t)~found.first_failed_row : -1;
    return SINTER_OK;
}
