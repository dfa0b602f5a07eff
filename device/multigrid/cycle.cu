// The steps of a cycle. Each is a product with a block matrix, and what follows it in the same row.
#include "device/bsr/walk.cuh"
#include "device/multigrid/formulas/cycle.h"
#include "device/multigrid/launchers.h"
#include "device/multigrid/peak.cuh"

namespace sinter {
namespace {

constexpr int THREADS = 256, DEPTH = CYCLE_LANE_SHARE;
constexpr int STREAMED_ENTRIES = 1 << 22; // 32 MiB, which an L2 cache cannot keep beside the rest

template <bool COMPLEX>
__device__ __forceinline__ narrow merge_lanes(narrow sum, int lanes, unsigned mask) {
#pragma unroll
    for (int half = lanes / 2; half > 0; half /= 2) {
        sum.re += __shfl_xor_sync(mask, sum.re, half);
        if (COMPLEX)
            sum.im += __shfl_xor_sync(mask, sum.im, half);
    }
    return sum;
}

template <bool COMPLEX>
__device__ __forceinline__ void finish(const cycle_step_plan &plan, int32_t row, row_inputs inputs,
                                       narrow sum) {
    finish_row(&plan, plan.step, COMPLEX, row, inputs, sum);
    if (row == 0 && plan.step == STEP_LEAVE)
        close_port(plan.port.units);
}

// A matrix that `streams` leaves the L2 cache first, so that the vectors stay there. The L1 cache
// must keep it, since a lane comes back for the rest of each line.
__device__ __forceinline__ uint64_t cache_policy(bool streams) {
    uint64_t policy;
    if (streams)
        asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    else
        asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(policy));
    return policy;
}

__device__ __forceinline__ uint32_t load_word(const void *address, uint64_t policy) {
    uint32_t word;
    asm("ld.global.nc.L2::cache_hint.b32 %0, [%1], %2;" : "=r"(word) : "l"(address), "l"(policy));
    return word;
}

// Some of a lane's entries. It asks for all before it uses the first, to cover the memory's
// latency.
template <bool COMPLEX, int LANES> struct Batch {
    int32_t columns[DEPTH];
    narrow values[DEPTH];

    __device__ __forceinline__ void load(const bsr_matrix &a, index_range own, uint64_t policy) {
        const int32_t *column = a.pattern.columns + own.first;
        const float *value = (const float *)a.values + ((int64_t)own.first << COMPLEX);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            const bool exists = d * LANES < range_length(own);
            columns[d] = exists ? (int32_t)load_word(column + d * LANES, policy) : -1;
            values[d].re =
                exists ? __uint_as_float(load_word(value + (d * LANES << COMPLEX), policy)) : 0;
            values[d].im = exists && COMPLEX
                               ? __uint_as_float(load_word(value + 2 * d * LANES + 1, policy))
                               : 0;
        }
    }

    __device__ __forceinline__ narrow add(const void *x, narrow sum) const {
        narrow xs[DEPTH];
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            xs[d] = columns[d] >= 0 ? narrow_load(COMPLEX, x, columns[d]) : narrow_of(0);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            sum = columns[d] >= 0 ? narrow_mad(COMPLEX, values[d], xs[d], sum) : sum;
        return sum;
    }
};

// For blocks of one number, and no long row. Set-up ends with a wait, so no kernel that is still
// running writes the matrix, and its loads may start early. A small level is all latency.
template <bool COMPLEX, int LANES>
__global__ void __launch_bounds__(THREADS, COMPLEX ? 4 : 8)
    scalar_step(const __grid_constant__ cycle_step_plan plan, bool streams) {
    const int32_t row = blockIdx.x * (THREADS / LANES) + threadIdx.x / LANES,
                  lane = threadIdx.x % LANES;
    const bool exists = row < plan.a.pattern.rows;
    index_range own = exists ? pattern_row(&plan.a.pattern, row) : index_range{0, 0};
    const uint64_t policy = cache_policy(streams);
    Batch<COMPLEX, LANES> batch;
    own.first += lane;
    batch.load(plan.a, own, policy);
    await_previous_kernel();
    const bool finishes = exists && lane == 0 && !(plan.skip && *plan.skip);
    const row_inputs inputs = load_row_inputs(&plan, plan.step, COMPLEX, exists ? row : 0);
    narrow sum = batch.add(plan.x, narrow_of(0));
    while ((own.first += DEPTH * LANES) < own.end) {
        batch.load(plan.a, own, policy);
        sum = batch.add(plan.x, sum);
    }
    sum = merge_lanes<COMPLEX>(sum, LANES, WHOLE_WARP);
    if (finishes)
        finish<COMPLEX>(plan, row, inputs, sum);
}

template <bool COMPLEX, int LANES = CYCLE_MOST_LANES> const gpu_kernel *scalar_step_for(int lanes) {
    if constexpr (LANES > 1)
        if (lanes < LANES)
            return scalar_step_for<COMPLEX, LANES / 2>(lanes);
    return launchable<scalar_step<COMPLEX, LANES>>;
}

