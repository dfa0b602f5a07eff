// Deals rows to groups of lanes, and long rows to whole warps.
#ifndef SINTER_DEVICE_BSR_WALK_CUH
#define SINTER_DEVICE_BSR_WALK_CUH

#include "device/bsr/formulas/rows.h"
#include "device/common/launchable.cuh"
#include "reductions/gpu/primitives.cuh"

namespace sinter {

// The fewest lanes, a power of two, that leave each at most `each` entries of an average row.
inline int lanes_for(const bsr_pattern &pattern, int each) {
    int lanes = 1;
    while (pattern.offsets && lanes < WARP &&
           (int64_t)lanes * each * pattern.rows < pattern.entries)
        lanes *= 2;
    return lanes;
}

// Calls visit(item, share) for each item. gpu_launch_over starts the kernel, on items * lanes.
template <class IsLong, class Visit>
__device__ __forceinline__ void walk_rows(int64_t items, int lanes, IsLong is_long, Visit visit) {
    const int lane = threadIdx.x % WARP, shift = __ffs(lanes) - 1;
    for (int64_t thread = grid_first_item(); thread - lane < items << shift;
         thread += grid_size()) {
        int32_t item = (int32_t)(thread >> shift);
        row_share share = {lane & (lanes - 1), lanes};
        const bool exists = thread < items << shift;
        const bool waits = exists && lanes < WARP && is_long(item);
        unsigned waiting = __ballot_sync(WHOLE_WARP, waits && share.lane == 0);
        for (bool visits = exists && !waits;; visits = true, waiting &= waiting - 1) {
            if (visits)
                visit(item, share);
            if (!waiting)
                break;
            item = (int32_t)((thread - lane + __ffs(waiting) - 1) >> shift);
            share = {lane, WARP};
        }
    }
}

// For `lines` items to each row of a pattern, which may be a map.
template <class Visit>
__device__ __forceinline__ void walk_pattern(const bsr_pattern &pattern, int64_t items, int lines,
                                             int lanes, Visit visit) {
    const int most = 16 * lanes;
    const auto is_long = [&](int32_t item) {
        return pattern.longest > most && range_length(pattern_row(&pattern, item / lines)) > most;
    };
    walk_rows(items, lanes, is_long, visit);
}

} // namespace sinter

#endif
