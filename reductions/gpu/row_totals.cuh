// The totals of a row's terms, in the order of row_order.h.
//
// Run k of lane i is run k * lanes + i of its segment. So to fold the segment is to fold each
// thread's runs, then the warps, then the lanes of a warp, and last the quads of a run.
#ifndef SINTER_REDUCTIONS_GPU_ROW_TOTALS_CUH
#define SINTER_REDUCTIONS_GPU_ROW_TOTALS_CUH

#include "reductions/gpu/primitives.cuh"
#include "reductions/row_plan.h"

namespace sinter {

__device__ __forceinline__ double merged(sinter_combine kind, double a, double b) {
    return row_merge(kind, a, b);
}

__device__ __forceinline__ float merged(sinter_combine kind, float a, float b) {
    if (kind == SINTER_MINIMUM)
        asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    else if (kind == SINTER_MAXIMUM)
        asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    else
        a += b;
    return a;
}

// Folds part(0) to part(N - 1). The last addition of a fold joins the even places and the odd ones,
// and so on down.
template <int N, int FIRST = 0, int STEP = 1, class Part>
__device__ __forceinline__ auto folded(sinter_combine kind, Part part) {
    if constexpr (STEP >= N)
        return part(FIRST);
    else
        return merged(kind, folded<N, FIRST, 2 * STEP>(kind, part),
                      folded<N, FIRST + STEP, 2 * STEP>(kind, part));
}

// Numbers that move and merge side by side.
template <class Real, int N>
struct alignas((N & -N) * sizeof(Real) < 16 ? (N & -N) * sizeof(Real) : 16) SideBySide {
    Real at[N];

    friend __device__ __forceinline__ SideBySide merged(sinter_combine kind, SideBySide a,
                                                        SideBySide b) {
#pragma unroll
        for (int i = 0; i < N; ++i)
            a.at[i] = merged(kind, a.at[i], b.at[i]);
        return a;
    }
};

// What merges segments. Extremes are exact in any type.
template <class Real, sinter_combine KIND> struct Widened { using type = Real; };
template <class Real> struct Widened<Real, SINTER_SUM> { using type = double; };

// One thread's part of COUNT totals, over RUNS runs of RUN elements.
template <class Real, sinter_combine KIND, int COUNT, int RUN, int RUNS> struct RowTotals {
    // A sum keeps apart what the order adds later: the quads of a run, and the first half's runs.
    static constexpr int QUADS = KIND == SINTER_SUM ? RUN / ROW_QUAD : 1;
    static constexpr int SLOTS = KIND == SINTER_SUM ? at_least_one(RUNS / 2) : 1;
    static constexpr int MAX_WARPS = ROW_SEGMENT / (RUN * RUNS) / WARP;
    static constexpr int MAX_SEGMENTS = ROW_MAX_THREADS / WARP / MAX_WARPS;
    using Parts = SideBySide<Real, COUNT * QUADS>;
    using Wide = typename Widened<Real, KIND>::type;
    Real parts[COUNT][QUADS][SLOTS];

    __device__ __forceinline__ RowTotals() {
#pragma unroll
        for (int i = 0; i < COUNT * QUADS * SLOTS; ++i)
            parts[i / SLOTS / QUADS][i / SLOTS % QUADS][i % SLOTS] = (Real)sinter_identity(KIND).hi;
    }

    // Runs come in order.
    __device__ __forceinline__ void add_run(int k,
                                            const Real (&terms)[RUN][SINTER_MAX_STEP_TOTALS]) {
#pragma unroll
        for (int t = 0; t < COUNT; ++t)
#pragma unroll
            for (int e = 0; e < RUN; e += ROW_QUAD) {
                const Real quad = merged(KIND, merged(KIND, terms[e][t], terms[e + 1][t]),
                                         merged(KIND, terms[e + 2][t], terms[e + 3][t]));
                Real &part = parts[t][e / ROW_QUAD % QUADS][k % SLOTS];
                part = k < SLOTS && e / ROW_QUAD < QUADS ? quad : merged(KIND, part, quad);
            }
    }

    // From the same lane of each warp.
    template <int WARPS>
    static __device__ __forceinline__ Parts across_warps(int warps, const Parts *first) {
        if constexpr (WARPS < MAX_WARPS)
            if (warps > WARPS)
                return across_warps<2 * WARPS>(warps, first);
        return folded<WARPS>(KIND, [&](int w) { return first[w * WARP]; });
    }

    // The whole block calls these. Each of the `lanes` threads of a segment gets its totals.
    __device__ __forceinline__ void across_segment(int lanes, Real *shared, Real *totals) {
        Parts own;
#pragma unroll
        for (int i = 0; i < COUNT * QUADS; ++i)
            own.at[i] = folded<SLOTS>(KIND, [&](int k) { return parts[i / QUADS][i % QUADS][k]; });
        if (lanes > WARP) {
            Parts *all = reinterpret_cast<Parts *>(shared);
            all[threadIdx.x] = own;
            __syncthreads();
            own = across_warps<2>(lanes / WARP, all + (threadIdx.x & -lanes) + threadIdx.x % WARP);
            __syncthreads();
        }
#pragma unroll
        for (int half = WARP / 2; half > 0; half /= 2)
            if (half < lanes)
#pragma unroll
                for (int i = 0; i < COUNT * QUADS; ++i)
                    own.at[i] =
                        merged(KIND, own.at[i], __shfl_xor_sync(WHOLE_WARP, own.at[i], half));
#pragma unroll
        for (int t = 0; t < COUNT; ++t)
            totals[t] = folded<QUADS>(KIND, [&](int q) { return own.at[t * QUADS + q]; });
    }

    // For a block that holds several segments, all of one row.
    __device__ __forceinline__ void across_block(int lane_bits, int segments, Real *shared,
                                                 Real *totals) {
        if (threadIdx.x % (1 << lane_bits) == 0)
#pragma unroll
            for (int t = 0; t < COUNT; ++t)
                shared[(threadIdx.x >> lane_bits) * COUNT + t] = totals[t];
        __syncthreads();
#pragma unroll
        for (int t = 0; t < COUNT; ++t)
            totals[t] = (Real)folded<MAX_SEGMENTS>(KIND, [&](int s) {
                return (Wide)(s < segments ? shared[s * COUNT + t]
                                           : (Real)sinter_identity(KIND).hi);
            });
        __syncthreads();
    }
};

} // namespace sinter

#endif
