#include "device/reduce/rows.h"

#include "reductions/counts.h"

enum {
    WARP_BITS = 5,
    LEAST_THREADS = 128, /* in a block, which takes several short rows */
    LEAST_LANE_BITS = 3, /* so that a row's threads read whole lines together */
    LARGE_BLOCK = 256,
    MOST_BYTES_AHEAD = 64, /* for a thread */
    AMPLE_THREADS = 1024,  /* on an SM */
};

static int bits_to_hold(int64_t count) {
    return count > 1 ? 64 - __builtin_clzll((uint64_t)count - 1) : 0;
}

/* As few lanes as can hold a segment, because each spends time on the totals. Where that leaves
   the GPU idle, more lanes end sooner. The bits do not depend on it. */
static int choose_lane_bits(const gpu_queue *queue, const row_args *args, row_thread_load load) {
    const int64_t columns = least_of(args->columns, ROW_SEGMENT);
    const int most =
        bits_to_hold(least_of(divide_up(columns, load.run), ROW_SEGMENT / load.elements));
    int bits = bits_to_hold(divide_up(columns, load.elements));
    while (bits < most &&
           (bits < LEAST_LANE_BITS || args->rows < queue->processors * AMPLE_THREADS >> (bits + 1)))
        ++bits;
    return bits;
}

/* An SM holds so few large blocks that memory would idle while they compute. So each fetches the
   row of the block that will take its place, unless L2 would lose those rows before their turn. */
static int choose_rows_ahead(const gpu_queue *queue, const row_plan *plan, row_thread_load load,
                             row_launch launch) {
    if (launch.is_long || plan->layout.shape.rank > 1 || load.bytes > MOST_BYTES_AHEAD)
        return 0;
    const int threads = launch.segments << launch.lane_bits;
    return threads >= LARGE_BLOCK ? queue->processors * (AMPLE_THREADS / threads) : 0;
}

static size_t shared_bytes_for(const row_plan *plan, row_thread_load load, unsigned threads) {
    const sinter_row_signature *rows = &plan->functor->rows;
    int most = 0;
    for (int s = 0; s < rows->step_count; ++s)
        most = rows->steps[s].totals > most ? rows->steps[s].totals : most;
    return threads * (size_t)(most * load.run / ROW_QUAD * real_bytes_for(plan->type));
}

static cudaError_t sweep(const gpu_queue *queue, const row_plan *plan, CUfunction function,
                         row_thread_load load, row_launch launch) {
    const unsigned team = (launch.is_long ? 1 : (unsigned)launch.segments) << launch.lane_bits;
    const unsigned threads = team > LEAST_THREADS ? team : LEAST_THREADS;
    const size_t shared = launch.lane_bits > WARP_BITS ? shared_bytes_for(plan, load, threads) : 0;
    const int64_t most_rows = INT32_MAX / launch.segments;
    void *arguments[] = {(void *)&plan->args, &launch, (void *)plan->scalars,
                         (void *)&plan->layout};
    cudaError_t error = cudaSuccess;
    for (; launch.first_row < plan->args.rows && !error; launch.first_row += most_rows) {
        const int64_t rows = least_of(plan->args.rows - launch.first_row, most_rows);
        launch.pieces = (unsigned)(rows * launch.segments);
        const int64_t blocks = divide_up(launch.pieces, threads >> launch.lane_bits);
        error = gpu_launch_function(queue, function, (unsigned)blocks, threads, shared, arguments);
    }
    return error;
}

cudaError_t gpu_rows(const gpu_queue *queue, const row_plan *plan, CUfunction function) {
    const sinter_signature *signature = &plan->functor->signature;
    const sinter_row_signature *rows = &plan->functor->rows;
    const row_thread_load load = row_thread_load_for(signature, rows, plan->type, plan->aligned);
    row_launch launch = {.segments = (int)plan->args.segments,
                         .last_columns =
                             (int)(plan->args.columns - (plan->args.segments - 1) * ROW_SEGMENT),
                         .lane_bits = choose_lane_bits(queue, &plan->args, load),
                         .is_long = row_is_long_on_gpu(plan)};
    launch.rows_ahead = choose_rows_ahead(queue, plan, load, launch);
    while (launch.is_long && launch.known_totals < rows->totals) {
        cudaError_t error = sweep(queue, plan, function, load, launch);
        if (error || (error = gpu_merge_segments(queue, plan, launch.known_totals)))
            return error;
        launch.known_totals += step_that_finds(rows, launch.known_totals).totals;
        launch.is_backward = !launch.is_backward;
    }
    if (launch.is_long && !(signature->write_mask & ~rows->row_mask)) { /* only rows have outputs */
        launch.segments = 1;
        launch.last_columns = 0;
    }
    return sweep(queue, plan, function, load, launch);
}
