/* The steps of a cycle, with each row summed in a GPU's order. */
#include "device/multigrid/formulas/cycle.h"
#include "host/cpu/multigrid/multigrid.h"

typedef struct step_shape {
    bool is_complex;
    int height, width, lanes;
} step_shape;

SINTER_INLINE narrow sum_line(const cycle_step_plan *plan, step_shape shape, index_range entries,
                              int line) {
    const int32_t *columns = plan->a.pattern.columns;
    narrow sums[CYCLE_MOST_LANES];
    for (int lane = 0; lane < shape.lanes; ++lane)
        sums[lane] = narrow_of(0);
    int64_t first = entries.first;
    for (; first + shape.lanes <= entries.end; first += shape.lanes)
        for (int lane = 0; lane < shape.lanes; ++lane)
            sums[lane] =
                add_line(plan, shape.is_complex, shape.width, (first + lane) * shape.height + line,
                         columns[first + lane], sums[lane]);
    for (int lane = 0; lane < shape.lanes - 1; ++lane) {
        if (first + lane >= entries.end)
            break;
        sums[lane] =
            add_line(plan, shape.is_complex, shape.width, (first + lane) * shape.height + line,
                     columns[first + lane], sums[lane]);
    }
    SINTER_UNROLL
    for (int round = 1; round <= 5; ++round)
        for (int lane = 0, half = shape.lanes >> round; lane < half; ++lane)
            sums[lane] = narrow_add(sums[lane], sums[lane + half]);
    return sums[0];
}

SINTER_INLINE void step_node(const cycle_step_plan *plan, step_shape shape, int64_t node) {
    const index_range entries = pattern_row(&plan->a.pattern, node);
    for (int line = 0; line < shape.height; ++line) {
        const int64_t row = node * shape.height + line;
        const narrow sum = sum_line(plan, shape, entries, line);
        finish_row(plan, plan->step, shape.is_complex, row,
                   load_row_inputs(plan, plan->step, shape.is_complex, row), sum);
    }
}

SINTER_INLINE void step_any_nodes(const cycle_step_plan *plan, int64_t first, int64_t end) {
    for (int64_t node = first; node < end; ++node) {
        const bool is_long =
            range_length(pattern_row(&plan->a.pattern, node)) > CYCLE_LONG_SHARE * plan->lanes;
        step_node(plan,
                  (step_shape){plan->a.is_complex, plan->a.height, plan->a.width,
                               is_long ? CYCLE_MOST_LANES : plan->lanes},
                  node);
    }
}

/* Real matrices without a long row get code of their own: height, width, and lanes. */
// clang-format off
#define USUAL_STEPS(X)                           \
    X(1, 1, 1) X(1, 1, 2) X(1, 1, 4) X(1, 1, 8) X(1, 1, 16) \
    X(3, 3, 4) X(3, 6, 1) X(6, 3, 16) X(6, 3, 32) X(6, 6, 8) X(6, 6, 16)
// clang-format on

SINTER_INLINE void step_share(const void *job, int64_t share, int64_t shares) {
    const cycle_step_plan plan = *(const cycle_step_plan *)job; /* so that no store can change it */
    const bsr_matrix *a = &plan.a;
    const int64_t first = share_start(a->pattern.rows, share, shares);
    const int64_t end = share_start(a->pattern.rows, share + 1, shares);
    const bool is_usual = !a->is_complex && a->pattern.longest <= CYCLE_LONG_SHARE * plan.lanes;
#define TRY_STEP(h, w, l)                                                       \
    if (is_usual && a->height == (h) && a->width == (w) && plan.lanes == (l)) { \
        for (int64_t node = first; node < end; ++node)                          \
            step_node(&plan, (step_shape){false, h, w, l}, node);               \
        return;                                                                 \
    }
    USUAL_STEPS(TRY_STEP)
    step_any_nodes(&plan, first, end);
}
SPARSE_WORK(step_share)

void cpu_cycle_step(const cpu_team *team, const cycle_step_plan *plan) {
    const bsr_matrix *a = &plan->a;
    if (!plan->skip || !*plan->skip)
        team_run(team, a->pattern.rows, bytes_of_walk(&a->pattern, a->height * a->width),
                 step_share_for(team), plan);
}

SINTER_INLINE void peak_share(const void *job, int64_t share, int64_t shares) {
    const cycle_entry_plan plan = *(const cycle_entry_plan *)job;
    const int64_t end = share_start(plan.rows, share + 1, shares);
    uint32_t peak = 0;
    for (int64_t row = share_start(plan.rows, share, shares); row < end; ++row) {
        const uint32_t own = entry_peak(plan.is_complex, entry_value(&plan, plan.is_complex, row));
        peak = own > peak ? own : peak;
    }
    raise_peak(&plan.port.units->peak, peak);
}
SPARSE_WORK(peak_share)

SINTER_INLINE void entry_share(const void *job, int64_t share, int64_t shares) {
    const cycle_entry_plan plan = *(const cycle_entry_plan *)job;
    const int64_t end = share_start(plan.rows, share + 1, shares);
    const uint32_t peak = plan.port.units->peak;
    for (int64_t row = share_start(plan.rows, share, shares); row < end; ++row)
        enter_row(&plan, plan.is_complex, peak, row, entry_value(&plan, plan.is_complex, row),
                  narrow_load(plan.is_complex, plan.weights, row));
}
SPARSE_WORK(entry_share)

void cpu_cycle_entry(const cpu_team *team, const cycle_entry_plan *plan) {
    const double bytes = (double)plan->rows * sizeof(double);
    if (plan->skip && *plan->skip)
        return;
    team_run(team, plan->rows, bytes, peak_share_for(team), plan);
    team_run(team, plan->rows, 2 * bytes, entry_share_for(team), plan);
}
