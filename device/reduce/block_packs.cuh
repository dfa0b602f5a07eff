// How both block kernels move a pack of each of a plan's vectors.
#ifndef SINTER_DEVICE_REDUCE_BLOCK_PACKS_CUH
#define SINTER_DEVICE_REDUCE_BLOCK_PACKS_CUH

#include "device/common/launchable.cuh"
#include "device/reduce/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {

// Whether pack `index` is whole and aligned. If not, it moves element by element.
template <class T>
__device__ __forceinline__ bool moves_whole(const block_plan &plan, int64_t index) {
    return plan.aligned && (index + 1) * Pack<T>::size <= plan.order.sites;
}

// Of the first `count` vectors. What lies past their end reads as 0.
template <bool WHOLE, class T, int MOST>
__device__ __forceinline__ void load_packs(void *const *vectors, int count, int64_t index,
                                           int64_t length, Pack<T> (&packs)[MOST]) {
#pragma unroll
    for (int v = 0; v < MOST; ++v) {
        if (WHOLE && v < count)
            packs[v] = static_cast<const Pack<T> *>(vectors[v])[index];
#pragma unroll
        for (int e = 0; e < Pack<T>::size && !WHOLE; ++e) {
            const int64_t at = index * Pack<T>::size + e;
            packs[v].at[e] =
                v < count && at < length ? static_cast<const T *>(vectors[v])[at] : T{};
        }
    }
}

} // namespace sinter

#endif
