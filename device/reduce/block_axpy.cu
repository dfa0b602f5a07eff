// Block axpy. A thread takes one pack of each vector, so all of its loads are in flight together,
// and meanwhile the block's first threads work out the coefficients.
#include "device/reduce/block_packs.cuh"

namespace sinter {
namespace {

template <class T, int NX, int NY>
__global__ void __launch_bounds__(ORDER_LANES, 2)
    block_axpy_kernel(const __grid_constant__ block_plan plan,
                      const __grid_constant__ block_coefficients a) {
    __shared__ T coefficients[NX][NY];
    await_previous_kernel();
    const int nx = block_live_x(&plan);
    if (nx <= 0)
        return;
    const int64_t index = grid_first_item(), length = plan.order.sites;
    const bool is_whole = moves_whole<T>(plan, index);
    Pack<T> x[NX], y[NY];
    if (is_whole) {
        load_packs<true>(plan.y, plan.ny, index, length, y);
        load_packs<true>(plan.x, nx, index, length, x);
    } else {
        load_packs<false>(plan.y, plan.ny, index, length, y);
        load_packs<false>(plan.x, nx, index, length, x);
    }
    if (const int i = threadIdx.x / NY, j = threadIdx.x % NY; i < nx && j < plan.ny) {
        const sinter_c128 value = block_coefficient(&plan, &a, i, j, Arithmetic<T>::is_complex);
        coefficients[i][j] = Arithmetic<T>::make(value.re, value.im);
    }
    __syncthreads();

#pragma unroll
    for (int j = 0; j < NY; ++j) {
        if (j >= plan.ny)
            break;
#pragma unroll
        for (int i = 0; i < NX; ++i)
#pragma unroll
            for (int e = 0; e < Pack<T>::size; ++e)
                if (i < nx)
                    y[j].at[e] = Arithmetic<T>::mad(coefficients[i][j], x[i].at[e], y[j].at[e]);
        if (is_whole)
            store_aligned(plan.y[j], index, y[j]);
#pragma unroll
        for (int e = 0; e < Pack<T>::size; ++e)
            if (const int64_t at = index * Pack<T>::size + e; !is_whole && at < length)
                static_cast<T *>(plan.y[j])[at] = y[j].at[e];
    }
}

enum { UP_TO_4_BY_1, UP_TO_8_BY_1, UP_TO_16_BY_1, UP_TO_1_BY_16, SQUARE, SHAPES };
#define KERNELS(T, unused)                                                           \
    {launchable<block_axpy_kernel<T, 4, 1>>, launchable<block_axpy_kernel<T, 8, 1>>, \
     launchable<block_axpy_kernel<T, BLOCK_PLAN_PAIRS, 1>>,                          \
     launchable<block_axpy_kernel<T, 1, BLOCK_PLAN_PAIRS>>,                          \
     launchable<block_axpy_kernel<T, BLOCK_PLAN_SQUARE, BLOCK_PLAN_SQUARE>>},
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][SHAPES] = {SINTER_EACH_ELEMENT(KERNELS, ~)};

} // namespace
} // namespace sinter

cudaError_t gpu_block_axpy(const gpu_queue *queue, const block_axpy_plan *update) {
    using namespace sinter;
    const block_plan *plan = &update->vectors;
    const int shape = plan->ny > BLOCK_PLAN_SQUARE ? UP_TO_1_BY_16
                      : plan->ny > 1               ? SQUARE
                      : plan->nx <= 4              ? UP_TO_4_BY_1
                      : plan->nx <= 8              ? UP_TO_8_BY_1
                                                   : UP_TO_16_BY_1;
    const int64_t block_elements = (int64_t)ORDER_LANES * plan->order.sites_per_lane;
    void *arguments[] = {(void *)plan, (void *)&update->a};
    return gpu_launch(queue, kernels[plan->type][shape],
                      (unsigned)((plan->order.sites - 1) / block_elements + 1), ORDER_LANES, 0,
                      arguments);
}
