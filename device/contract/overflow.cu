// The two steps of overflow.h. A warp shares each sum that has to be added.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"
#include "device/contract/formulas/overflow.h"
#include "reductions/counts.h"

namespace sinter {
namespace {

constexpr int THREADS = 256;

__global__ void __launch_bounds__(THREADS) shrink_kernel(const __grid_constant__ contract_job job) {
    await_previous_kernel();
    const int lane = threadIdx.x % WARP;
    const int64_t count = job.groups[GROUP_M].count;
    for (int64_t first = grid_first_item() - lane; first < count; first += grid_size()) {
        const bool overflowed = first + lane < count && early_sum_check(&job, first + lane);
        for (unsigned left = __ballot_sync(WHOLE_WARP, overflowed); left; left &= left - 1) {
            const int owner = __ffs(left) - 1;
            const sinter_c128 shrunk = warp_sum(shrunk_terms(&job, first + owner, lane, WARP));
            if (lane == owner)
                early_sum_replace(&job, first + owner, shrunk);
        }
    }
}

__global__ void __launch_bounds__(THREADS) excess_kernel(const __grid_constant__ contract_job job) {
    await_previous_kernel();
    if (!*job.overflow.any_marked)
        return;
    const int lane = threadIdx.x % WARP;
    for (int64_t i = grid_first_item() / WARP; i < job_outputs(&job); i += grid_size() / WARP) {
        const job_offsets output = output_locate(&job, i);
        const sinter_c128 excess = warp_sum(excess_terms(&job, output, lane, WARP));
        if (lane == 0)
            excess_add(&job, output, excess);
    }
}

const gpu_kernel *const kernels[] = {launchable<shrink_kernel>, launchable<excess_kernel>};

} // namespace
} // namespace sinter

// The second step nearly always finds nothing to do, so its grid is small.
cudaError_t gpu_contract_overflow(const gpu_queue *queue, const contract_job *job) {
    using namespace sinter;
    const bool adds = job->role == ROLE_ADD_EXCESS;
    const int64_t outputs =
        job->groups[GROUP_M].count * job->groups[GROUP_N].count * job->groups[GROUP_BATCH].count;
    const int64_t blocks = least_of(divide_up(outputs, adds ? THREADS / WARP : THREADS),
                                    (adds ? 2 : 8) * queue->processors);
    void *arguments[] = {(void *)job};
    return gpu_launch(queue, kernels[adds], (unsigned)blocks, THREADS, 0, arguments);
}
