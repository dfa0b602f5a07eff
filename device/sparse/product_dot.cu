// y = A x fused with <x,y>, for a CSR matrix with short, even rows.
//
// A thread owns the rows that are its pack of y in order.h, so the dot has the bits of any other.
// A warp's rows are adjacent, and so are their entries. The warp streams those in windows, with
// coalesced loads and all its gathers of x in flight at once. The products pass through shared
// memory to the threads that own the rows.
#include "device/sparse/entries.cuh"
#include "reductions/gpu/lane.cuh"

SINTER_DEVICE_FUNCTOR(product_dot, reads(x, y), complex_sums(xy), op(add_cdot(xy, x, y);))

namespace sinter {
namespace {

template <class T, class Index> struct WarpRows {
    using Math = Arithmetic<T>;
    // Entries in flight for each thread. Twice as many halve the warps, and are slower.
    static constexpr int DEPTH = sizeof(T) == 16 ? 4 : 8;
    static constexpr int ROWS = Pack<T>::size, WINDOW = DEPTH * WARP;

    const csr_multiply_plan &plan;
    T *stage;
    Index bounds[ROWS + 1];
    Pack<T> sums = {};

    __device__ __forceinline__ WarpRows(const csr_multiply_plan &product, T *warp_stage,
                                        int64_t first_row)
        : plan(product), stage(warp_stage) {
#pragma unroll
        for (int r = 0; r <= ROWS; ++r)
            bounds[r] = static_cast<const Index *>(
                plan.matrix.offsets)[min(first_row + r, plan.matrix.rows)];
    }

    __device__ __forceinline__ void multiply() {
        Index at = __shfl_sync(WHOLE_WARP, bounds[0], 0);
        const Index end = __shfl_sync(WHOLE_WARP, bounds[ROWS], WARP - 1);
#pragma unroll 1
        for (int count; at < end; at += count) {
            count = (int)min(end - at, (Index)WINDOW);
            T products[DEPTH];
            load_products<Index, WARP>(plan, at, threadIdx.x % WARP, count, products);
#pragma unroll
            for (int d = 0; d < DEPTH; ++d)
                stage[d * WARP + threadIdx.x % WARP] = products[d];
            __syncwarp();
            const auto in_window = [&](Index entry) {
                return (int)min(max(entry - at, (Index)0), (Index)count);
            };
#pragma unroll
            for (int r = 0; r < ROWS; ++r) {
                const int last = in_window(bounds[r + 1]);
#pragma unroll 1
                for (int k = in_window(bounds[r]); k < last; k += 8)
#pragma unroll
                    for (int i = 0; i < 8; ++i)
                        if (k + i < last)
                            sums.at[r] = Math::add(sums.at[r], stage[k + i]);
            }
            __syncwarp();
        }
    }
};

// As many blocks on an SM as the registers allow without spilling.
template <class F, class Index>
__global__ void __launch_bounds__(ORDER_LANES, sizeof(Index) == 4 ? 4 : 3)
    product_kernel(const __grid_constant__ csr_multiply_plan plan) {
    using T = typename F::element;
    using Rows = WarpRows<T, Index>;
    __shared__ T stages[ORDER_LANES / WARP][Rows::WINDOW];
    await_previous_kernel();
    if (is_skipped(plan.io))
        return;

    Lane<F> lane{Scalars<F>{}};
    const int64_t rows = plan.matrix.rows;
    const bool stores_packs = plan.y_stride == 1 && (uintptr_t)plan.y % ORDER_PACK_BYTES == 0;
#pragma unroll 1
    for (int64_t position = first_position(plan.order, ORDER_LANES);
         (position - threadIdx.x % WARP) * Rows::ROWS < rows;
         position += position_step(plan.order, ORDER_LANES)) {
        const int64_t row = position * Rows::ROWS;
        Rows warp(plan, stages[threadIdx.x / WARP], row);
        warp.multiply();
        Pack<T> x;
#pragma unroll
        for (int r = 0; r < Rows::ROWS; ++r)
            x.at[r] = static_cast<const T *>(plan.x)[min(row + r, rows - 1) * plan.x_stride];
        const bool as_pack = stores_packs && row + Rows::ROWS <= rows;
        if (as_pack)
            store_aligned(plan.y, position, warp.sums);
#pragma unroll
        for (int r = 0; r < Rows::ROWS; ++r) {
            if (row + r < rows && !as_pack)
                static_cast<T *>(plan.y)[(row + r) * plan.y_stride] = warp.sums.at[r];
            if (row + r < rows) {
                lane.begin_site();
                lane.op_at(row + r,
                           [&](int v) -> T & { return v == 0 ? x.at[r] : warp.sums.at[r]; });
                lane.end_site();
            }
        }
    }
    combine<F, ORDER_LANES>(lane.totals, ORDER_LANES, plan.io, rows, nullptr);
}

#define PRODUCT_KERNELS(T, unused)                                 \
    {launchable<product_kernel<T##_product_dot_functor, int32_t>>, \
     launchable<product_kernel<T##_product_dot_functor, int64_t>>},
const gpu_kernel *const product_kernels[SINTER_ELEMENT_TYPES][2] = {
    SINTER_EACH_ELEMENT(PRODUCT_KERNELS, ~)};

} // namespace
} // namespace sinter

cudaError_t gpu_csr_multiply_dot(const gpu_queue *queue, const csr_multiply_plan *plan) {
    void *arguments[] = {(void *)plan};
    const gpu_kernel *kernel = sinter::product_kernels[plan->matrix.type][plan->matrix.wide];
    return gpu_launch(queue, kernel, grid_blocks(&plan->order, true), ORDER_LANES, 0, arguments);
}
