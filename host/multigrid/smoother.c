/* Runs the passes of device/multigrid/formulas/smoother.h. */
#include "host/multigrid/stages.h"
#include "host/transfer/transfer.h"

/* P is rounded to single precision, and an error of 1e-7 in a mode has an energy of 1e-14. */
double negligible_entry(const hierarchy *self) {
    return csr_is_single(&self->aim.matrix->arrays) ? 1e-7 : 1e-13;
}

static sinter_status take_facts(level_work *work) {
    const level_kind kind = work->own->kind;
    const int64_t rows = bsr_rows(&work->exact);
    shelf *memory = &work->rows_memory;
    if (work->depth == 0)
        TRY(shelf_take(memory, rows * kind.modes, number_bytes(kind.is_complex, false),
                       &work->rows.modes));
    TRY(shelf_take(memory, rows, number_bytes(kind.is_complex, true), &work->rows.diagonal));
    return SHELF_TAKE(memory, rows, work->rows.gauges);
}

/* The finest rows keep their aggregates almost always, since a longer time step will need them. */
static double ruled_share(const level_work *work) {
    return work->depth == 0 ? 0.001 : 0.1;
}

/* What the next passes read of other ranks' rows. */
static sinter_status share_after(int pass, const level_work *work, const smoother_plan *plan) {
    level *own = work->own;
    const bool is_complex = own->kind.is_complex;
    if (pass == BOUND_ROWS)
        return raise_peaks(own->memory.ctx, work->whole->ranks, 2, plan->peaks);
    if (pass == ROUND_ROWS)
        return SINTER_OK;
    TRY(share_rows(own, plan->rows.gauges, sizeof *plan->rows.gauges));
    if (pass == WEIGH_ROWS) {
        TRY(share_rows(own, plan->rows.diagonal, number_bytes(is_complex, true)));
        return share_rows(own, plan->rows.modes,
                          (size_t)own->kind.modes * number_bytes(is_complex, false));
    }
    if (plan->scaling.exponents)
        TRY(share_rows(own, plan->scaling.exponents, sizeof *plan->scaling.exponents));
    return share_rows(own, plan->mode_sizes, sizeof *plan->mode_sizes);
}

static sinter_status weigh(shelf *scratch, const level_work *work) {
    const hierarchy *whole = work->whole;
    const level *own = work->own;
    const int64_t rows = bsr_rows(&own->a);
    smoother_plan plan = {.exact = work->exact,
                          .a = own->a,
                          .scaling = work->scaling,
                          .given = whole->given,
                          .rows = work->rows,
                          .weights = own->weights,
                          .negligible = negligible_entry(whole),
                          .ruled_share = ruled_share(work),
                          .has_flow =
                              !whole->aim.is_hermitian && work->depth > 0 && own->kind.block == 1,
                          .is_definite = whole->aim.is_definite};
    TRY(SHELF_TAKE(scratch, rows, plan.mode_sizes));
    TRY(SHELF_TAKE(scratch, ROW_BOUNDS * rows, plan.bounds));
    TRY(SHELF_TAKE(scratch, 2, plan.peaks));
    TRY(store_words(scratch->ctx, (uint32_t[2]){0}, plan.peaks, sizeof(uint32_t[2])));
    for (int pass = MEASURE_ROWS; pass <= WEIGH_ROWS; ++pass) {
        plan.frame = pass == WEIGH_ROWS
                         ? pass_over(pass, own->kind, rows)
                         : pass_along(pass, own->kind, &own->a.pattern, own->kind.block);
        plan.frame.peaks = pass == BOUND_ROWS ? plan.peaks : NULL;
        TRY(submit_smoother_pass(scratch->ctx, &plan));
        TRY(share_after(pass, work, &plan));
    }
    return SINTER_OK;
}

sinter_status smoother_make(level_work *work) {
    shelf scratch = {.ctx = work->rows_memory.ctx};
    TRY(take_facts(work));
    return shelf_clear(&scratch, weigh(&scratch, work));
}
