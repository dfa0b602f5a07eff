// The small kernels around a contraction. The parts of a split sum are added by a thread for each
// element or vector of c, or by a warp if there are many.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"

namespace sinter {
namespace {

struct Join {
    int inner_group; // along which the parts run: M or N
    fast_count inner, outer;
    int64_t outputs;
    int lane_bits; // 2^this threads share a sum
};

template <contract_type TYPE, int COUNT>
__global__ void join_kernel(const Join join, const __grid_constant__ contract_plan plan) {
    using S = Sum<TYPE>;
    await_previous_kernel();
    const int lanes = 1 << join.lane_bits, lane = threadIdx.x & (lanes - 1);
    for (int64_t first = (grid_first_item() >> join.lane_bits) * COUNT; first < join.outputs;
         first += (grid_size() >> join.lane_bits) * COUNT) {
        S sums[COUNT] = {};
#pragma unroll 4
        for (int64_t split = lane; split < plan.splits; split += lanes) {
            const auto part = reinterpret_cast<const Vector<S, COUNT> &>(
                static_cast<const S *>(plan.partials)[split * join.outputs + first]);
#pragma unroll
            for (int i = 0; i < COUNT; ++i)
                sums[i] = Arithmetic<S>::add(sums[i], part.at[i]);
        }
        if (COUNT == 1 && lanes > 1)
            sums[0] = warp_sum(sums[0]);
        int64_t rest = first;
        char *c = plan.data[TENSOR_C];
        c += plan_locate(&plan, join.inner_group, take_digit(&rest, join.inner)).of[TENSOR_C];
        c += plan_locate(&plan, GROUP_N - join.inner_group, take_digit(&rest, join.outer))
                 .of[TENSOR_C];
        c += plan_locate(&plan, GROUP_BATCH, rest).of[TENSOR_C];
        if (lane == 0)
            Output<TYPE>(plan).template store<COUNT>(c, sums);
    }
}

__global__ void blas_scalars_kernel(const __grid_constant__ blas_plan plan) {
    await_previous_kernel();
    blas_store_scalars(&plan, reinterpret_cast<double *>(plan.workspace));
}

#define JOIN(TYPE) \
    { launchable<join_kernel<TYPE, 1>>, launchable<join_kernel<TYPE, 16 / sum_bytes_of(TYPE)>> }
const gpu_kernel *const kernels[][2] = {EACH_CONTRACT_TYPE(JOIN)};

} // namespace
} // namespace sinter

cudaError_t gpu_contract_join(const gpu_queue *queue, const contract_plan *plan) {
    constexpr int WARP_BITS = 5, FEW_OUTPUTS = 4096, MANY_OUTPUTS = 1 << 16;
    const bool is_streamed = plan->kernel == KERNEL_STREAMED;
    const int inner = is_streamed && plan->streamed.c_runs_along_n ? GROUP_N : GROUP_M;
    const int64_t outputs = plan_outputs(plan);
    sinter::Join join = {inner, count_of(plan->groups[inner].count),
                         count_of(plan->groups[GROUP_N - inner].count), outputs,
                         plan->splits > sinter::WARP && outputs < FEW_OUTPUTS ? WARP_BITS : 0};
    const bool by_vectors = is_streamed && plan->streamed.piece_of_a == 1 &&
                            plan->is_vector[TENSOR_C] && outputs >= MANY_OUTPUTS;
    void *arguments[] = {&join, (void *)plan};
    return gpu_launch_over(queue, sinter::kernels[plan->type][by_vectors],
                           by_vectors ? outputs / (16 / sum_bytes_of(plan->type))
                                      : outputs << join.lane_bits,
                           arguments);
}

cudaError_t gpu_store_blas_scalars(const gpu_queue *queue, const blas_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::launchable<sinter::blas_scalars_kernel>, 1, 1, 0, arguments);
}
