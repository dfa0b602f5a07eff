// A kernel for ForShare<F> leaves a rank's share, where the kernel for F gives F's results.
#ifndef SINTER_REDUCTIONS_GPU_FOR_SHARE_CUH
#define SINTER_REDUCTIONS_GPU_FOR_SHARE_CUH

#include "reductions/gpu/packed.cuh"
#include "reductions/gpu/share_table.cuh"

namespace sinter {

template <class F> struct ForShare : F {};

template <class F> struct FunctorResults {
    __device__ __forceinline__ static sinter_combine kind(int r) {
        return sinter_kind_of(F::signature(), r);
    }
    __device__ __forceinline__ static bool is_wanted(int) {
        return true;
    }
    __device__ __forceinline__ static int table(int r) {
        return r;
    }
    __device__ __forceinline__ static int index(int r) {
        return r;
    }
};

template <class F> struct ShareTotals {
    static constexpr int count = F::signature().accumulators;
    RunningShare at[count];

    __device__ __forceinline__ ShareTotals() {
#pragma unroll
        for (int r = 0; r < count; ++r)
            at[r].clear(FunctorResults<F>::kind(r));
    }

    __device__ __forceinline__ void merge(const sinter_term *terms) {
#pragma unroll
        for (int r = 0; r < count; ++r)
            if (terms[r].used)
                at[r].template merge<typename Arithmetic<typename F::element>::real>(
                    FunctorResults<F>::kind(r), terms[r].value);
    }
};

template <class F> struct TotalsFor<ForShare<F>> { using type = ShareTotals<ForShare<F>>; };

template <class F>
constexpr int PACKED_BLOCKS_PER_SM<ForShare<F>> = share_blocks_per_sm(F::signature());

template <class F, int MAX_LANES>
__device__ __forceinline__ void combine(const ShareTotals<F> &totals, int, const launch_io &io,
                                        int64_t, void *) {
    gather_shares<MAX_LANES>(totals.at, FunctorResults<F>(), io, blockIdx.x,
                             gridDim.x - (gridDim.x > 1));
}

} // namespace sinter

#endif
