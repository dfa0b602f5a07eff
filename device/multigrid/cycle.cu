// The steps of a cycle. Each is a product with a block matrix, and what follows it in the same row.
#include "device/bsr/walk.cuh"
#include "device/multigrid/formulas/cycle.h"
#include "device/multigrid/launchers.h"
#include "device/multigrid/peak.cuh"

namespace sinter {
namespace {

// A lane asks for this many entries before it uses the first, to cover the memory's latency.
constexpr int DEPTH = 4;

template <bool COMPLEX>
__device__ __forceinline__ narrow sum_scalars(const cycle_step_plan &plan, index_range entries,
                                              row_share share) {
    narrow sum = narrow_of(0);
    for (int32_t first = entries.first + share.lane; first < entries.end;
         first += DEPTH * share.lanes) {
        int32_t columns[DEPTH];
        narrow values[DEPTH], xs[DEPTH];
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) { // past the end, it repeats a load, which takes no branch
            const int32_t entry = min(first + d * share.lanes, entries.end - 1);
            columns[d] = plan.a.pattern.columns[entry];
            values[d] = narrow_load(COMPLEX, plan.a.values, entry);
        }
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            xs[d] = narrow_load(COMPLEX, plan.x, columns[d]);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            const narrow next = narrow_mad(COMPLEX, values[d], xs[d], sum);
            sum = first + d * share.lanes < entries.end ? next : sum;
        }
    }
    return sum;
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
            narrow sum = narrow_of(0);
            if constexpr (WIDTH == 1) {
                sum = sum_scalars<COMPLEX>(plan, entries, share);
            } else {
#pragma unroll 2
                FOR_OWN_ENTRIES (entry, entries, share)
                    sum = add_line(&plan, COMPLEX, width, (int64_t)entry * height + row % height,
                                   pattern.columns[entry], sum);
            }
            for (int half = share.lanes / 2; half > 0; half /= 2) {
                sum.re += __shfl_xor_sync(share_mask(share), sum.re, half);
                if (COMPLEX)
                    sum.im += __shfl_xor_sync(share_mask(share), sum.im, half);
            }
            if (share.lane == 0)
                finish_row(&plan, plan.step, COMPLEX, row, inputs, sum);
        });
}

template <bool COMPLEX> const gpu_kernel *step_kernel_for(const bsr_matrix &a) {
    if (a.height * a.width == 1)
        return launchable<step_kernel<COMPLEX, 1>>;
    return a.width == 3   ? launchable<step_kernel<COMPLEX, 3>>
           : a.width == 6 ? launchable<step_kernel<COMPLEX, 6>>
                          : launchable<step_kernel<COMPLEX, 0>>;
}

__global__ void find_peak(const __grid_constant__ cycle_entry_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    uint32_t peak = 0;
#pragma unroll 4
    for (int64_t row = grid_first_item(); row < plan.rows; row += grid_size())
        peak = max(peak, entry_peak(&plan, plan.is_complex, row));
    raise_peak(&plan.port.units->peak, peak);
}

__global__ void enter_rows(const __grid_constant__ cycle_entry_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    const uint32_t peak = plan.port.units->peak;
    for (int64_t row = grid_first_item(); row < plan.rows; row += grid_size())
        enter_row(&plan, plan.is_complex, peak, row);
}

} // namespace
} // namespace sinter

cudaError_t gpu_cycle_step(const gpu_queue *queue, const cycle_step_plan *plan) {
    const bsr_matrix &a = plan->a;
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(
        queue, a.is_complex ? sinter::step_kernel_for<true>(a) : sinter::step_kernel_for<false>(a),
        (int64_t)a.pattern.rows * a.height * plan->lanes, arguments);
}

cudaError_t gpu_cycle_entry(const gpu_queue *queue, const cycle_entry_plan *plan) {
    const int64_t resident = 2048 * queue->processors; // more blocks would only add atomics
    void *arguments[] = {(void *)plan};
    const cudaError_t error = gpu_launch_over(queue, sinter::launchable<sinter::find_peak>,
                                              min(plan->rows, resident - 1), arguments);
    return error ? error
                 : gpu_launch_over(queue, sinter::launchable<sinter::enter_rows>, plan->rows,
                                   arguments);
}
