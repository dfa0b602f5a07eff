#include "device/reduce/rows.h"

#include "reductions/counts.h"

enum {
    WARP_BITS = 5,
    LEAST_THREADS = 128,  /* in a block, which takes several short rows */
    LEAST_LANE_BITS = 3,  /* so that a row's threads read whole lines together */
    AMPLE_THREADS = 1024, /* on an SM */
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
    const int least = getenv("TUNE_LEAST") ? atoi(getenv("TUNE_LEAST")) : LEAST_LANE_BITS;
    while (bits < most &&
           (bits < least || args->rows < queue->processors * AMPLE_THREADS >> (bits + 1)))
        ++bits;
    return bits;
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
    const int least = getenv("TUNE_THREADS") ? atoi(getenv("TUNE_THREADS")) : LEAST_THREADS;
    const unsigned team = (launch.is_long ? 1 : (unsigned)launch.segments) << launch.lane_bits;
    const unsigned threads = team > (unsigned)least ? team : (unsigned)least;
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
    row_launch launch = {
        .segments = (int)plan->args.segments,
        .last_columns = (int)(plan->args.columns - (plan->args.segments - 1) * ROW_SEGMENT),
        .lane_bits = choose_lane_bits(queue, &plan->args, load),
        .is_long = plan->args.columns >
                   (rows->totals > 0 ? ROW_MAX_THREADS * load.elements : ROW_SEGMENT)};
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
