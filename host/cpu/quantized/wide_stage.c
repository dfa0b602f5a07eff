/* The stage in 64 bits. It follows products so long that its own time counts for little. */
#include "device/quantized/formulas/wide.h"
#include "host/cpu/quantized/quantized.h"

static void wide_share(const void *argument, int64_t share, int64_t shares) {
    const stage_plan *plan = argument;
    const int64_t rows = plan->batches * plan->rows, end = share_start(rows, share + 1, shares);
    for (int64_t row = share_start(rows, share, shares); row < end; ++row) {
        const row_offsets at = row_locate(&plan->layout, row);
        for (int64_t n = 0; n < plan->columns; ++n)
            wide_element(plan, row, &at, n);
    }
}

void cpu_wide_stage(const cpu_team *team, const stage_plan *plan) {
    const int64_t rows = plan->batches * plan->rows;
    team_run(team, rows, 32.0 * (double)(rows * plan->columns), wide_share, plan);
}
