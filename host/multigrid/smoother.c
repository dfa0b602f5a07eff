/* Runs the passes of device/multigrid/formulas/smoother.h. */
#include "host/multigrid/stages.h"
#include "host/transfer/transfer.h"

/* P is rounded to single precision, and an error of 1e-7 in a mode has an energy of 1e-14. */
double negligible_entry(const hierarchy *self) {
    return csr_is_single(&self->aim.matrix->arrays) ? 1e-7 : 1e-13;
}

static sinter_status run(const level_work *work, smoother_plan *plan, smoother_pass pass,
                         uint32_t *peaks) {
    const level *own = work->own;
    plan->frame = pass <= BOUND_ROWS ? pass_along(pass, own->kind, &own->a.pattern, own->kind.block)
                                     : pass_over(pass, own->kind, bsr_rows(&own->a));
    plan->frame.peaks = peaks;
    return submit_smoother_pass(own->memory.ctx, plan);
}

static sinter_status take_facts(level_work *work) {
    const level_kind kind = work->own->kind;
    const int64_t rows = bsr_rows(&work->exact);
    shelf *memory = &work->rows_memory;
    if (work->depth == 0)
        TRY(shelf_take(memory, rows * kind.modes, number_bytes(kind.is_complex, false),
                       &work->rows.modes));
    TRY(shelf_take(memory, rows, number_bytes(kind.is_complex, true), &work->rows.diagonal));
    TRY(SHELF_TAKE(memory, rows, work->rows.gauges));
    TRY(SHELF_TAKE(memory, 1, work->rows.peaks));
    return store_words(memory->ctx, &(level_peaks){{0}, {0}}, work->rows.peaks,
                       sizeof(level_peaks));
}

/* Most finest levels of one unknown are near their bound, and there the powers would cost most. */
static sinter_status estimate_radius(const level_work *work, smoother_plan *plan) {
    const int POWERS = (int)tune("POW", 9); /* odd, so that the last lands in powers[1] */ //;
    const level *own = work->own;
    if (own->kind.block == 1 && ((work->depth == 0 && !tune("POW0", 0)) ||
                                 !work->whole->aim.is_hermitian || tune("NOPOW", 0)))
        return SINTER_OK;
    for (int power = 0; power < POWERS; ++power)
        TRY(submit_step(own->memory.ctx, (cycle_step_plan){.step = STEP_POWER,
                                                           .a = own->a,
                                                           .x = plan->powers[power % 2],
                                                           .weights = own->weights,
                                                           .omega = 1,
                                                           .y = plan->powers[1 - power % 2]}));
    return run(work, plan, MEASURE_POWERS, work->rows.peaks->powers);
}

static sinter_status weigh(shelf *scratch, const level_work *work) {
    const hierarchy *whole = work->whole;
    const level *own = work->own;
    const int64_t rows = bsr_rows(&own->a);
    const sweep_schedule sweeps = sweeps_at(whole, work->depth);
    smoother_plan plan = {.exact = work->exact,
                          .a = own->a,
                          .scaling = work->scaling,
                          .given = whole->aim.modes->given,
                          .rows = work->rows,
                          .weights = own->weights,
                          .powers = {own->x, own->spare},
                          .negligible = negligible_entry(whole),
                          .largest_gain = tune("GAIN", 1) / sweeps.omegas[sweeps.count - 1],
                          .is_definite = whole->aim.is_definite};
    TRY(SHELF_TAKE(scratch, rows, plan.mode_sizes));
    TRY(SHELF_TAKE(scratch, 2 * rows, plan.bounds));
    TRY(run(work, &plan, MEASURE_ROWS, NULL));
    TRY(run(work, &plan, ROUND_ROWS, NULL));
    TRY(run(work, &plan, BOUND_ROWS, work->rows.peaks->bounds));
    TRY(run(work, &plan, WEIGH_ROWS, NULL));
    TRY(estimate_radius(work, &plan));
    return run(work, &plan, DAMP_ROWS, NULL);
}

sinter_status smoother_make(level_work *work) {
    shelf scratch = {.ctx = work->rows_memory.ctx};
    TRY(take_facts(work));
    return shelf_clear(&scratch, weigh(&scratch, work));
}
