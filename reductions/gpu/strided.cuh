// The kernel for sites of any length and any strides. A thread visits the same sites as in the
// tuned kernels, one element at a time, and divides for an address only where a row begins.
#ifndef SINTER_REDUCTIONS_GPU_STRIDED_CUH
#define SINTER_REDUCTIONS_GPU_STRIDED_CUH

#include "reductions/gpu/lane.cuh"

namespace sinter {

template <class F>
__global__ void __launch_bounds__(ORDER_LANES)
    strided_kernel(const __grid_constant__ reduce_args args,
                   const __grid_constant__ Scalars<F> scalars,
                   const __grid_constant__ LayoutOf<Lane<F>::VECTORS> layout) {
    constexpr int VECTORS = Lane<F>::VECTORS;
    await_previous_kernel();
    if (is_skipped(args.io))
        return;
    Lane<F> lane(scalars);

    const reduce_order &order = args.order;
    const int lanes = order.lanes;
    const int64_t site_length = order.site_length;
#pragma unroll 1
    for (int64_t first_site = first_position(order, lanes) * order.sites_per_lane;
         first_site < order.sites;
         first_site += position_step(order, lanes) * order.sites_per_lane) {
        const int64_t end = min(first_site + order.sites_per_lane, order.sites) * site_length;
        int64_t offsets[VECTORS], left_in_row = 0;
#pragma unroll 1
        for (int64_t index = first_site * site_length; index < end;) {
            lane.begin_site();
#pragma unroll 1
            for (int64_t k = 0; k < site_length; ++k, ++index, --left_in_row) {
                if (left_in_row == 0)
                    left_in_row =
                        layout_locate(&layout.shape, layout.strides, VECTORS, index, offsets);
                lane.op_in_memory(args, index, [&](int v) { return offsets[v]; });
#pragma unroll
                for (int v = 0; v < VECTORS; ++v)
                    offsets[v] += layout.strides[v][0];
            }
            lane.end_site();
        }
    }
    combine<F, ORDER_LANES>(lane.totals, lanes, args.io, order.sites, args.control);
}

} // namespace sinter

#endif
