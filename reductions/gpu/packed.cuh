// The kernel for contiguous vectors without sites. A thread takes one 16-byte pack of each vector
// from each of its block's tiles, so a warp's accesses coalesce, and it loads several tiles before
// it computes on any. Misaligned vectors move the same packs part by part.
#ifndef SINTER_REDUCTIONS_GPU_PACKED_CUH
#define SINTER_REDUCTIONS_GPU_PACKED_CUH

#include "reductions/gpu/lane.cuh"

namespace sinter {

// Four blocks leave a thread 64 registers: room for eight packs in flight, which keeps the memory
// busy. A functor of many vectors needs more.
__host__ __device__ constexpr int packed_blocks_per_sm(sinter_signature signature) {
    return signature.vectors <= 5 ? 4 : signature.vectors <= 7 ? 3 : 2;
}

__host__ __device__ constexpr int tiles_in_flight(sinter_signature signature) {
    if (signature.accumulators == 0) // its blocks are short and many instead
        return 2;
    if (signature.vectors == 1 ||
        (signature.vectors == 2 && signature.accumulators == 1 && signature.write_mask == 0))
        return 4;
    return signature.vectors <= 4 ? 2 : 1;
}

template <class T, bool ALIGNED>
__device__ __forceinline__ Pack<T> load_pack(const void *vector, int64_t index) {
    if constexpr (ALIGNED) {
        return static_cast<const Pack<T> *>(vector)[index];
    } else {
        Pack<T> pack;
#pragma unroll
        for (int e = 0; e < Pack<T>::size; ++e)
            pack.at[e] = static_cast<const T *>(vector)[index * Pack<T>::size + e];
        return pack;
    }
}

template <class T>
__device__ __forceinline__ void store_pack(void *vector, int64_t index, const Pack<T> &pack,
                                           bool aligned) {
    if (aligned) {
        store_aligned(vector, index, pack);
    } else {
#pragma unroll
        for (int e = 0; e < Pack<T>::size; ++e)
            static_cast<T *>(vector)[index * Pack<T>::size + e] = pack.at[e];
    }
}

template <class F, bool ALIGNED, int DEPTH, int VECTORS>
__device__ __forceinline__ void load_batch(const reduce_args &args, int64_t first, int64_t step,
                                           int64_t whole_packs,
                                           Pack<typename F::element> (&packs)[DEPTH][VECTORS]) {
#pragma unroll
    for (int d = 0; d < DEPTH; ++d) {
        // Past the end it loads the first pack again: a branch would keep the loads apart.
        const int64_t index = d == 0 || first + d * step >= whole_packs ? first : first + d * step;
#pragma unroll
        for (int v = 0; v < VECTORS; ++v)
            if (Lane<F>::reads(v))
                packs[d][v] = load_pack<typename F::element, ALIGNED>(args.vectors[v], index);
    }
}

template <class F>
__global__ void __launch_bounds__(ORDER_LANES, packed_blocks_per_sm(F::signature()))
    packed_kernel(const __grid_constant__ reduce_args args,
                  const __grid_constant__ Scalars<F> scalars) {
    using T = typename F::element;
    constexpr int VECTORS = Lane<F>::VECTORS, DEPTH = tiles_in_flight(F::signature());
    await_previous_kernel();
    const bool skipped = is_skipped(args.io);
    Lane<F> lane(scalars);
    if (skipped)
        return;

    const int64_t length = args.order.sites, whole_packs = (uint64_t)length / Pack<T>::size;
    const int64_t step = position_step(args.order, ORDER_LANES);
#pragma unroll 1
    for (int64_t first = first_position(args.order, ORDER_LANES); first < whole_packs;
         first += DEPTH * step) {
        Pack<T> packs[DEPTH][VECTORS];
        if (args.aligned)
            load_batch<F, true>(args, first, step, whole_packs, packs);
        else
            load_batch<F, false>(args, first, step, whole_packs, packs);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            if (first + d * step >= whole_packs)
                break;
#pragma unroll
            for (int e = 0; e < Pack<T>::size; ++e)
                lane.single_element_site([&](int v) -> T & { return packs[d][v].at[e]; });
#pragma unroll
            for (int v = 0; v < VECTORS; ++v)
                if (Lane<F>::writes(v))
                    store_pack(args.vectors[v], first + d * step, packs[d][v], args.aligned);
        }
    }

    // The last, partial pack comes last in its thread's order.
    if (Pack<T>::size > 1 && (int)blockIdx.x == args.order.last_block &&
        threadIdx.x == whole_packs % ORDER_LANES)
#pragma unroll 1
        for (int64_t i = whole_packs * Pack<T>::size; i < length; ++i)
            lane.single_element_site(
                [&](int v) -> T & { return static_cast<T *>(args.vectors[v])[i]; });

    combine<F, ORDER_LANES>(lane.totals, ORDER_LANES, args.io, length, args.control);
}

} // namespace sinter

#endif
