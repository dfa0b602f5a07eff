// Finds the levels of a triangle's rows, and sorts the rows by them. The order within a level
// depends on timing, but no result depends on that order.
#include "device/bsr/walk.cuh"
#include "device/common/warp.cuh"
#include "device/factor/formulas/sweep.h"
#include "device/factor/tickets.cuh"

namespace sinter {
namespace {

// One warp's work on a slice of rows in their own order. These may need each other as well as
// earlier ones, so no lane ever blocks: each takes what has arrived, and all go round again.
struct LevelSearch {
    const level_plan &plan;
    const int32_t first_turn;
    row_cursor cursor;
    int32_t level = 0;
    const int step = triangle_step(&plan.shape), lane = threadIdx.x % WARP;

    // Negative for a row of an earlier slice.
    __device__ __forceinline__ int32_t next_lane() const {
        return triangle_turn(&plan.shape, plan.columns[cursor.entry]) - first_turn;
    }

    __device__ __forceinline__ int32_t peek_level(int32_t entry) const {
        return peek_result(plan.label_of + plan.columns[entry]);
    }

    __device__ __forceinline__ void take(int32_t needed_level, int entries) {
        level = max(level, needed_level + 1);
        cursor_advance(&cursor, step, entries);
    }

    // The whole warp takes a segment of each long row.
    __device__ __forceinline__ void take_segments() {
        for (unsigned rest = __ballot_sync(WHOLE_WARP, cursor_segments(cursor) > 0); rest;
             rest &= rest - 1) {
            const int owner = __ffs(rest) - 1;
            const int32_t seen =
                peek_level(__shfl_sync(WHOLE_WARP, cursor.entry, owner) + lane * step);
            const int32_t deepest = __reduce_max_sync(WHOLE_WARP, seen);
            if (__all_sync(WHOLE_WARP, seen >= 0) && lane == owner)
                take(deepest, SWEEP_SEGMENT);
        }
    }

    __device__ __forceinline__ void take_earlier_rows() {
        for (int32_t seen; cursor.left > 0 && cursor_segments(cursor) == 0 && next_lane() < 0 &&
                           (seen = peek_level(cursor.entry)) >= 0;)
            take(seen, 1);
    }

