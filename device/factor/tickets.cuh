// How kernels whose blocks wait for each other stay safe on any card. A block draws its rows with a
// ticket, and those need only rows of earlier tickets. Whoever drew such a ticket is running, so no
// block ever waits for one that has yet to be scheduled, however few the card can hold.
#ifndef SINTER_DEVICE_FACTOR_TICKETS_CUH
#define SINTER_DEVICE_FACTOR_TICKETS_CUH

#include "device/common/launchable.cuh"
#include "device/factor/formulas/numbers.h"
#include "device/factor/launchers.h"
#include "reductions/counts.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {

constexpr int TICKET_THREADS = 256;
static_assert(SLICE_ROWS == WARP);

constexpr int TYPE_BYTES[] = {sizeof(float), sizeof(double), sizeof(narrow), sizeof(wide)};

// Calls visit(first) for each `batch` of the items that this block draws. The whole block calls it.
template <class Visit>
__device__ __forceinline__ void draw_tickets(int32_t *counter, int64_t items, int batch,
                                             Visit visit) {
    __shared__ int32_t drawn[2];
    for (int turn = 0;; turn = !turn) {
        if (threadIdx.x == 0)
            drawn[turn] = atomicAdd(counter, 1);
        __syncthreads();
        const int64_t first = (int64_t)drawn[turn] * batch;
        if (first >= items)
            return;
        visit(first);
    }
}

// No more blocks than could run at once. Where the `threads` form `levels`, a few of those at a
// time hide the latency of memory, and more would only poll.
inline unsigned ticket_blocks(const gpu_queue *queue, int64_t threads, int32_t levels) {
    constexpr int LEVELS_IN_FLIGHT = 16;
    const int64_t busy = levels > LEVELS_IN_FLIGHT ? threads * LEVELS_IN_FLIGHT / levels : threads;
    return (unsigned)least_of(busy / TICKET_THREADS + 1, 8 * queue->processors);
}

// A slice far ahead of the front would flood the memory system by polling all that it needs. So it
// first waits for the row at this one place, or for none if that is negative.
__device__ __forceinline__ int32_t gate_place(const level_schedule &schedule, int64_t place) {
    return schedule.gates[place / SLICE_ROWS] * SLICE_ROWS;
}

// Polls for results[places[k]] at once, for each bit k of `missing`.
template <class T, int COUNT>
__device__ __forceinline__ void await_results(const T *results, const int32_t (&places)[COUNT],
                                              unsigned missing, T (&found)[COUNT]) {
    while (missing) {
#pragma unroll
        for (int k = 0; k < COUNT; ++k)
            if (missing >> k & 1)
                found[k] = peek_result(results + places[k]);
#pragma unroll
        for (int k = 0; k < COUNT; ++k)
            if (missing >> k & 1 && !is_awaited(found[k]))
                missing ^= 1U << k;
    }
}

__device__ __forceinline__ void report_findings(factor_findings *all, const factor_findings &own) {
    if (own.failed_pivots == 0)
        return;
    atomicAdd(&all->failed_pivots, own.failed_pivots);
    atomicMax(&all->first_failed_row, own.first_failed_row);
}

} // namespace sinter

#endif
