// The kernel for contiguous vectors without sites. A thread takes one pack of each vector
// from each of its block's tiles, so a warp's accesses coalesce, and it loads several tiles before
// it computes on any. Misaligned vectors move the same packs part by part.
#ifndef SINTER_REDUCTIONS_GPU_PACKED_CUH
#define SINTER_REDUCTIONS_GPU_PACKED_CUH

#include "reductions/gpu/lane.cuh"

namespace sinter {

// Four blocks leave a thread 64 registers: room for eight packs in flight, which keeps the memory
// busy. A functor of many vectors needs more.
template <class F>
constexpr int PACKED_BLOCKS_PER_SM = F::signature().vectors <= 5   ? 4
                                     : F::signature().vectors <= 7 ? 3
                                                                   : 2;

__host__ __device__ constexpr int tiles_in_flight(sinter_signature signature) {
    if (signature.accumulators == 0) // its blocks are short and many instead
        return 2;
    if (signature.vectors == 1 ||
        (signature.vectors == 2 && signature.accumulators == 1 && signature.write_mask == 0))
        return 4;
    return signature.vectors <= 4 ? 2 : 1;
}

// The elements in a pack: as many as 16 bytes hold of the widest value.
template <class F> __host__ __device__ constexpr int pack_size() {
    constexpr sinter_signature signature = F::signature();
    return ORDER_PACK_BYTES / widest_value_bytes(&signature, F::type);
}

template <class F> using Packs = Runs<F, pack_size<F>()>;

// Narrow packs are half empty in memory, so it takes twice as many to keep the memory busy.
template <class F> __host__ __device__ constexpr int packs_in_flight() {
    constexpr sinter_signature signature = F::signature();
    return tiles_in_flight(signature) * (formats_are_narrow(&signature, F::type) ? 2 : 1);
}

// Where the packs of contiguous vectors are.
template <class F> struct Contiguous {
    static constexpr int SIZE = pack_size<F>(), DEPTH = packs_in_flight<F>();
    const reduce_args &args;

    template <bool ALIGNED>
    __device__ __forceinline__ void load(const int64_t (&index)[DEPTH], Packs<F> (&packs)[DEPTH]) {
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            for_each_vector<F::signature().read_mask>([&](auto v) {
                if constexpr (ALIGNED)
                    packs[d][v].load(args.vectors[v], index[d] * SIZE);
                else
                    packs[d][v].gather(args.vectors[v], [&](int e) { return index[d] * SIZE + e; });
            });
    }

    __device__ __forceinline__ void load(const int64_t (&index)[DEPTH], Packs<F> (&packs)[DEPTH]) {
        if (args.aligned)
            load<true>(index, packs);
        else
            load<false>(index, packs);
    }

    __device__ __forceinline__ void store(int, int64_t index, Packs<F> &packs) {
        for_each_vector<F::signature().write_mask>([&](auto v) {
            if (args.aligned)
                packs[v].store(args.vectors[v], index * SIZE);
            else
                packs[v].scatter(args.vectors[v], [&](int e) { return index * SIZE + e; });
        });
    }

    __device__ __forceinline__ void op_on_element(Lane<F> &lane, int64_t index) {
        lane.op_in_memory(args, index, [&](int) { return index; });
    }
};

// The whole of a kernel, for vectors whose packs `places` moves.
template <class F, class Places>
__device__ __forceinline__ void run_packs(const reduce_args &args, const Scalars<F> &scalars,
                                          Places places) {
    constexpr int SIZE = Places::SIZE, DEPTH = Places::DEPTH;
    await_previous_kernel();
    const bool skipped = is_skipped(args.io);
    Lane<F> lane(scalars);
    if (skipped)
        return;

    const int64_t length = args.order.sites, whole_packs = (uint64_t)length / SIZE;
    const int64_t step = position_step(args.order, ORDER_LANES);
#pragma unroll 1
    for (int64_t first = first_position(args.order, ORDER_LANES); first < whole_packs;
         first += DEPTH * step) {
        int64_t index[DEPTH];
        Packs<F> packs[DEPTH];
        // Past the end it loads the first pack again: a branch would keep the loads apart.
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            index[d] = d == 0 || first + d * step >= whole_packs ? first : first + d * step;
        places.load(index, packs);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            if (first + d * step >= whole_packs)
                break;
            lane.run_sites(packs[d], (first + d * step) * SIZE);
            places.store(d, first + d * step, packs[d]);
        }
    }

    // The last, partial pack comes last in its thread's order.
    if (SIZE > 1 && (int)blockIdx.x == args.order.last_block &&
        threadIdx.x == whole_packs % ORDER_LANES)
#pragma unroll 1
        for (int64_t i = whole_packs * SIZE; i < length; ++i) {
            lane.begin_site();
            places.op_on_element(lane, i);
            lane.end_site();
        }

    combine<F, ORDER_LANES>(lane.totals, ORDER_LANES, args.io, length, args.control);
}

template <class F>
__global__ void __launch_bounds__(ORDER_LANES, PACKED_BLOCKS_PER_SM<F>)
    packed_kernel(const __grid_constant__ reduce_args args,
                  const __grid_constant__ Scalars<F> scalars) {
    run_packs<F>(args, scalars, Contiguous<F>{args});
}

} // namespace sinter

#endif