// WIDTH is that of a block, or 0 for any. With 1, a block is one number.
template <bool COMPLEX, int WIDTH>
__global__ void step_kernel(const __grid_constant__ cycle_step_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    const bsr_pattern &pattern = plan.a.pattern;
    const int height = WIDTH == 1 ? 1 : plan.a.height, width = WIDTH ? WIDTH : plan.a.width;
    const int most = CYCLE_LONG_SHARE * plan.lanes;
    const auto is_long = [&](int32_t row) {
        return pattern.longest > most && range_length(pattern_row(&pattern, row / height)) > most;
    };
    walk_rows(
        (int64_t)pattern.rows * height, plan.lanes, is_long, [&](int32_t row, row_share share) {
            const index_range entries = pattern_row(&pattern, row / height);
            const row_inputs inputs = load_row_inputs(&plan, plan.step, COMPLEX, row);
            narrow sum = sum_of_lane(&plan, COMPLEX, height, width, entries, row % height, share);
            sum = merge_lanes<COMPLEX>(sum, share.lanes, share_mask(share));
            if (share.lane == 0)
                finish<COMPLEX>(plan, row, inputs, sum);
        });
}

template <bool COMPLEX> const gpu_kernel *step_kernel_for(const bsr_matrix &a) {
    if (a.height * a.width == 1)
        return launchable<step_kernel<COMPLEX, 1>>;
    return a.width == 3   ? launchable<step_kernel<COMPLEX, 3>>
           : a.width == 6 ? launchable<step_kernel<COMPLEX, 6>>
                          : launchable<step_kernel<COMPLEX, 0>>;
}

// A thread takes so many rows, and loads them all first.
constexpr int THREAD_ROWS = 4;

template <bool COMPLEX>
__device__ __forceinline__ int64_t load_entry_rows(const cycle_entry_plan &plan, int64_t tile,
                                                   wide (&values)[THREAD_ROWS]) {
    const int64_t first = tile * (THREADS * THREAD_ROWS) + threadIdx.x;
#pragma unroll
    for (int i = 0; i < THREAD_ROWS; ++i)
        values[i] = entry_value(&plan, COMPLEX, min(first + i * THREADS, plan.rows - 1));
    return first;
}

template <bool COMPLEX> __global__ void find_peak(const __grid_constant__ cycle_entry_plan plan) {
    await_previous_kernel();
    uint32_t peak = 0;
    for (int64_t tile = blockIdx.x; tile * (THREADS * THREAD_ROWS) < plan.rows; tile += gridDim.x) {
        wide values[THREAD_ROWS];
        load_entry_rows<COMPLEX>(plan, tile, values);
#pragma unroll
        for (int i = 0; i < THREAD_ROWS; ++i)
            peak = max(peak, entry_peak(COMPLEX, values[i]));
    }
    raise_peak(&plan.port.units->peak, plan.skip && *plan.skip ? 0 : peak);
}

template <bool COMPLEX> __global__ void enter_rows(const __grid_constant__ cycle_entry_plan plan) {
    await_previous_kernel();
    const bool skips = plan.skip && *plan.skip;
    const double factor = entry_factor(plan.port.units);
    wide values[THREAD_ROWS];
    narrow weights[THREAD_ROWS];
    const int64_t first = load_entry_rows<COMPLEX>(plan, blockIdx.x, values);
#pragma unroll
    for (int i = 0; i < THREAD_ROWS; ++i)
        weights[i] = entry_weight(&plan, COMPLEX, min(first + i * THREADS, plan.rows - 1));
#pragma unroll
    for (int i = 0; i < THREAD_ROWS; ++i)
        if (!skips && first + i * THREADS < plan.rows)
            enter_row(&plan, COMPLEX, first + i * THREADS, wide_times(values[i], factor),
                      weights[i]);
    if (first == 0 && !skips)
        open_port(plan.port.units);
}

template <bool COMPLEX> cudaError_t step(const gpu_queue *queue, const cycle_step_plan &plan) {
    const bsr_matrix &a = plan.a;
    const int64_t threads = (int64_t)a.pattern.rows * a.height * plan.lanes;
    bool streams = a.pattern.entries > STREAMED_ENTRIES;
    void *arguments[] = {(void *)&plan, &streams};
    if (a.height * a.width > 1 || a.pattern.longest > CYCLE_LONG_SHARE * plan.lanes)
        return gpu_launch_over(queue, step_kernel_for<COMPLEX>(a), threads, arguments);
    return gpu_launch(queue, scalar_step_for<COMPLEX>(plan.lanes),
                      (unsigned)(threads / THREADS + 1), THREADS, 0, arguments);
}

template <bool COMPLEX> cudaError_t enter(const gpu_queue *queue, const cycle_entry_plan &plan) {
    const unsigned tiles = (unsigned)((plan.rows - 1) / (THREADS * THREAD_ROWS) + 1);
    const unsigned resident = 8 * queue->processors; // more blocks would only add atomics
    void *arguments[] = {(void *)&plan};
    const cudaError_t error = plan.halves & ENTRY_PEAK
                                  ? gpu_launch(queue, launchable<find_peak<COMPLEX>>,
                                               min(tiles, resident), THREADS, 0, arguments)
                                  : cudaSuccess;
    return error || !(plan.halves & ENTRY_ROWS)
               ? error
               : gpu_launch(queue, launchable<enter_rows<COMPLEX>>, tiles, THREADS, 0, arguments);
}

} // namespace
} // namespace sinter

cudaError_t gpu_cycle_step(const gpu_queue *queue, const cycle_step_plan *plan) {
    return plan->a.is_complex ? sinter::step<true>(queue, *plan)
                              : sinter::step<false>(queue, *plan);
}

cudaError_t gpu_cycle_entry(const gpu_queue *queue, const cycle_entry_plan *plan) {
    return plan->is_complex ? sinter::enter<true>(queue, *plan)
                            : sinter::enter<false>(queue, *plan);
}
