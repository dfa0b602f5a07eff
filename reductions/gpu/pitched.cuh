// The kernel for vectors without sites that have any strides, as broadcasts and windows do. It
// takes the packs of the packed kernel, and finds each with one division for each outer axis. A
// vector whose packs are whole moves them in one access, so a broadcast costs no bandwidth.
#ifndef SINTER_REDUCTIONS_GPU_PITCHED_CUH
#define SINTER_REDUCTIONS_GPU_PITCHED_CUH

#include "reductions/gpu/packed.cuh"

namespace sinter {

// For an element past the end of its pack's first row. One copy of this serves a whole kernel.
static __device__ __noinline__ int64_t offset_in(const layout_shape *shape,
                                                 const int64_t (*strides)[LAYOUT_MAX_RANK],
                                                 int64_t index) {
    int64_t offset;
    layout_locate(shape, strides, 1, index, &offset);
    return offset;
}

template <class F> struct Pitched {
    static constexpr int VECTORS = F::signature().vectors, SIZE = pack_size<F>();
    static constexpr int DEPTH = F::signature().accumulators > 0 ? 1 : packs_in_flight<F>();
    const reduce_args &args;
    const LayoutOf<VECTORS> &layout;
    int64_t offsets[DEPTH][VECTORS], left_in_row[DEPTH];

    // Of each element of pack d, which is number `index`, in vector v.
    __device__ __forceinline__ auto element_offsets(int d, int64_t index, int v) const {
        return [this, d, index, v](int e) {
            return e == 0 || e < left_in_row[d]
                       ? offsets[d][v] + e * layout.strides[v][0]
                       : offset_in(&layout.shape, &layout.strides[v], index * SIZE + e);
        };
    }

    __device__ __forceinline__ void load(const int64_t (&index)[DEPTH], Packs<F> (&packs)[DEPTH]) {
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            left_in_row[d] =
                layout_locate(&layout.shape, layout.strides, VECTORS, index[d] * SIZE, offsets[d]);
            for_each_vector<F::signature().read_mask>([&](auto v) {
                if (args.whole_mask >> v & 1)
                    packs[d][v].load(args.vectors[v], offsets[d][v]);
                else
                    packs[d][v].gather(args.vectors[v], element_offsets(d, index[d], v));
            });
        }
    }

    __device__ __forceinline__ void store(int d, int64_t index, Packs<F> &packs) {
        for_each_vector<F::signature().write_mask>([&](auto v) {
            if (args.whole_mask >> v & 1)
                packs[v].store(args.vectors[v], offsets[d][v]);
            else
                packs[v].scatter(args.vectors[v], element_offsets(d, index, v));
        });
    }

    __device__ __forceinline__ void op_on_element(Lane<F> &lane, int64_t index) {
        layout_locate(&layout.shape, layout.strides, VECTORS, index, offsets[0]);
        lane.op_in_memory(args, index, [&](int v) { return offsets[0][v]; });
    }
};

template <class F>
__global__ void __launch_bounds__(ORDER_LANES)
    pitched_kernel(const __grid_constant__ reduce_args args,
                   const __grid_constant__ Scalars<F> scalars,
                   const __grid_constant__ LayoutOf<F::signature().vectors> layout) {
    run_packs<F>(args, scalars, Pitched<F>{args, layout, {}, {}});
}

} // namespace sinter

#endif
