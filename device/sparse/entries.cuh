// What both product kernels do with a matrix's entries.
#ifndef SINTER_DEVICE_SPARSE_ENTRIES_CUH
#define SINTER_DEVICE_SPARSE_ENTRIES_CUH

#include "device/common/launchable.cuh"
#include "device/sparse/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {

// The matrix is read once: keep it from pushing the vectors out of the cache.
template <class T> __device__ __forceinline__ T load_entry(const T *address) {
    if constexpr (Arithmetic<T>::is_complex)
        return {__ldcs(&address->re), __ldcs(&address->im)};
    else
        return __ldcs(address);
}

// The products of entries at + first, at + first + STEP, ..., with all loads in flight at once.
// Past `count` entries they repeat the last one, because a branch would keep the loads apart.
template <class Index, int STEP, class T, int DEPTH>
__device__ __forceinline__ void load_products(const csr_multiply_plan &plan, int64_t at, int first,
                                              int count, T (&products)[DEPTH]) {
    const Index *columns = static_cast<const Index *>(plan.matrix.columns) + at;
    const T *values = static_cast<const T *>(plan.matrix.values) + at;
    Index column[DEPTH];
#pragma unroll
    for (int d = 0; d < DEPTH; ++d)
        column[d] = __ldcs(columns + min(d * STEP + first, count - 1));
    __syncwarp(); // or ptxas starts gathering before it has asked for all the columns
#pragma unroll
    for (int d = 0; d < DEPTH; ++d)
        products[d] = load_entry(values + min(d * STEP + first, count - 1));
#pragma unroll
    for (int d = 0; d < DEPTH; ++d)
        products[d] = Arithmetic<T>::mul(products[d],
                                         static_cast<const T *>(plan.x)[column[d] * plan.x_stride]);
}

} // namespace sinter

#endif
