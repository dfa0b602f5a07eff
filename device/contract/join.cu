// The small kernels around a contraction. The parts of a split sum are added by a thread for each
// element of c, or by a warp if there are many.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"

namespace sinter {
namespace {

template <contract_type TYPE>
__global__ void join_kernel(const __grid_constant__ contract_plan plan, int lanes) {
    using S = Sum<TYPE>;
    await_previous_kernel();
    const int64_t rows = plan.groups[GROUP_M].count, columns = plan.groups[GROUP_N].count;
    const int64_t outputs = rows * columns * plan.groups[GROUP_BATCH].count;
    const int lane = threadIdx.x % lanes;
    for (int64_t i = grid_first_item() / lanes; i < outputs; i += grid_size() / lanes) {
        S sum = {};
#pragma unroll 4
        for (int64_t split = lane; split < plan.splits; split += lanes)
            sum =
                Arithmetic<S>::add(sum, static_cast<const S *>(plan.partials)[split * outputs + i]);
        if (lanes > 1)
            sum = warp_sum(sum);
        if (lane == 0)
            Output<TYPE>(plan).template store<1>(
                plan.data[TENSOR_C] + plan_locate(&plan, GROUP_M, i % rows).of[TENSOR_C] +
                    plan_locate(&plan, GROUP_N, i / rows % columns).of[TENSOR_C] +
                    plan_locate(&plan, GROUP_BATCH, i / rows / columns).of[TENSOR_C],
                &sum);
    }
}

__global__ void blas_scalars_kernel(const __grid_constant__ blas_plan plan) {
    await_previous_kernel();
    blas_store_scalars(&plan, reinterpret_cast<double *>(plan.workspace));
}

#define JOIN(TYPE) launchable<join_kernel<TYPE>>
const gpu_kernel *const kernels[] = {EACH_CONTRACT_TYPE(JOIN)};

} // namespace
} // namespace sinter

cudaError_t gpu_contract_join(const gpu_queue *queue, const contract_plan *plan) {
    const int64_t outputs =
        plan->groups[GROUP_M].count * plan->groups[GROUP_N].count * plan->groups[GROUP_BATCH].count;
    int lanes = plan->splits > sinter::WARP && outputs < 4096 ? sinter::WARP : 1;
    void *arguments[] = {(void *)plan, &lanes};
    return gpu_launch_over(queue, sinter::kernels[plan->type], outputs * lanes, arguments);
}

cudaError_t gpu_store_blas_scalars(const gpu_queue *queue, const blas_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::launchable<sinter::blas_scalars_kernel>, 1, 1, 0, arguments);
}
