// Sums across a warp, for real and complex numbers.
#ifndef SINTER_DEVICE_COMMON_WARP_CUH
#define SINTER_DEVICE_COMMON_WARP_CUH

#include "reductions/gpu/primitives.cuh"

namespace sinter {

template <class T> __device__ __forceinline__ T across_warp(T value, int distance) {
    if constexpr (Arithmetic<T>::is_complex)
        return {across_warp(value.re, distance), across_warp(value.im, distance)};
    else
        return __shfl_xor_sync(WHOLE_WARP, value, distance);
}

// Lane i takes lane i + 16, then i + 8, and so on. Every lane gets the total.
template <class T> __device__ __forceinline__ T warp_sum(T sum) {
#pragma unroll
    for (int half = WARP / 2; half > 0; half /= 2)
        sum = Arithmetic<T>::add(sum, across_warp(sum, half));
    return sum;
}

} // namespace sinter

#endif
