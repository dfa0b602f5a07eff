/* The start of a cycle. A real vector on a plain port gets loops of its own, which vectorize. */
#include "device/multigrid/formulas/cycle.h"
#include "host/cpu/multigrid/multigrid.h"

SINTER_INLINE uint32_t peak_of_rows(const cycle_entry_plan *plan, bool is_complex, int64_t first,
                                    int64_t end) {
    uint32_t peak = 0;
    for (int64_t row = first; row < end; ++row) {
        const uint32_t own = entry_peak(is_complex, entry_value(plan, is_complex, row));
        peak = own > peak ? own : peak;
    }
    return peak;
}

SINTER_INLINE void peak_share(const void *job, int64_t share, int64_t shares) {
    const cycle_entry_plan plan = *(const cycle_entry_plan *)job;
    const int64_t first = share_start(plan.rows, share, shares),
                  end = share_start(plan.rows, share + 1, shares);
    raise_peak(&plan.port.units->peak,
               !plan.is_complex && port_is_plain(&plan.port) && !plan.divisors
                   ? peak_of_rows(&plan, false, first, end)
                   : peak_of_rows(&plan, plan.is_complex, first, end));
}
SPARSE_WORK(peak_share)

SINTER_INLINE void enter_rows(const cycle_entry_plan *plan, bool is_complex, int64_t first,
                              int64_t end) {
    const double factor = entry_factor(plan->port.units);
    for (int64_t row = first; row < end; ++row)
        enter_row(plan, is_complex, row, wide_times(entry_value(plan, is_complex, row), factor),
                  entry_weight(plan, is_complex, row));
}

SINTER_INLINE void entry_share(const void *job, int64_t share, int64_t shares) {
    cycle_entry_plan plan = *(const cycle_entry_plan *)job;
    const float omega = *plan.omega; /* so that no store can change it */
    plan.omega = &omega;
    const int64_t first = share_start(plan.rows, share, shares),
                  end = share_start(plan.rows, share + 1, shares);
    if (!plan.is_complex && port_is_plain(&plan.port) && !plan.divisors)
        enter_rows(&plan, false, first, end);
    else
        enter_rows(&plan, plan.is_complex, first, end);
}
SPARSE_WORK(entry_share)

void cpu_cycle_entry(const cpu_team *team, const cycle_entry_plan *plan) {
    const double bytes = (double)plan->rows * sizeof(double);
    if (plan->skip && *plan->skip)
        return;
    if (plan->halves & ENTRY_PEAK)
        team_run(team, plan->rows, bytes, peak_share_for(team), plan);
    if (!(plan->halves & ENTRY_ROWS))
        return;
    team_run(team, plan->rows, 2 * bytes, entry_share_for(team), plan);
    open_port(plan->port.units);
}
