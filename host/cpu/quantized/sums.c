/* Sums of rows of bytes. A task is a stretch of neighbouring rows, so that if those are not
   contiguous themselves, the inner loop can run across them. */
#include "device/quantized/formulas/numbers.h"
#include "host/cpu/quantized/quantized.h"
#include "reductions/counts.h"

enum { ACROSS_ROWS = 256, ALONG_ROWS = 8 };

static int64_t task_rows(const sums_plan *plan) {
    return plan->of[SUMS_BYTES].step == 1 ? ALONG_ROWS : ACROSS_ROWS;
}

static int64_t tasks_in_a_run(const sums_plan *plan) {
    return divide_up(plan->layout.axes[0].extent, task_rows(plan));
}

/* Of the bytes with `flip` applied, which makes signed ones unsigned. */
static void sum_stretch(const sums_plan *plan, const uint8_t *restrict from, int64_t rows,
                        uint8_t flip, uint32_t *restrict sums) {
    const int64_t step = plan->of[SUMS_BYTES].step, columns = plan->columns;
    const int64_t stride = plan->layout.axes[0].strides[SUMS_BYTES];
    for (int64_t r = 0; r < rows && step == 1; ++r)
        for (int64_t k = 0; k < columns; ++k)
            sums[r] += (uint8_t)(from[r * stride + k] ^ flip);
    for (int64_t k = 0; k < columns && step != 1; ++k)
        for (int64_t r = 0; r < rows; ++r)
            sums[r] += (uint8_t)(from[r * stride + k * step] ^ flip);
}

static void sums_share(const void *argument, int64_t share, int64_t shares) {
    const sums_plan *plan = argument;
    const int64_t run = plan->layout.axes[0].extent,
                  tasks = plan->rows / run * tasks_in_a_run(plan);
    const uint8_t flip = plan->of[SUMS_BYTES].dtype == SINTER_I8 ? 0x80 : 0;
    for (int64_t task = share_start(tasks, share, shares),
                 end = share_start(tasks, share + 1, shares);
         task < end; ++task) {
        const int64_t first = task % tasks_in_a_run(plan) * task_rows(plan);
        const int64_t rows = least_of(task_rows(plan), run - first);
        const row_offsets at = row_locate(&plan->layout, task / tasks_in_a_run(plan) * run + first);
        uint32_t sums[ACROSS_ROWS];
        memset(sums, 0, (size_t)rows * sizeof *sums);
        if (plan->columns > 0)
            sum_stretch(plan, (const uint8_t *)plan->of[SUMS_BYTES].data + at.of[SUMS_BYTES], rows,
                        flip, sums);
        char *totals = plan->of[SUMS_TOTALS].data + at.of[SUMS_TOTALS];
        for (int64_t r = 0; r < rows; ++r)
            store_bits(4, totals + r * plan->layout.axes[0].strides[SUMS_TOTALS],
                       sums[r] - flip * (uint32_t)plan->columns);
    }
}

void cpu_sum_rows(const cpu_team *team, const sums_plan *plan) {
    team_run(team, plan->rows / plan->layout.axes[0].extent * tasks_in_a_run(plan),
             (double)plan->rows * (double)(plan->columns + 4), sums_share, plan);
}
