// Steps 2 and 3 of order.h, inside the launch that did step 1.
//
// A block's tree crosses warps through shared memory first, and then one warp for each accumulator
// finishes with shuffles. Blocks publish their totals in slots that hold a marker while empty, and
// one more block polls the slots and marks them again while the others still work. The data is its
// own flag, which saves the fence and the atomic of a ticket counter. Only that one block ever
// waits, so the others always get to run.
#ifndef SINTER_REDUCTIONS_GPU_COMBINE_CUH
#define SINTER_REDUCTIONS_GPU_COMBINE_CUH

#include "reductions/gpu/primitives.cuh"

namespace sinter {

__device__ __forceinline__ void publish(sinter_pair *slot, double hi, double lo) {
    asm volatile("st.relaxed.gpu.global.v2.f64 [%0], {%1, %2};" ::"l"(slot), "d"(hi), "d"(lo)
                 : "memory");
}

__device__ __forceinline__ sinter_pair peek(const sinter_pair *slot) {
    sinter_pair value;
    asm volatile("ld.relaxed.gpu.global.v2.f64 {%0, %1}, [%2];"
                 : "=d"(value.hi), "=d"(value.lo)
                 : "l"(slot)
                 : "memory");
    return value;
}

// Each half is tested, so the 16 bytes need not arrive together.
__device__ __forceinline__ bool has_arrived(sinter_pair value) {
    return __double_as_longlong(value.hi) != REDUCE_EMPTY_SLOT &&
           __double_as_longlong(value.lo) != REDUCE_EMPTY_SLOT;
}

// One thread's running totals for functor F.
template <class F> struct Totals {
    static constexpr int count = F::signature().accumulators;
    sinter_pair at[at_least_one(count)];

    __device__ __forceinline__ Totals() {
#pragma unroll
        for (int r = 0; r < count; ++r)
            at[r] = sinter_identity(sinter_kind_of(F::signature(), r));
    }

    __device__ __forceinline__ void merge(int r, sinter_pair value) {
        at[r] = sinter_merge(sinter_kind_of(F::signature(), r), at[r], value);
    }

    __device__ __forceinline__ void merge(const sinter_term *terms) {
#pragma unroll
        for (int r = 0; r < count; ++r)
            if (terms[r].used)
                merge(r, terms[r].value);
    }
};

// The tree over one accumulator's lanes, by one warp. Its lane 0 gets the total.
template <int MAX_LANES>
__device__ __forceinline__ sinter_pair warp_tree(sinter_combine kind, const double2 *row,
                                                 int lanes) {
    constexpr int MAX_WARPS = MAX_LANES / WARP;
    sinter_pair part[MAX_WARPS];
#pragma unroll
    for (int w = 0; w < MAX_WARPS; ++w) {
        const double2 stored = row[w * WARP + threadIdx.x % WARP];
        part[w] = w * WARP < lanes ? sinter_pair{stored.x, stored.y} : sinter_identity(kind);
    }
#pragma unroll
    for (int half = MAX_WARPS / 2; half > 0; half /= 2)
#pragma unroll
        for (int w = 0; w < half; ++w)
            part[w] = sinter_merge(kind, part[w], part[w + half]);
    sinter_pair total = part[0];
#pragma unroll
    for (int half = WARP / 2; half > 0; half /= 2)
        total = sinter_merge(kind, total,
                             {__shfl_down_sync(WHOLE_WARP, total.hi, half),
                              __shfl_down_sync(WHOLE_WARP, total.lo, half)});
    return total;
}

// This thread's share of the blocks' totals.
template <class F>
__device__ __forceinline__ Totals<F> collect(sinter_pair *partials, int blocks, int lanes) {
    constexpr int COUNT = Totals<F>::count;
    constexpr int BATCH = at_least_one(4 / COUNT); // slots polled at once, for each accumulator
    const double empty = __longlong_as_double(REDUCE_EMPTY_SLOT);
    Totals<F> totals;
#pragma unroll 1
    for (int first = threadIdx.x; first < blocks; first += BATCH * lanes) {
        sinter_pair seen[BATCH][COUNT];
        bool complete;
        do {
            complete = true;
#pragma unroll
            for (int b = 0; b < BATCH; ++b)
#pragma unroll
                for (int r = 0; r < COUNT; ++r) {
                    const int block = first + b * lanes;
                    seen[b][r] =
                        peek(partials + r * ORDER_MAX_BLOCKS + (block < blocks ? block : first));
                    complete &= has_arrived(seen[b][r]);
                }
        } while (!complete);
#pragma unroll
        for (int b = 0; b < BATCH; ++b)
#pragma unroll
            for (int r = 0; r < COUNT; ++r)
                if (first + b * lanes < blocks) {
                    publish(partials + r * ORDER_MAX_BLOCKS + first + b * lanes, empty, empty);
                    totals.merge(r, seen[b][r]);
                }
    }
    return totals;
}

// Takes every thread's totals to the result. `lanes` is the block's size.
template <class F, int MAX_LANES>
__device__ __forceinline__ void combine(Totals<F> totals, int lanes, const launch_io &io,
                                        int64_t sites, void *control) {
    constexpr sinter_signature signature = F::signature();
    constexpr int COUNT = Totals<F>::count;
    if constexpr (COUNT > 0) {
        __shared__ double2 rows[COUNT][MAX_LANES];
        __shared__ double rounded[COUNT];
        const bool is_final = blockIdx.x == gridDim.x - 1;
        if (is_final && gridDim.x > 1)
            totals = collect<F>(io.partials, gridDim.x - 1, lanes);
#pragma unroll
        for (int r = 0; r < COUNT; ++r)
            rows[r][threadIdx.x] = {totals.at[r].hi, totals.at[r].lo};
        __syncthreads();
#pragma unroll 1
        for (int r = threadIdx.x / WARP; r < COUNT; r += lanes / WARP) {
            const sinter_pair total =
                warp_tree<MAX_LANES>(sinter_kind_of(signature, r), rows[r], lanes);
            if (threadIdx.x % WARP != 0)
                continue;
            if (!is_final)
                publish(io.partials + r * ORDER_MAX_BLOCKS + blockIdx.x, sinter_canonical(total.hi),
                        sinter_canonical(total.lo));
            else
                rounded[r] = sites > 0 ? sinter_rounded(total) : 0;
        }
        if (!is_final)
            return;
        if constexpr (COUNT > 1) // a single total is thread 0's own
            __syncthreads();

        if (threadIdx.x != 0)
            return;
        double results[COUNT];
#pragma unroll
        for (int r = 0; r < COUNT; ++r)
            results[r] = rounded[r];
        F::finish(results, (double)sites, control);
#pragma unroll
        for (int r = 0; r < signature.results; ++r)
            ((volatile double *)io.result)[r] = sinter_canonical(results[r]);
    }
}

} // namespace sinter

#endif
