// What the kernels share whose threads take a few items straight from one view to the other.
#ifndef SINTER_DEVICE_SLICE_ITEMS_CUH
#define SINTER_DEVICE_SLICE_ITEMS_CUH

#include "device/slice/units.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

namespace sinter {

template <class T, int N>
struct alignas(sizeof(T) * N < COPY_CHUNK ? sizeof(T) * N : size_t{COPY_CHUNK}) Numbers {
    T at[N];
};

// Through float, which holds both 16-bit types, unless a double would be rounded twice. NaN gets
// the bits that the CPU gives it.
template <class To, class From> __device__ __forceinline__ To converted(From value) {
    using Wide = std::conditional_t<sizeof(From) == sizeof(double), double, float>;
    const Wide wide = (Wide)value;
    if constexpr (std::is_same_v<To, __half>)
        return wide != wide ? __ushort_as_half(0x7e00) : __half(wide);
    else if constexpr (std::is_same_v<To, __nv_bfloat16>)
        return wide != wide ? __ushort_as_bfloat16(0x7fc0) : __nv_bfloat16(wide);
    else if constexpr (std::is_same_v<To, float>)
        return wide != wide ? __uint_as_float(0x7fc00000) : (float)wide;
    else
        return wide != wide ? __longlong_as_double(0x7ff8000000000000) : (double)wide;
}

template <class To, class From> __device__ __forceinline__ To copied(From value) {
    if constexpr (std::is_same_v<From, To>)
        return value;
    else
        return converted<To>(value);
}

// M(From, To) for each two different real types, in the order of conversion_index.
#define EACH_CONVERSION(M)                                                                      \
    M(__half, __nv_bfloat16), M(__half, float), M(__half, double), M(__nv_bfloat16, __half),    \
        M(__nv_bfloat16, float), M(__nv_bfloat16, double), M(float, __half),                    \
        M(float, __nv_bfloat16), M(float, double), M(double, __half), M(double, __nv_bfloat16), \
        M(double, float)

inline int conversion_index(const copy_plan *plan) {
    const int from = plan->from_type - SINTER_F16, to = plan->to_type - SINTER_F16;
    return from * (REAL_TYPES - 1) + to - (to > from);
}

// Where this thread's items are. One that is past the tile's end stands for the last. One pass
// reads each axis once.
__device__ __forceinline__ void locate_items(const copy_plan &plan,
                                             copy_offsets (&at)[COPY_DEPTH]) {
    const copy_offsets tile = copy_locate(&plan, plan.tiles, blockIdx.x);
    uint32_t index[COPY_DEPTH];
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d) {
        index[d] = min(d * COPY_THREADS + threadIdx.x, plan.items.count - 1);
        at[d] = tile;
    }
#pragma unroll 1
    for (int a = plan.items.first; a < plan.items.first + plan.items.rank; ++a) {
        const copy_axis axis = plan.axes[a];
#pragma unroll
        for (int d = 0; d < COPY_DEPTH; ++d) { // within a tile, no item moves back
            const uint32_t outer = quotient(index[d], axis.count);
            const uint32_t position = index[d] - outer * axis.count.value;
            at[d].from += position * axis.from;
            at[d].to += position * axis.to;
            index[d] = outer;
        }
    }
}

__device__ __forceinline__ bool has_item(const copy_plan &plan, int d) {
    return d * COPY_THREADS + threadIdx.x < plan.items.count;
}

} // namespace sinter

#endif
