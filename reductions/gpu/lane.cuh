// What a thread does with a functor, whichever way its kernel moves the data.
#ifndef SINTER_REDUCTIONS_GPU_LANE_CUH
#define SINTER_REDUCTIONS_GPU_LANE_CUH

#include "reductions/gpu/combine.cuh"
#include "reductions/gpu/runs.cuh"

namespace sinter {

// Runs `op` on one element of plain vectors, to which `place(v)` refers in vector v.
template <class F, class Op, class Place>
__device__ __forceinline__ void with_values(Place place, Op op) {
    typename F::values values = {};
    for_each_vector<F::signature().read_mask>([&](auto v) { F::at(values, v) = place(v); });
    op(values);
    for_each_vector<F::signature().write_mask>([&](auto v) { place(v) = F::at(values, v); });
}

// for_share.cuh has another kind.
template <class F> struct TotalsFor { using type = Totals<F>; };

template <class F> struct Lane {
    using Values = typename F::values;
    static constexpr int VECTORS = F::signature().vectors;

    ScalarValues<F> scalars;
    typename F::state site;
    sinter_term terms[at_least_one(Totals<F>::count)];
    typename TotalsFor<F>::type totals;

    __host__ __device__ static constexpr bool reads(int v) {
        return F::signature().read_mask >> v & 1;
    }

    __host__ __device__ static constexpr bool writes(int v) {
        return F::signature().write_mask >> v & 1;
    }

    __device__ __forceinline__ explicit Lane(const Scalars<F> &programs) : scalars(programs) {}

    __device__ __forceinline__ void begin_site() {
        sinter_start_terms(F::signature(), terms);
        F::hook(SINTER_HOOK_PRE, scalars.at, nullptr, 0, &site, terms);
    }

    __device__ __forceinline__ void end_site() {
        F::hook(SINTER_HOOK_POST, scalars.at, nullptr, 0, &site, terms);
        totals.merge(terms);
    }

    __device__ __forceinline__ void op(Values &values, int64_t index) {
        F::hook(SINTER_HOOK_OP, scalars.at, &values, index, &site, terms);
    }

    template <class Place> __device__ __forceinline__ void op_at(int64_t index, Place place) {
        with_values<F>(place, [&](Values &values) { op(values, index); });
    }

    // Each element of the runs is a site, and the first is number `index`.
    template <int N> __device__ __forceinline__ void run_sites(Runs<F, N> &runs, int64_t index) {
        runs.update([&](Values &values, int e) {
            begin_site();
            op(values, index + e);
            end_site();
        });
    }

    // Runs `op` on the element that lies at `offset(v)` in each vector v.
    template <class Offset>
    __device__ __forceinline__ void op_in_memory(const reduce_args &args, int64_t index,
                                                 Offset offset) {
        Runs<F, 1> element;
        for_each_vector<F::signature().read_mask>(
            [&](auto v) { element[v].gather(args.vectors[v], [&](int) { return offset(v); }); });
        element.update([&](Values &values, int) { op(values, index); });
        for_each_vector<F::signature().write_mask>(
            [&](auto v) { element[v].scatter(args.vectors[v], [&](int) { return offset(v); }); });
    }
};

// This thread's position, counted in lanes, in its block's first tile. The collecting block has no
// tiles, and starts past the end.
__device__ __forceinline__ int64_t first_position(const reduce_order &order, int lanes) {
    return ((int)blockIdx.x < order.blocks ? (int64_t)blockIdx.x * lanes : order.sites) +
           threadIdx.x;
}

// From one of a block's tiles to its next.
__device__ __forceinline__ int64_t position_step(const reduce_order &order, int lanes) {
    return (int64_t)order.blocks * lanes;
}

} // namespace sinter

#endif
