// The copy for any strides, and the one that converts. A thread moves a few items straight from one
// view to the other, with all its loads in flight at once. Neighbouring threads take neighbours in
// the destination.
#include "device/slice/items.cuh"

namespace sinter {
namespace {

template <class From, class To, int N>
__global__ void __launch_bounds__(COPY_THREADS)
    direct_kernel(const __grid_constant__ copy_plan plan) {
    await_previous_kernel();
    copy_offsets at[COPY_DEPTH];
    Numbers<From, N> values[COPY_DEPTH];
    locate_items(plan, at);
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
        if (has_item(plan, d))
            *reinterpret_cast<Numbers<To, N> *>(plan.to + at[d].to) = result;
    }
}

#define MOVER(T) launchable<direct_kernel<T, T, 1>>
const gpu_kernel *const movers[] = {EACH_UNIT(MOVER)};

// A type has no conversion to itself.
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
const gpu_kernel *const converters[REAL_TYPES * REAL_TYPES][2] = {
    CONVERTERS_FROM(__half), CONVERTERS_FROM(__nv_bfloat16), CONVERTERS_FROM(float),
    CONVERTERS_FROM(double)};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_direct(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    if (plan->kernel == COPY_DIRECT)
        return launch_copy(queue, movers[unit_index(plan)], plan);
    const int pair = (plan->from_type - SINTER_F16) * REAL_TYPES + (plan->to_type - SINTER_F16);
    return launch_copy(queue, converters[pair][plan->unit > 1], plan);
}
