// Sums across a warp, for real and complex numbers, and joins across other groups of threads.
#ifndef SINTER_DEVICE_COMMON_WARP_CUH
#define SINTER_DEVICE_COMMON_WARP_CUH

#include "reductions/gpu/primitives.cuh"

#include <type_traits>

namespace sinter {

// Through a shuffle, so that the compiler knows it to be the same across the warp.
__device__ __forceinline__ int own_warp() {
    return __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
}

template <class T> __device__ __forceinline__ T across_warp(T value, int distance) {
    if constexpr (Arithmetic<T>::is_complex)
        return {across_warp(value.re, distance), across_warp(value.im, distance)};
    else
        return __shfl_xor_sync(WHOLE_WARP, value, distance);
}

template <class T> __device__ __forceinline__ T from_lane(T value, int lane) {
    if constexpr (std::is_class_v<T>) // complex
        return {from_lane(value.re, lane), from_lane(value.im, lane)};
    else
        return __shfl_sync(WHOLE_WARP, value, lane);
}

// Lane i takes lane i + 16, then i + 8, and so on. Every lane gets the total.
template <class T> __device__ __forceinline__ T warp_sum(T sum) {
#pragma unroll
    for (int half = WARP / 2; half > 0; half /= 2)
        sum = Arithmetic<T>::add(sum, across_warp(sum, half));
    return sum;
}

// Joins the values of each group of `lanes` threads, a power of two up to the block, and gives all
// of them the result. The whole block calls it. `parts` is shared memory with room for each warp.
template <class T, class Join>
__device__ __forceinline__ T across_lanes(T value, int lanes, T *parts, Join join) {
    for (int half = min(lanes, WARP) / 2; half > 0; half /= 2)
        value = join(value, __shfl_xor_sync(WHOLE_WARP, value, half));
    if (lanes <= WARP)
        return value;
    if (threadIdx.x % WARP == 0)
        parts[threadIdx.x / WARP] = value;
    __syncthreads();
    const T *own = parts + threadIdx.x / lanes * (lanes / WARP);
    value = own[0];
    for (int warp = 1; warp < lanes / WARP; ++warp)
        value = join(value, own[warp]);
    __syncthreads();
    return value;
}

} // namespace sinter

#endif
