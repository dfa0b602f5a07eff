/* Sums of rows of bytes. A task is a stretch of neighbouring rows, so that if those are not
   contiguous themselves, the inner loop can run across them. */
#include "device/quantized/formulas/numbers.h"
#include "host/cpu/quantized/quantized.h"
#include "reductions/counts.h"

enum { ACROSS_ROWS = 256, ALONG_ROWS = 8 };

static int64_t task_rows(const sums_job *job) {
    return job->of[SUMS_BYTES].step == 1 ? ALONG_ROWS : ACROSS_ROWS;
}

static int64_t tasks_in_a_run(const sums_job *job) {
    return divide_up(job->layout.axes[0].extent, task_rows(job));
}

/* Of the bytes with `flip` applied, which makes signed ones unsigned. */
static void sum_stretch(const sums_job *job, const uint8_t *restrict from, int64_t rows,
                        uint8_t flip, uint32_t *restrict sums) {
    const int64_t step = job->of[SUMS_BYTES].step, columns = job->columns;
    const int64_t stride = job->layout.axes[0].strides[SUMS_BYTES];
    for (int64_t r = 0; r < rows && step == 1; ++r)
        for (int64_t k = 0; k < columns; ++k)
            sums[r] += (uint8_t)(from[r * stride + k] ^ flip);
    for (int64_t k = 0; k < columns && step != 1; ++k)
        for (int64_t r = 0; r < rows; ++r)
            sums[r] += (uint8_t)(from[r * stride + k * step] ^ flip);
}

static void sums_share(const void *argument, int64_t share, int64_t shares) {
    const sums_job *job = argument;
    const int64_t run = job->layout.axes[0].extent, tasks = job->rows / run * tasks_in_a_run(job);
    const uint8_t flip = job->of[SUMS_BYTES].dtype == SINTER_I8 ? 0x80 : 0;
    for (int64_t task = share_start(tasks, share, shares),
                 end = share_start(tasks, share + 1, shares);
         task < end; ++task) {
        const int64_t first = task % tasks_in_a_run(job) * task_rows(job);
        const int64_t rows = least_of(task_rows(job), run - first);
        const row_offsets at = row_locate(&job->layout, task / tasks_in_a_run(job) * run + first);
        uint32_t sums[ACROSS_ROWS];
        memset(sums, 0, (size_t)rows * sizeof *sums);
        if (job->columns > 0)
            sum_stretch(job, (const uint8_t *)job->of[SUMS_BYTES].data + at.of[SUMS_BYTES], rows,
                        flip, sums);
        char *totals = job->of[SUMS_TOTALS].data + at.of[SUMS_TOTALS];
        for (int64_t r = 0; r < rows; ++r)
            store_bits(4, totals + r * job->layout.axes[0].strides[SUMS_TOTALS],
                       sums[r] - flip * (uint32_t)job->columns);
    }
}

void cpu_sum_rows(const cpu_team *team, const sums_job *job) {
    team_run(team, job->rows / job->layout.axes[0].extent * tasks_in_a_run(job),
             (double)job->rows * (double)(job->columns + 4), sums_share, job);
}
