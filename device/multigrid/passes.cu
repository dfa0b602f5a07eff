// A kernel for each pass of set-up.
#include "device/bsr/walk.cuh"
#include "device/multigrid/formulas/aggregation.h"
#include "device/multigrid/formulas/import.h"
#include "device/multigrid/formulas/prolongator.h"
#include "device/multigrid/formulas/smoother.h"
#include "device/multigrid/launchers.h"
#include "device/multigrid/peak.cuh"

namespace sinter {
namespace {

// BLOCK and MODES are those of a real level, or 0 for any.
template <class Plan, class Pass, int BLOCK, int MODES>
__global__ void pass_kernel(const __grid_constant__ Plan plan, int lanes) {
    await_previous_kernel();
    const pass_frame &frame = plan.frame;
    const level_kind kind = BLOCK ? level_kind{false, BLOCK, MODES} : frame.kind;
    uint32_t peaks[2] = {0, 0};
    walk_pattern(frame.walked, frame.items, BLOCK == 1 ? 1 : frame.lines, lanes,
                 [&](int32_t index, row_share share) {
                     Pass::visit(&plan, {index, share, kind, peaks});
                 });
    if (frame.peaks) {
        raise_peak(&frame.peaks[0], peaks[0]);
        raise_peak(&frame.peaks[1], peaks[1]);
    }
}

template <class Pass, class Plan>
cudaError_t launch_pass(const gpu_queue *queue, const Plan *plan) {
    const pass_frame &frame = plan->frame;
    const auto is_real_with = [&](int block, int modes) {
        return !frame.kind.is_complex && frame.kind.block == block && frame.kind.modes == modes;
    };
    int lanes = lanes_for(frame.walked, 8);
    void *arguments[] = {(void *)plan, &lanes};
    return gpu_launch_over(queue,
                           is_real_with(1, 1)   ? launchable<pass_kernel<Plan, Pass, 1, 1>>
                           : is_real_with(3, 6) ? launchable<pass_kernel<Plan, Pass, 3, 6>>
                           : is_real_with(6, 6) ? launchable<pass_kernel<Plan, Pass, 6, 6>>
                                                : launchable<pass_kernel<Plan, Pass, 0, 0>>,
                           frame.items * lanes, arguments);
}

// clang-format off
#define PASS_TYPE(NAME, function)                                                 \
    struct function##_pass {                                                      \
        template <class Plan> SINTER_INLINE void visit(const Plan *plan, pass_item item) { \
            function(plan, item);                                                 \
        }                                                                         \
    };
IMPORT_PASSES(PASS_TYPE)
SMOOTHER_PASSES(PASS_TYPE)
AGGREGATION_PASSES(PASS_TYPE)
PROLONGATOR_PASSES(PASS_TYPE)

} // namespace
} // namespace sinter

#define PASS_CASE(NAME, function) \
    case NAME: return sinter::launch_pass<sinter::function##_pass>(queue, plan);
#define FAMILY_LAUNCHER(family, PASSES)                                                  \
    cudaError_t gpu_##family##_pass(const gpu_queue *queue, const family##_plan *plan) { \
        switch (plan->frame.pass) { PASSES(PASS_CASE) }                                  \
        return cudaErrorInvalidValue;                                                    \
    }
FAMILY_LAUNCHER(import, IMPORT_PASSES)
FAMILY_LAUNCHER(smoother, SMOOTHER_PASSES)
FAMILY_LAUNCHER(aggregation, AGGREGATION_PASSES)
FAMILY_LAUNCHER(prolongator, PROLONGATOR_PASSES)
// clang-format on
