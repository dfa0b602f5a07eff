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
static int lanes_of(pattern_size size, int height) {
    enum { FEW_THREADS = 1 << 16 };
    int lanes = 1;
    for (; lanes < CYCLE_MOST_LANES; lanes *= 2) {
        const int share =
            size.rows * height * lanes < FEW_THREADS ? CYCLE_LANE_SHARE / 2 : CYCLE_LANE_SHARE;
        if (size.rows * lanes * share >= size.entries)
            break;
    }
    return lanes;
}

/* A level's vectors in one cycle. A sweep writes to the spare one, and then the two change places.
 */
typedef struct visit {
    const hierarchy *whole;
    const int *skip;
    sinter_status *status; /* of the cycle so far; after a failure, only its messages go on */
    int depth;
    const level *own;
    void *x, *spare;
} visit;

static visit visit_below(const visit *here) {
    const level *next = here->own + 1;
    return (visit){here->whole, here->skip, here->status, here->depth + 1,
                   next,        next->x,    next->spare};
}

static size_t node_bytes(const level *own) {
    return (size_t)own->kind.block * number_bytes(own->kind.is_complex, true);
}

/* Of one of the level's vectors. */
static void *own_part(const level *own, const void *vector) {
    return halo_own(&own->nodes, vector, node_bytes(own));
}

static bsr_matrix own_rows(const level *own, bsr_matrix a) {
    a.pattern = pattern_own_rows(a.pattern, &own->nodes.items);
    return a;
}

/* The plan's x has a place for each of the `columns`. */
static void run(const visit *here, pattern_size size, const halo *columns, cycle_step_plan plan) {
    GO_ON(*here->status, halo_fill(columns, (void *)plan.x,
                                   (size_t)plan.a.width * number_bytes(plan.a.is_complex, true)));
    plan.skip = here->skip;
    plan.lanes = lanes_of(size, plan.a.height);
    if (*here->status == SINTER_OK && plan.a.pattern.rows > 0)
        *here->status = submit_cycle_step(here->whole->memory.ctx, &plan);
}

static void sweep(visit *here, int number, cycle_port port) {
    const level *own = here->own;
    void *before = here->x;
    here->x = here->spare;
    here->spare = before;
    run(here, own->size, &own->nodes,
        (cycle_step_plan){.step = port.units ? STEP_LEAVE : STEP_SMOOTH,
                          .a = own_rows(own, own->a),
                          .x = before,
                          .own_x = own_part(own, before),
                          .b = own_part(own, own->b),
                          .weights = own_part(own, own->weights),
                          .omega = omega_at(here->whole, here->depth, number),
                          .y = own_part(own, here->x),
                          .port = port});
}

static void descend(const visit *here) {
    const level *own = here->own, *coarse = own + 1;
    const level_transfer *down = &own->down;
    void *residual = down->residual ? down->residual : here->spare;
    run(here, own->size, &own->nodes,
        (cycle_step_plan){.step = STEP_RESIDUAL,
                          .a = own_rows(own, own->a),
                          .x = here->x,
                          .b = own_part(own, own->b),
                          .y = halo_own(&down->sources, residual, node_bytes(own))});
    run(here, (pattern_size){down->aggregates, down->p_entries}, &down->sources,
        (cycle_step_plan){.step = STEP_RESTRICT,
                          .a = own_rows_of_r(down),
                          .x = residual,
                          .weights = own_part(coarse, coarse->weights),
                          .omega = omega_at(here->whole, here->depth + 1, 0),
                          .y = own_part(coarse, coarse->b),
                          .guess = own_part(coarse, coarse->x)});
}

static void ascend(const visit *here, const visit *below) {
    const level *own = here->own;
    const level_transfer *down = &own->down;
    if (down->correction)
        GO_ON(*here->status, halo_place(own->memory.ctx, &down->targets,
                                        (vector_address){own_part(below->own, below->x), 1},
                                        down->correction, node_bytes(below->own)));
    run(here, (pattern_size){own->size.rows, down->p_entries}, &down->targets,
        (cycle_step_plan){.step = STEP_CORRECT,
                          .a = own_rows(own, down->p),
                          .x = down->correction ? down->correction : below->x,
                          .y = own_part(own, here->x)});
}

static void solve_exactly(const visit *here, cycle_port port) {
    const level *own = here->own;
    const dense_solve_plan plan = {here->skip,
                                   own->kind.is_complex,
                                   (int)bsr_rows(&own->a),
                                   here->whole->inverse,
                                   own->b,
                                   here->x,
                                   port};
    if (*here->status == SINTER_OK && plan.rows > 0)
        *here->status = submit_dense_solve(own->memory.ctx, &plan);
}

/* Whoever wrote b has also made the first sweep, which starts from 0. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the levels
static void improve(visit *here, cycle_port port) {
    const bool is_last = here->depth + 1 == here->whole->count;
    const int sweeps = sweeps_at(here->depth);
    if (is_last && here->whole->inverse) {
        solve_exactly(here, port);
        return;
    }
    for (int s = 1; s < sweeps; ++s)
        sweep(here, s, (cycle_port){0});
    if (!is_last) {
        visit below = visit_below(here);
        descend(here);
        improve(&below, (cycle_port){0});
        ascend(here, &below);
    }
    for (int s = sweeps - 1; s >= 0; --s)
        sweep(here, s, s == 0 ? port : (cycle_port){0});
}

static void enter_halves(const visit *finest, cycle_entry_plan *plan, entry_halves halves) {
    plan->halves = halves;
    if (*finest->status == SINTER_OK && plan->rows > 0)
        *finest->status = submit_cycle_entry(finest->own->memory.ctx, plan);
}

static void enter(const visit *finest, cycle_port port, const void *divisors) {
    const hierarchy *whole = finest->whole;
    const level *own = finest->own;
    cycle_entry_plan plan = {finest->skip,
                             .is_complex = own->kind.is_complex,
                             own->nodes.items.own * own->kind.block,
                             port,
                             divisors,
                             own_part(own, own->weights),
                             omega_at(whole, 0, 0),
                             own_part(own, own->b),
                             own_part(own, own->x)};
    enter_halves(finest, &plan, whole->ranks ? ENTRY_PEAK : ENTRY_WHOLE);
    if (!whole->ranks)
        return;
    uint32_t *peak = &whole->units->peak;
    GO_ON(*finest->status,
          raise_peaks(own->memory.ctx, whole->ranks, 1, plan.rows > 0 ? peak : NULL));
    enter_halves(finest, &plan, ENTRY_ROWS);
}

sinter_status hierarchy_cycle(const hierarchy *self, const sinter_tensor *x, const void *divisors,
                              const sinter_tensor *y, const int *skip) {
    if (self->count == 0)
        return SINTER_OK;
    const level *finest = self->levels;
    const moved_matrix *moved = &self->moved;
    vector_address weights = {(void *)divisors, 1};
    cycle_port port = {address_of(x), csr_is_single(&self->source),
                       self->scaling.exponents + finest->nodes.items.below * finest->kind.block,
                       2 - self->scaling.column_power, self->units};
    sinter_status status = moved_vector(moved, moved->input, &port.vector);
    if (divisors)
        GO_ON(status, moved_vector(moved, moved->weights, &weights));
    visit here = {self, skip, &status, 0, finest, finest->x, finest->spare};
    enter(&here, port, weights.data);
    port.vector = moved_result(moved, address_of(y));
    port.power = self->scaling.column_power;
    improve(&here, port);
    GO_ON(status, moved_deliver(moved, address_of(y)));
    return status;
}
