// The copy for any strides, and the one that converts. A thread moves a few items straight from one
// view to the other, with all its loads in flight at once. Neighbouring threads take neighbours in
// the destination.
#include "device/slice/units.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

namespace sinter {
namespace {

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

// Where this block's tile has each of the items `index`. One pass reads each axis once.
__device__ __forceinline__ void locate_items(const copy_plan &plan, uint32_t (&index)[COPY_DEPTH],
                                             copy_offsets (&at)[COPY_DEPTH]) {
    const copy_offsets tile = copy_locate(&plan, plan.tiles, blockIdx.x);
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        at[d] = tile;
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

template <class From, class To, int N>
__global__ void __launch_bounds__(COPY_THREADS)
    direct_kernel(const __grid_constant__ copy_plan plan) {
    await_previous_kernel();
    uint32_t index[COPY_DEPTH];
    copy_offsets at[COPY_DEPTH];
    Numbers<From, N> values[COPY_DEPTH];
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        index[d] = min(d * COPY_THREADS + threadIdx.x, plan.items.count - 1);
    locate_items(plan, index, at);
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        values[d] = *reinterpret_cast<const Numbers<From, N> *>(plan.from + at[d].from);
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d) {
        Numbers<To, N> result;
#pragma unroll
        for (int i = 0; i < N; ++i)
            if constexpr (std::is_same_v<From, To>)
                result.at[i] = values[d].at[i];
            else
                result.at[i] = converted<To>(values[d].at[i]);
        if (d * COPY_THREADS + threadIdx.x < plan.items.count)
            *reinterpret_cast<Numbers<To, N> *>(plan.to + at[d].to) = result;
    }
}

#define MOVER(T) launchable<direct_kernel<T, T, 1>>
const gpu_kernel *const movers[] = {EACH_UNIT(MOVER)};

// A format has no conversion to itself.
template <class From, class To, int N> constexpr const gpu_kernel *converter() {
    if constexpr (std::is_same_v<From, To>)
        return nullptr;
    else
        return launchable<direct_kernel<From, To, N>>;
}
#define CONVERTERS(From, To) \
    { converter<From, To, 1>(), converter<From, To, COPY_CONVERTED_AT_ONCE>() }
#define CONVERTERS_FROM(From)                                                           \
    CONVERTERS(From, __half), CONVERTERS(From, __nv_bfloat16), CONVERTERS(From, float), \
        CONVERTERS(From, double)
const gpu_kernel *const converters[FORMATS * FORMATS][2] = {
    CONVERTERS_FROM(__half), CONVERTERS_FROM(__nv_bfloat16), CONVERTERS_FROM(float),
    CONVERTERS_FROM(double)};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_direct(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    return launch_copy(
        queue,
        plan->kernel == COPY_DIRECT
            ? movers[unit_index(plan)]
            : converters[plan->from_format * FORMATS + plan->to_format][plan->unit > 1],
        plan);
}