    __device__ __forceinline__ void take_own_rows() {
        int32_t other = cursor.left > 0 ? next_lane() : -1;
        for (bool takes = true; __any_sync(WHOLE_WARP, takes);) {
            const int32_t seen =
                __shfl_sync(WHOLE_WARP, cursor.left > 0 ? -1 : level, max(other, 0));
            takes = other >= 0 && seen >= 0;
            if (takes) {
                take(seen, 1);
                other = cursor.left > 0 ? next_lane() : -1;
            }
        }
    }
};

// Gives up once there are too many levels.
__global__ void __launch_bounds__(TICKET_THREADS)
    find_kernel(const __grid_constant__ level_plan plan) {
    await_previous_kernel();
    const auto is_too_deep = [&] {
        return __any_sync(WHOLE_WARP, peek_result(&plan.progress->deepest) >= plan.most_levels);
    };
    draw_tickets(&plan.progress->ticket, plan.shape.rows, TICKET_THREADS, [&](int64_t first) {
        const int32_t turn = (int32_t)first + threadIdx.x, row = triangle_turn(&plan.shape, turn);
        bool is_open = turn < plan.shape.rows;
        LevelSearch search = {plan, turn & -WARP,
                              is_open ? triangle_open_row(&plan.shape, row) : row_cursor{0, 0}};
        for (int round = 0; __any_sync(WHOLE_WARP, is_open) && (round % 16 != 0 || !is_too_deep());
             ++round) {
            search.take_segments();
            search.take_earlier_rows();
            search.take_own_rows();
            if (is_open && search.cursor.left == 0)
                publish_result(plan.label_of + row, search.level);
            is_open &= search.cursor.left > 0;
        }
        const int32_t deepest = __reduce_max_sync(WHOLE_WARP, search.level);
        if (search.lane == 0)
            atomicMax(&plan.progress->deepest, deepest);
    });
}

// Each row takes a place in its level. Those of a tile take theirs in one piece and nearly in
// order, so that neighbours stay together, unless the tile's levels lie too far apart.
constexpr int TILE_THREADS = 512, TILE_ROUNDS = 32, TILE_LEVELS = 8192;

__global__ void __launch_bounds__(TILE_THREADS)
    place_kernel(const __grid_constant__ level_plan plan) {
    __shared__ int32_t firsts[TILE_LEVELS], parts[TILE_THREADS / WARP];
    await_previous_kernel();
    if (plan.progress->deepest >= plan.most_levels)
        return;
    const int64_t first_row = (int64_t)blockIdx.x * TILE_THREADS * TILE_ROUNDS + threadIdx.x;
    int32_t levels[TILE_ROUNDS], ranks[TILE_ROUNDS], least = INT32_MAX;
#pragma unroll
    for (int r = 0; r < TILE_ROUNDS; ++r) {
        const int64_t row = first_row + r * TILE_THREADS;
        levels[r] = row < plan.shape.rows ? plan.label_of[row] : INT32_MAX;
        least = min(least, levels[r]);
    }
    for (int bin = threadIdx.x; bin < TILE_LEVELS; bin += TILE_THREADS)
        firsts[bin] = 0;
    least =
        across_lanes(least, TILE_THREADS, parts, [](int32_t a, int32_t b) { return min(a, b); });
#pragma unroll
    for (int r = 0; r < TILE_ROUNDS; ++r) {
        if (levels[r] != INT32_MAX)
            ranks[r] = levels[r] - least < TILE_LEVELS ? atomicAdd(firsts + (levels[r] - least), 1)
                                                       : atomicAdd(plan.counts + levels[r], 1);
        __syncthreads();
    }
    for (int bin = threadIdx.x; bin < TILE_LEVELS; bin += TILE_THREADS)
        if (firsts[bin] > 0)
            firsts[bin] = atomicAdd(plan.counts + least + bin, firsts[bin]);
    __syncthreads();
#pragma unroll
    for (int r = 0; r < TILE_ROUNDS; ++r)
        if (plan.pass == PLACE_ROWS && levels[r] != INT32_MAX) {
            const int32_t row = (int32_t)first_row + r * TILE_THREADS;
            const int32_t place =
                ranks[r] + (levels[r] - least < TILE_LEVELS ? firsts[levels[r] - least] : 0);
            plan.shape.schedule.rows[plan.label_of[row] = place] = row;
        }
}

__global__ void translate_kernel(const __grid_constant__ level_plan plan, int lanes) {
    await_previous_kernel();
    const auto entries_of = [&](int32_t row) {
        return index_range{plan.shape.firsts[row], plan.shape.ends[row]};
    };
    walk_rows(
        plan.shape.rows, lanes,
        [&](int32_t row) { return range_length(entries_of(row)) > 16 * lanes; },
        [&](int32_t row, row_share share) {
            const index_range entries = entries_of(row);
            FOR_OWN_ENTRIES (entry, entries, share)
                plan.needed[entry] = plan.label_of[plan.columns[entry]];
        });
}

} // namespace
} // namespace sinter

cudaError_t gpu_level_pass(const gpu_queue *queue, const level_plan *plan) {
    using namespace sinter;
    const triangle &shape = plan->shape;
    const blank_plan blank =
        plan->pass == FIND_LEVELS
            ? blank_plan{nullptr,
                         {{plan->label_of, 4 * (int64_t)shape.rows}},
                         plan->counts,
                         plan->most_levels}
            : blank_plan{nullptr, {{shape.schedule.rows, 4 * sweep_results(&shape)}}, nullptr, 0};
    int lanes = 4;
    void *arguments[] = {(void *)plan, &lanes}; // only the last kernel takes both
    cudaError_t error = gpu_blank(queue, &blank);
    if (!error && plan->pass == FIND_LEVELS)
        error = gpu_launch(queue, launchable<find_kernel>, ticket_blocks(queue, shape.rows, 0),
                           TICKET_THREADS, 0, arguments);
    if (!error)
        error = gpu_launch(queue, launchable<place_kernel>,
                           (unsigned)divide_up(shape.rows, TILE_THREADS * TILE_ROUNDS),
                           TILE_THREADS, 0, arguments);
    if (!error && plan->pass == PLACE_ROWS)
        error = gpu_launch_over(queue, launchable<translate_kernel>, (int64_t)shape.rows * lanes,
                                arguments);
    return error;
}
