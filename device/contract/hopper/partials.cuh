// How a tile's part of a split sum reaches the workspace, where it runs in c's direction.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_PARTIALS_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_PARTIALS_CUH

#include "device/contract/hopper/ring.cuh"

namespace sinter::hopper {

template <class S, int COLUMNS, class Products>
__device__ __forceinline__ void write_partial_sums(const contract_plan &plan, const Task &task,
                                                   unsigned warp, const Products &products) {
    const int64_t m = (int64_t)task.place.row * plan.streamed.used[GROUP_M];
    const int64_t n = (int64_t)task.place.column * plan.streamed.used[GROUP_N];
    const unsigned rows = min(plan.groups[GROUP_M].count - m, (int64_t)plan.streamed.used[GROUP_M]);
    const unsigned columns =
        min(plan.groups[GROUP_N].count - n, (int64_t)plan.streamed.used[GROUP_N]);
    const bool along_n = plan.streamed.c_runs_along_n;
    const int64_t down = along_n ? plan.groups[GROUP_N].count : 1,
                  across = along_n ? 1 : plan.groups[GROUP_M].count;
    const bool has_pairs = along_n && down % 2 == 0; // half of a sector is slow to write
    S *corner = partial_at<S>(plan, task.place.batch, 0, 0) + m * down + n * across;
#pragma unroll
    for (int eighth = 0; eighth < 2 * Products::STACK; ++eighth) {
        const unsigned row = first_row_of<Products::STACK>(warp) + eighth / 2 * WGMMA_ROWS +
                             eighth % 2 * 8 + lane_row();
        S *place = corner + row * down + lane_pair() * across;
#pragma unroll
        for (int j = 0; j < COLUMNS / 8; ++j, place += 8 * across) {
            const int wanted = row < rows ? (int)columns - (int)(8 * j + lane_pair()) : 0;
            const Pair<S> pair = {products.sum(eighth / 2, j, eighth % 2 * 2),
                                  products.sum(eighth / 2, j, eighth % 2 * 2 + 1)};
            if (has_pairs && wanted > 0)
                *reinterpret_cast<Pair<S> *>(place) = pair;
            if (!has_pairs && wanted > 0)
                place[0] = pair.at[0];
            if (!has_pairs && wanted > 1)
                place[across] = pair.at[1];
        }
    }
}

} // namespace sinter::hopper

#endif
