// Finds an index of a group in two tensors, as plan_locate does, but with no loop and no look-up of
// parameters. A gathering warp has no other to hide its latencies.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_LOCATOR_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_LOCATOR_CUH

#include "device/contract/formulas/plan.h"

namespace sinter::hopper {

struct Offsets {
    uint64_t of[2];
};

// An offset is the sum over the axes of the index's quotient by all inner extents, times a `jump`:
// the axis's stride, less the way back from the end of the axis before it.
struct Locator {
    int rank;
    uint32_t count;
    divisor extents[HOPPER_MOST_AXES];
    uint64_t jumps[HOPPER_MOST_AXES][2] = {};

    Locator(const contract_plan &plan, int group, int first_tensor, int second_tensor)
        : rank(plan.groups[group].rank), count((uint32_t)plan.groups[group].count), extents() {
        const plan_axis *axes = plan.axes + plan.groups[group].first;
        for (int a = 0; a < rank; ++a) {
            extents[a] = {0, axes[a].extent.magic, axes[a].extent.shift};
            for (int i = 0; i < 2; ++i) {
                const int t = i ? second_tensor : first_tensor;
                jumps[a][i] = (uint64_t)axes[a].strides[t];
                if (a > 0)
                    jumps[a][i] -= (uint64_t)axes[a - 1].extent.value * axes[a - 1].strides[t];
            }
        }
    }

    __device__ __forceinline__ Offsets operator()(uint32_t index) const {
        Offsets at = {index * jumps[0][0], index * jumps[0][1]};
#pragma unroll
        for (int a = 1; a < HOPPER_MOST_AXES; ++a) {
            if (a == 3 && rank <= 3)
                break;
            index = quotient(index, extents[a - 1]);
            at = {at.of[0] + index * jumps[a][0], at.of[1] + index * jumps[a][1]};
        }
        return at;
    }
};

} // namespace sinter::hopper

#endif
