/* Measures a matrix's rows, and cuts it into tasks for a GPU. */
#include "host/core/buffers.h"
#include "host/sparse/csr.h"
#include "host/transfer/transfer.h"

#include <stdlib.h>

/* With more entries than this in a warp's rows, the tasks and a separate dot are faster. */
enum { HEAVIEST_EVEN_WARP = 1024 };

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* The most entries in any aligned run of `rows` rows. */
static int64_t heaviest_run(const csr_view *a, const void *offsets, int64_t rows) {
    int64_t most = 0;
    for (int64_t first = 0; first < a->rows; first += rows) {
        const int64_t end = a->rows - first < rows ? a->rows : first + rows;
        most = larger(most, csr_index(a, offsets, end) - csr_index(a, offsets, first));
    }
    return most;
}

/* Counts them, and writes them too if it is given the arrays. */
static void cut_tasks(const csr_view *a, const void *offsets, csr_schedule *counts, csr_task *tasks,
                      csr_split_row *splits) {
    counts->task_count = counts->split_count = 0;
    for (int64_t row = 0, end; row < a->rows; row = end) {
        const int64_t begin = csr_index(a, offsets, row);
        for (end = row; end < a->rows && end - row < CSR_TASK_ROWS &&
                        csr_index(a, offsets, end + 1) - begin <= CSR_SEGMENT;)
            ++end;
        const int rows = (int)(end - row); /* 0 if the first is too long alone */
        end += rows == 0;
        const int64_t entries = csr_index(a, offsets, end) - begin;
        const int64_t pieces = rows > 0 ? 1 : (entries + CSR_SEGMENT - 1) / CSR_SEGMENT;
        if (rows == 0 && splits)
            splits[counts->split_count] = (csr_split_row){row, counts->task_count, pieces};
        for (int64_t s = 0, done = 0; s < pieces && tasks; ++s, done += CSR_SEGMENT)
            tasks[counts->task_count + s] = (csr_task){
                begin + done, row,
                (int)(entries - done < CSR_SEGMENT ? entries - done : CSR_SEGMENT), rows};
        counts->split_count += rows == 0;
        counts->task_count += pieces;
    }
}

/* One buffer holds the tasks, the split rows, and room for the segments' sums. */
static sinter_status upload_tasks(sinter_context *ctx, csr_view *a, const void *offsets) {
    csr_schedule *schedule = &a->schedule;
    cut_tasks(a, offsets, schedule, NULL, NULL);
    const size_t task_bytes = (size_t)schedule->task_count * sizeof(csr_task);
    const size_t bytes = task_bytes + (size_t)schedule->split_count * sizeof(csr_split_row);
    const size_t sum_bytes =
        schedule->split_count > 0 ? (size_t)schedule->task_count * csr_element_bytes(a) : 0;
    void *memory;
    TRY(buffer_allocate(ctx, 1, bytes + sum_bytes, &memory));
    schedule->tasks = memory;
    schedule->splits = (void *)((char *)memory + task_bytes);
    schedule->segment_sums = (char *)memory + bytes;
    char *host = malloc(bytes + 1);
    if (!host)
        return OUT_OF_HOST_MEMORY();
    cut_tasks(a, offsets, schedule, (void *)host, (void *)(host + task_bytes));
    const sinter_status status = upload_bytes(ctx, host, memory, bytes);
    free(host);
    return status;
}

sinter_status csr_make_schedule(sinter_context *ctx, csr_view *a, const void *offsets) {
    const int64_t lane_rows = ORDER_PACK_BYTES / (int64_t)csr_element_bytes(a);
    a->schedule.longest_row = heaviest_run(a, offsets, 1);
    a->schedule.heaviest_tile = heaviest_run(a, offsets, ORDER_LANES * lane_rows);
    a->schedule.is_even = a->schedule.longest_row <= CSR_SHORT_ROW &&
                          heaviest_run(a, offsets, CSR_ROW_LANES * lane_rows) <= HEAVIEST_EVEN_WARP;
    return upload_tasks(ctx, a, offsets);
}
