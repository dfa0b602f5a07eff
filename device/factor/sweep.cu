// Triangular solves, with a lane for each row. A row polls for the results that it needs.
//
// With a schedule, the rows of a slice do not need each other, and a level costs one trip through
// the L2 cache. Without one the rows may form a chain, for which that would be far too slow.
// Results then pass through shuffles within a slice, and through shared memory to the next.
#include "device/common/warp.cuh"
#include "device/factor/formulas/sweep.h"
#include "device/factor/tickets.cuh"

namespace sinter {
namespace {

constexpr int WARPS = TICKET_THREADS / WARP;

// Tests of the result are made here, and not kept from earlier ones. Dozens of predicates that live
// across a shuffle are more than ptxas can place.
template <class Integer> __device__ __forceinline__ Integer afresh(Integer value) {
    asm volatile("" : "+r"(value));
    return value;
}

template <class T> __device__ __forceinline__ T less_product(T total, T entry, T x) {
    if constexpr (Arithmetic<T>::is_complex)
        return Arithmetic<T>::mad({-entry.re, -entry.im}, x, total);
    else
        return Arithmetic<T>::mad(-entry, x, total);
}

// One warp's work on a slice. BATCH entries of a row are in flight at a time.
template <class T, int BATCH, bool IS_CHAIN> struct Slice {
    const triangle_sweep &sweep;
    const int32_t *const columns;
    const T *const values;
    const int32_t first_turn; // or its first place in the schedule
    T *const shared;          // in a chain, the block's results
    const int step = triangle_step(&sweep.shape), lane = threadIdx.x % WARP,
              warp = threadIdx.x / WARP;
    int32_t gate = -1;
    bool has_met_previous = warp == 0;

    __device__ __forceinline__ T *solution() const {
        return static_cast<T *>(sweep.solution);
    }

    // Which lane of this slice has the row. Those of the slice before are -32 to -1.
    __device__ __forceinline__ int32_t lane_of(int32_t row) const {
        return triangle_turn(&sweep.shape, row) - first_turn;
    }

    // Barrier w joins warp w to the one before it.
    __device__ __forceinline__ static void meet_at(int barrier) {
        asm volatile("barrier.sync %0, 64;" ::"r"(barrier) : "memory");
    }

    __device__ __forceinline__ void meet_previous() {
        if (!has_met_previous)
            meet_at(warp);
        has_met_previous = true;
    }

    // All that follows the barrier lies on the chain, so it is one load, and only the shuffles that
    // some lane wants.
    __device__ __forceinline__ void take_from_previous(const int32_t (&needed)[BATCH],
                                                       unsigned nearby, T (&x)[BATCH]) {
        const unsigned wanted = __reduce_or_sync(WHOLE_WARP, nearby);
        meet_previous();
        const T previous = shared[threadIdx.x - WARP];
#pragma unroll
        for (int k = 0; k < BATCH && wanted >> k; ++k) {
            const bool is_nearby = nearby >> k & 1;
            const T result = from_lane(previous, is_nearby ? lane_of(needed[k]) + WARP : 0);
            x[k] = is_nearby ? result : x[k];
        }
    }

    // The results have been published, so the next warp can get this far.
    __device__ __forceinline__ void hand_to_next(T result) {
        shared[threadIdx.x] = result;
        if (warp + 1 < WARPS)
            meet_at(warp + 1);
        meet_previous();
    }

    // Each lane subtracts its entries, none of which is in this slice, one by one.
    __device__ __forceinline__ T subtract(T total, row_cursor cursor) {
        for (; __any_sync(WHOLE_WARP, cursor.left > 0);
             cursor_advance(&cursor, step, min(cursor.left, BATCH))) {
            int32_t needed[BATCH];
            T entries[BATCH], x[BATCH];
            unsigned missing = 0, nearby = 0;
#pragma unroll
            for (int k = 0; k < BATCH; ++k)
                if (k < cursor.left) {
                    needed[k] = columns[cursor.entry + k * step];
                    entries[k] = values[cursor.entry + k * step];
                }
#pragma unroll
            for (int k = 0; k < BATCH; ++k)
                if (k < cursor.left)
                    (IS_CHAIN && warp > 0 && lane_of(needed[k]) >= -WARP ? nearby : missing) |=
                        1U << k;
            if (gate >= 0)
                await_result(solution() + gate);
            gate = -1;
            await_results(solution(), needed, missing, x);
            if (IS_CHAIN && __any_sync(WHOLE_WARP, nearby))
                take_from_previous(needed, afresh(nearby), x);
            const int32_t count = IS_CHAIN ? afresh(cursor.left) : cursor.left;
#pragma unroll
            for (int k = 0; k < BATCH; ++k)
                if (k < count)
                    total = less_product(total, entries[k], x[k]);
        }
        return total;
    }

    // A round takes a segment of each row, or where that is faster, 32 segments of the longest.
    __device__ __forceinline__ T add_segments(T total, row_cursor &cursor) {
        for (int32_t most; (most = __reduce_max_sync(WHOLE_WARP, cursor_segments(cursor))) > 0;) {
            const int32_t own = cursor_segments(cursor);
            const bool all_help = 2 * __reduce_add_sync(WHOLE_WARP, (own + WARP - 1) / WARP) < most;
            const int longest = __ffs(__ballot_sync(WHOLE_WARP, own == most)) - 1,
                      helpers = min(most, WARP);
            const int32_t first = all_help ? __shfl_sync(WHOLE_WARP, cursor.entry, longest) +
                                                 min(lane, helpers) * step * SWEEP_SEGMENT
                                           : cursor.entry;
            const bool works = all_help ? lane < helpers : own > 0;
            const T sum = subtract(T{}, {first, works ? SWEEP_SEGMENT : 0});
            for (int helper = 0; helper < (all_help ? helpers : 1); ++helper) {
                const T part = from_lane(sum, all_help ? helper : lane);
                if (all_help ? lane == longest : works) {
                    total = Arithmetic<T>::add(total, part);
                    cursor_advance(&cursor, step, SWEEP_SEGMENT);
                }
            }
        }
        return total;
    }

    // A bit for each lane of this slice that the row needs. Those entries are its last.
    __device__ __forceinline__ unsigned find_inner(row_cursor cursor) const {
        unsigned inner = 0;
        for (int back = 0; back < cursor.left && back == __popc(inner); back += 4)
#pragma unroll
            for (int k = back + 1; k <= back + 4; ++k) {
                const int32_t other =
                    k <= cursor.left ? lane_of(columns[cursor.entry + (cursor.left - k) * step])
                                     : -1;
                inner |= other >= 0 ? 1U << other : 0;
            }
        return inner;
    }

    // Each row of the slice needs at most the one before it, by its `entry`. Every lane runs the
    // whole chain, so that no shuffle lies on it.
    __device__ __forceinline__ T finish_bidiagonal(T total, row_cursor outer, T entry,
                                                   unsigned linked) {
        T entries[WARP], results[WARP];
#pragma unroll
        for (int k = 1; k < WARP; ++k)
            entries[k] = from_lane(entry, k);
        total = subtract(total, outer);
        if (!linked)
            return total;
        shared[threadIdx.x] = total;
        __syncwarp();
#pragma unroll
        for (int k = 0; k < WARP; k += Pack<T>::size) {
            const Pack<T> pack = *reinterpret_cast<const Pack<T> *>(shared + warp * WARP + k);
            memcpy(results + k, &pack, sizeof pack);
        }
        __syncwarp();
        const int own = afresh(lane);
#pragma unroll
        for (int k = 1; k < WARP; ++k) {
            if (linked >> k & 1)
                results[k] = less_product(results[k], entries[k], results[k - 1]);
            total = own == k ? results[k] : total;
        }
        return total;
    }

    // A row's entries within the slice are loaded before it waits, as far as the registers allow.
    // With more of the widest type, ptxas fails for Blackwell.
    __device__ __forceinline__ T finish_chain(T total, row_cursor cursor) {
        constexpr int HELD = sizeof(T) <= 8 ? WARP - 1 : WARP / 4;
        const unsigned inner = find_inner(cursor);
        cursor.left -= __popc(inner);
        const T *inner_values = values + cursor.entry + cursor.left * step;
        if constexpr (HELD == WARP - 1)
            if (__all_sync(WHOLE_WARP, !inner || inner << 1 == 1U << lane))
                return finish_bidiagonal(total, cursor, inner ? *inner_values : T{},
                                         __ballot_sync(WHOLE_WARP, inner));
        T entries[HELD];
#pragma unroll 1
        for (int first = 0; first < WARP - 1; first += HELD) {
#pragma unroll
            for (int k = first; k < first + HELD; ++k)
                if (inner >> k & 1)
                    entries[k - first] = inner_values[__popc(inner & ((1U << k) - 1)) * step];
            if (first == 0)
                total = subtract(total, cursor);
            const unsigned bits = afresh(inner);
#pragma unroll
            for (int k = first; k < first + HELD; ++k)
                if (const T x = from_lane(total, k); bits >> k & 1)
                    total = less_product(total, entries[k - first], x);
        }
        return total;
    }

    // `row` is -1 in a lane that has none.
    __device__ __forceinline__ void solve(int32_t row) {
        const sweep_port &input = sweep.input, &output = sweep.output;
        row_cursor cursor = {0, 0};
        T total = {};
        if (row >= 0) {
            const int64_t place = port_place(&input, row);
            cursor = triangle_open_row(&sweep.shape, row);
            total = Arithmetic<T>::mul(
                static_cast<const T *>(input.vector.data)[place * input.vector.stride],
                static_cast<const T *>(input.scales)[place]);
        }
        total = add_segments(total, cursor);
        if constexpr (IS_CHAIN)
            total = finish_chain(total, cursor);
        else
            total = subtract(total, cursor);
        if (row >= 0)
            publish_result(solution() + (IS_CHAIN ? row : first_turn + lane), total);
        if constexpr (IS_CHAIN)
            hand_to_next(total);
        if (row >= 0 && output.vector.data) {
            const int64_t place = port_place(&output, row);
            static_cast<T *>(output.vector.data)[place * output.vector.stride] =
                output.scales
                    ? Arithmetic<T>::mul(total, static_cast<const T *>(output.scales)[place])
                    : total;
        }
    }
};

template <class T, int BATCH, bool IS_CHAIN>
__global__ void __launch_bounds__(TICKET_THREADS)
    sweep_kernel(const __grid_constant__ triangle_sweep sweep, const int *skip, int32_t *ticket) {
    __shared__ alignas(Pack<T>) T shared[IS_CHAIN ? TICKET_THREADS : 1];
    await_previous_kernel();
    if (skip && *skip)
        return;
    const triangle_entries entries = *sweep.entries;
    const level_schedule &schedule = sweep.shape.schedule;
    const int64_t places = IS_CHAIN ? sweep.shape.rows : (int64_t)schedule.slices * WARP;
    draw_tickets(ticket, places, TICKET_THREADS, [&](int64_t first) {
        const int64_t place = first + threadIdx.x;
        Slice<T, BATCH, IS_CHAIN> slice = {sweep, entries.columns,
                                           static_cast<const T *>(entries.values),
                                           (int32_t)(place & -WARP), shared};
        if (!IS_CHAIN && place < places)
            slice.gate = gate_place(schedule, place);
        slice.solve(place >= places ? -1
                    : IS_CHAIN      ? triangle_turn(&sweep.shape, (int32_t)place)
                                    : schedule.rows[place]);
    });
}

enum { SHORT_ROWS, LONG_ROWS, CHAIN, SHAPES };
#define KERNELS(T, unused)                                        \
    {launchable<sweep_kernel<T, 4, false>>,                       \
     launchable<sweep_kernel<T, sizeof(T) <= 8 ? 16 : 8, false>>, \
     launchable<sweep_kernel<T, sizeof(T) <= 8 ? 8 : 4, true>>},
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][SHAPES] = {SINTER_EACH_ELEMENT(KERNELS, ~)};

cudaError_t launch_sweep(const gpu_queue *queue, const factor_solve_plan *plan, int which) {
    const triangle_sweep *sweep = &plan->sweeps[which];
    const level_schedule &schedule = sweep->shape.schedule;
    const int shape = !schedule.rows                                    ? CHAIN
                      : plan->entries <= 9 * (int64_t)sweep->shape.rows ? SHORT_ROWS
                                                                        : LONG_ROWS;
    int32_t *ticket = plan->tickets + which;
    void *arguments[] = {(void *)sweep, (void *)&plan->skip, &ticket};
    return gpu_launch(queue, kernels[plan->type][shape],
                      ticket_blocks(queue, sweep_results(&sweep->shape), schedule.levels),
                      TICKET_THREADS, 0, arguments);
}

} // namespace
} // namespace sinter

cudaError_t gpu_factor_solve(const gpu_queue *queue, const factor_solve_plan *plan) {
    blank_plan blank = {plan->skip, {}, plan->tickets, TRIANGLES};
    for (int which = LOWER; which < TRIANGLES; ++which)
        blank.awaited[which] = {plan->sweeps[which].solution,
                                sweep_results(&plan->sweeps[which].shape) *
                                    sinter::TYPE_BYTES[plan->type]};
    cudaError_t error = gpu_blank(queue, &blank);
    for (int which = LOWER; which < TRIANGLES && !error; ++which)
        error = sinter::launch_sweep(queue, plan, which);
    return error;
}
