/* One cycle. Its two halves mirror each other, so it is Hermitian if A is. */
#include "device/multigrid/formulas/cycle.h"
#include "host/multigrid/stages.h"

/* The coarse levels are cheap, and get a second sweep. */
static int sweeps_at(int depth) {
    return depth == 0 ? 1 : 2;
}

static const float *omega_at(const hierarchy *self, int depth, int sweep) {
    return &self->units->omegas[depth == 0 ? 0 : 1 + sweep];
}

/* On a Hermitian matrix, the two sweeps are Chebyshev's polynomial of the fourth kind. On any
 * other, that can diverge. */
cycle_units hierarchy_units(const hierarchy *self) {
    const double gain = self->aim.gain * (self->aim.is_definite ? 1 : self->scaling.sign);
    return self->aim.is_hermitian ? (cycle_units){gain, .omegas = {SWEEP_OMEGA, 2.894F, 1.106F}}
                                  : (cycle_units){gain, .omegas = {1.6F, 1.4F, 1.4F}};
}

/* On a level that is too small to fill a GPU, a lane gets half of its share. */
static int lanes_of(const bsr_matrix *a) {
    enum { FEW_THREADS = 1 << 16 };
    int lanes = 1;
    for (; lanes < CYCLE_MOST_LANES; lanes *= 2) {
        const int share =
            bsr_rows(a) * lanes < FEW_THREADS ? CYCLE_LANE_SHARE / 2 : CYCLE_LANE_SHARE;
        if ((int64_t)a->pattern.rows * lanes * share >= a->pattern.entries)
            break;
    }
    return lanes;
}

/* A level's vectors in one cycle. A sweep writes to the spare one, and then the two change places.
 */
typedef struct visit {
    const hierarchy *whole;
    const int *skip;
    int depth;
    void *x, *spare;
} visit;

static visit visit_at(const hierarchy *whole, const int *skip, int depth) {
    return (visit){whole, skip, depth, whole->levels[depth].x, whole->levels[depth].spare};
}

static sinter_status run(const visit *here, cycle_step_plan plan) {
    plan.skip = here->skip;
    plan.lanes = lanes_of(&plan.a);
    return submit_cycle_step(here->whole->memory.ctx, &plan);
}

static sinter_status sweep(visit *here, int number, cycle_port port) {
    const level *own = &here->whole->levels[here->depth];
    void *before = here->x;
    here->x = here->spare;
    here->spare = before;
    return run(here, (cycle_step_plan){.step = port.units ? STEP_LEAVE : STEP_SMOOTH,
                                       .a = own->a,
                                       .x = before,
                                       .b = own->b,
                                       .weights = own->weights,
                                       .omega = omega_at(here->whole, here->depth, number),
                                       .y = here->x,
                                       .port = port});
}

static sinter_status improve(visit *here, cycle_port port);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the levels
static sinter_status correct(const visit *here) {
    const level *own = &here->whole->levels[here->depth], *coarse = own + 1;
    visit below = visit_at(here->whole, here->skip, here->depth + 1);
    TRY(run(here,
            (cycle_step_plan){
                .step = STEP_RESIDUAL, .a = own->a, .x = here->x, .b = own->b, .y = here->spare}));
    TRY(run(here, (cycle_step_plan){.step = STEP_RESTRICT,
                                    .a = own->down.r,
                                    .x = here->spare,
                                    .weights = coarse->weights,
                                    .omega = omega_at(here->whole, below.depth, 0),
                                    .y = coarse->b,
                                    .guess = coarse->x}));
    TRY(improve(&below, (cycle_port){0}));
    return run(here, (cycle_step_plan){
                         .step = STEP_CORRECT, .a = own->down.p, .x = below.x, .y = here->x});
}

/* Whoever wrote b has also made the first sweep, which starts from 0. */
// NOLINTNEXTLINE(misc-no-recursion)
static sinter_status improve(visit *here, cycle_port port) {
    const hierarchy *whole = here->whole;
    const level *own = &whole->levels[here->depth];
    const bool is_last = here->depth + 1 == whole->count;
    if (is_last && whole->inverse)
        return submit_dense_solve(whole->memory.ctx,
                                  &(dense_solve_plan){here->skip, own->kind.is_complex,
                                                      (int)bsr_rows(&own->a), whole->inverse,
                                                      own->b, here->x, port});
    const int sweeps = sweeps_at(here->depth);
    for (int s = 1; s < sweeps; ++s)
        TRY(sweep(here, s, (cycle_port){0}));
    if (!is_last)
        TRY(correct(here));
    for (int s = sweeps - 1; s >= 0; --s)
        TRY(sweep(here, s, s == 0 ? port : (cycle_port){0}));
    return SINTER_OK;
}

sinter_status hierarchy_cycle(const hierarchy *self, const sinter_tensor *x, const void *divisors,
                              const sinter_tensor *y, const int *skip) {
    if (self->count == 0)
        return SINTER_OK;
    const level *finest = self->levels;
    cycle_port port = {address_of(x), csr_is_single(&self->aim.matrix->arrays),
                       self->scaling.exponents, 2 - self->scaling.column_power, self->units};
    TRY(submit_cycle_entry(self->memory.ctx,
                           &(cycle_entry_plan){skip, finest->kind.is_complex, bsr_rows(&finest->a),
                                               port, divisors, finest->weights,
                                               omega_at(self, 0, 0), finest->b, finest->x}));
    visit here = visit_at(self, skip, 0);
    port.vector = address_of(y);
    port.power = self->scaling.column_power;
    return improve(&here, port);
}
