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
            result.at[i] = copied<To>(values[d].at[i]);
        if (has_item(plan, d))
            *reinterpret_cast<Numbers<To, N> *>(plan.to + at[d].to) = result;
    }
}

#define MOVER(T) launchable<direct_kernel<T, T, 1>>
const gpu_kernel *const movers[] = {EACH_UNIT(MOVER)};

#define CONVERTERS(From, To)                                            \
    {                                                                   \
        launchable<direct_kernel<From, To, 1>>,                         \
            launchable<direct_kernel<From, To, COPY_CONVERTED_AT_ONCE>> \
    }
const gpu_kernel *const converters[][2] = {EACH_CONVERSION(CONVERTERS)};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_direct(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    if (plan->kernel == COPY_DIRECT)
        return launch_copy(queue, movers[unit_index(plan)], plan);
    return launch_copy(queue, converters[conversion_index(plan)][plan->unit > 1], plan);
}
