// The passes of survey.h. A thread takes a row, but its whole warp compares a long one, where each
// entry is a search in another row.
#include "device/common/launchable.cuh"
#include "device/sparse/launchers.h"
#include "reductions/gpu/primitives.cuh"

namespace sinter {
namespace {

// The whole warp calls it.
__device__ void add_to(uint64_t *total, uint64_t own) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        own += __shfl_xor_sync(WHOLE_WARP, own, distance);
    if (threadIdx.x % WARP == 0 && own != 0)
        atomicAdd((unsigned long long *)total, own);
}

__global__ void survey_kernel(const __grid_constant__ csr_survey_plan plan) {
    await_previous_kernel();
    const csr_view &a = plan.matrix;
    const int lane = threadIdx.x % WARP;
    survey_findings found = survey_blank();
    int64_t first;
    const int64_t rows = survey_rows(&plan, &first);
    for (int64_t item = grid_first_item(); item - lane < rows; item += grid_size()) {
        const int64_t row = first + item;
        const bool is_shared =
            item < rows && survey_compares(&plan) &&
            csr_index(&a, a.offsets, row + 1) - csr_index(&a, a.offsets, row) > CSR_SHORT_ROW;
        // Apart, or what it finds in its own row would hide an earlier, shared one.
        survey_findings own = found;
        if (item < rows && !is_shared)
            survey_visit(&plan, row, 0, 1, &own);
        for (unsigned shared = __ballot_sync(WHOLE_WARP, is_shared); shared; shared &= shared - 1)
            survey_visit(&plan, row - lane + __ffs(shared) - 1, lane, WARP, &found);
#pragma unroll
        for (int fact = 0; fact < SURVEY_FACTS; ++fact)
            survey_offer(&found, (survey_fact)fact, own.least[fact]);
        found.fingerprint = own.fingerprint;
        found.skew = own.skew;
    }
    add_to(&plan.findings->fingerprint, found.fingerprint);
    add_to(&plan.findings->skew, found.skew);
#pragma unroll
    for (int fact = 0; fact < SURVEY_FACTS; ++fact) {
        unsigned long long least = found.least[fact];
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            least = min(least, __shfl_xor_sync(WHOLE_WARP, least, distance));
        if (lane == 0 && least != SURVEY_NOTHING)
            atomicMin((unsigned long long *)&plan.findings->least[fact], least);
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_csr_survey(const gpu_queue *queue, const csr_survey_plan *plan) {
    void *arguments[] = {(void *)plan};
    return gpu_launch_over(queue, sinter::launchable<sinter::survey_kernel>,
                           plan->pass == SURVEY_COLUMN ? 1 : plan->matrix.rows, arguments);
}
