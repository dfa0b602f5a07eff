// A thread moves a few units that are a block apart. It reads all their indices and then all their
// data, so that the loads of each kind are in flight together.
#include "device/slice/units.cuh"

namespace sinter {
namespace {

constexpr int BLOCK_UNITS = COPY_THREADS * COPY_DEPTH;

template <class Unit>
__global__ void __launch_bounds__(COPY_THREADS)
    gather_kernel(const __grid_constant__ gather_plan plan) {
    const int64_t first = (int64_t)blockIdx.x * BLOCK_UNITS + threadIdx.x;
    gather_place at[COPY_DEPTH];
    // Past the end it loads the last unit again, because a branch would keep the loads apart.
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        at[d] = gather_locate(&plan, min(first + d * COPY_THREADS, plan.units - 1));
    await_previous_kernel();

    int64_t indices[COPY_DEPTH];
    Unit units[COPY_DEPTH] = {};
    int64_t missed = 0; // which is always in range
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        indices[d] = gather_index(&plan, at[d]);
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d) {
        const char *source = gather_source(&plan, at[d], indices[d]);
        if (source)
            units[d] = *reinterpret_cast<const Unit *>(source);
        else
            missed = indices[d];
    }
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        if (first + d * COPY_THREADS < plan.units)
            *reinterpret_cast<Unit *>(plan.to + at[d].to) = units[d];

    // One write to the host for each warp is enough.
    const unsigned lanes_that_missed = __ballot_sync(WHOLE_WARP, missed != 0);
    if ((int)threadIdx.x % WARP + 1 == __ffs(lanes_that_missed)) {
        *plan.fault = {missed, plan.extent};
        __threadfence_system();
    }
}

#define GATHER(T) launchable<gather_kernel<T>>
const gpu_kernel *const kernels[] = {EACH_UNIT(GATHER)};

} // namespace
} // namespace sinter

cudaError_t gpu_gather(const gpu_queue *queue, const gather_plan *plan) {
    using namespace sinter;
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, kernels[__builtin_ctz(plan->unit_bytes)],
                      (unsigned)((plan->units - 1) / BLOCK_UNITS + 1), COPY_THREADS, 0, arguments);
}
