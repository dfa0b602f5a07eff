// The small kernels around a contraction. The parts of a split sum are added by a thread for each
// element of c, or by a warp if there are many.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"

namespace sinter {
namespace {

template <job_type TYPE>
__global__ void join_kernel(const __grid_constant__ contract_job job, int lanes) {
    using S = Sum<TYPE>;
    await_previous_kernel();
    const int64_t rows = job.groups[GROUP_M].count, columns = job.groups[GROUP_N].count;
    const int64_t outputs = rows * columns * job.groups[GROUP_BATCH].count;
    const int lane = threadIdx.x % lanes;
    for (int64_t i = grid_first_item() / lanes; i < outputs; i += grid_size() / lanes) {
        S sum = {};
#pragma unroll 4
        for (int64_t split = lane; split < job.splits; split += lanes)
            sum =
                Arithmetic<S>::add(sum, static_cast<const S *>(job.partials)[split * outputs + i]);
        if (lanes > 1)
            sum = warp_sum(sum);
        if (lane == 0)
            Output<TYPE>(job).template store<1>(
                job.data[TENSOR_C] + job_locate(&job, GROUP_M, i % rows).of[TENSOR_C] +
                    job_locate(&job, GROUP_N, i / rows % columns).of[TENSOR_C] +
                    job_locate(&job, GROUP_BATCH, i / rows / columns).of[TENSOR_C],
                &sum);
    }
}

__global__ void blas_scalars_kernel(const __grid_constant__ blas_product product) {
    await_previous_kernel();
    blas_store_scalars(&product, reinterpret_cast<double *>(product.workspace));
}

#define JOIN(TYPE) launchable<join_kernel<TYPE>>
const gpu_kernel *const kernels[] = {EACH_JOB_TYPE(JOIN)};

} // namespace
} // namespace sinter

cudaError_t gpu_contract_join(const gpu_queue *queue, const contract_job *job) {
    const int64_t outputs =
        job->groups[GROUP_M].count * job->groups[GROUP_N].count * job->groups[GROUP_BATCH].count;
    int lanes = job->splits > sinter::WARP && outputs < 4096 ? sinter::WARP : 1;
    void *arguments[] = {(void *)job, &lanes};
    return gpu_launch_over(queue, sinter::kernels[job->type], outputs * lanes, arguments);
}

cudaError_t gpu_store_blas_scalars(const gpu_queue *queue, const blas_product *product) {
    void *arguments[] = {(void *)product};
    return gpu_launch(queue, sinter::launchable<sinter::blas_scalars_kernel>, 1, 1, 0, arguments);
}
