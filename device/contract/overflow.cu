// The two steps of overflow.h. A warp shares each sum that has to be added.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"
#include "device/contract/formulas/overflow.h"
#include "reductions/counts.h"

namespace sinter {
namespace {

constexpr int THREADS = 256;

__global__ void __launch_bounds__(THREADS)
    shrink_kernel(const __grid_constant__ contract_plan plan) {
    await_previous_kernel();
    const int lane = threadIdx.x % WARP;
    const int64_t count = plan.groups[GROUP_M].count;
    for (int64_t first = grid_first_item() - lane; first < count; first += grid_size()) {
        const bool overflowed = first + lane < count && early_sum_check(&plan, first + lane);
        for (unsigned left = __ballot_sync(WHOLE_WARP, overflowed); left; left &= left - 1) {
            const int owner = __ffs(left) - 1;
            const sinter_c128 shrunk = warp_sum(shrunk_terms(&plan, first + owner, lane, WARP));
            if (lane == owner)
                early_sum_replace(&plan, first + owner, shrunk);
        }
    }
}

__global__ void __launch_bounds__(THREADS)
    excess_kernel(const __grid_constant__ contract_plan plan) {
    await_previous_kernel();
    if (!*plan.overflow.any_marked)
        return;
    const int lane = threadIdx.x % WARP;
    for (int64_t i = grid_first_item() / WARP; i < plan_outputs(&plan); i += grid_size() / WARP) {
        const tensor_offsets output = output_locate(&plan, i);
        const sinter_c128 excess = warp_sum(excess_terms(&plan, output, lane, WARP));
        if (lane == 0)
            excess_add(&plan, output, excess);
    }
}

const gpu_kernel *const kernels[] = {launchable<shrink_kernel>, launchable<excess_kernel>};

} // namespace
} // namespace sinter

// The second step nearly always finds nothing to do, so its grid is small.
cudaError_t gpu_contract_overflow(const gpu_queue *queue, const contract_plan *plan) {
    using namespace sinter;
    const bool adds = plan->role == ROLE_ADD_EXCESS;
    const int64_t outputs =
        plan->groups[GROUP_M].count * plan->groups[GROUP_N].count * plan->groups[GROUP_BATCH].count;
    const int64_t blocks = least_of(divide_up(outputs, adds ? THREADS / WARP : THREADS),
                                    (adds ? 2 : 8) * queue->processors);
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, kernels[adds], (unsigned)blocks, THREADS, 0, arguments);
}
