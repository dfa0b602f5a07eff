// Block dots, in the order of order.h. A thread loads one pack of each vector and keeps a sum for
// each pair. A CUDA block runs the order's blocks i, i + 256, ... one after another and merges
// their totals as it goes, which is what lane i of the last block would do. So there are at most
// 256 totals for each pair, where the order's 4096 would not fit in the scratch memory. One more
// block collects them, as in combine.cuh.
#include "device/reduce/block_sums.cuh"

namespace sinter {
namespace {

// Two blocks on an SM hold the whole grid at once, but leave a thread only 128 registers.
template <class T, int ROWS, int COLUMNS>
constexpr int BLOCKS_PER_SM = PairSums<T, ROWS, COLUMNS>::COUNT <= BLOCK_PLAN_PAIRS ? 2 : 1;

template <class T, int ROWS, int COLUMNS, int DEPTH>
__global__ void __launch_bounds__(ORDER_LANES, BLOCKS_PER_SM<T, ROWS, COLUMNS>)
    block_dot_kernel(const __grid_constant__ block_plan plan, const __grid_constant__ Sides sides) {
    using Sums = PairSums<T, ROWS, COLUMNS>;
    __shared__ sinter_pair totals[Sums::COUNT];
    await_previous_kernel();
    const int nx = block_live_x(&plan);
    if (nx <= 0)
        return;
    const int r = threadIdx.x;
    if (r < Sums::COUNT)
        totals[r] = sinter_identity(SINTER_SUM);
    const bool is_final = blockIdx.x == gridDim.x - 1, collects = is_final && gridDim.x > 1;
    Sums sums = {sides, sides.row_count(plan, nx), plan.parts, {}};
    int block = blockIdx.x;
    do {
        sums.clear();
        if (collects)
            sums.collect(plan.io.partials);
        else
            sums.template add_block<DEPTH>(plan, block);
        sums.fold_into(totals);
        block += ORDER_LANES;
    } while (!collects && block < plan.order.blocks);

    if (r >= Sums::COUNT || !sums.is_wanted(r))
        return;
    if (!is_final) {
        publish(plan.io.partials + r * ORDER_LANES + blockIdx.x, sinter_canonical(totals[r].hi),
                sinter_canonical(totals[r].lo));
        return;
    }
    const int row = r / Sums::PARTS / COLUMNS, column = r / Sums::PARTS % COLUMNS;
    const int entry = sides.entry(plan, row, column);
    block_store_sum(&plan, entry + r % Sums::PARTS, totals[r]);
    if (plan.parts > Sums::PARTS)
        block_store_sum(&plan, entry + 1, sinter_identity(SINTER_SUM));
}

// Few rows take several tiles at a time, so that enough bytes are in flight.
enum { UP_TO_4_ROWS, UP_TO_8_ROWS, UP_TO_16_ROWS, SQUARE, SHAPES };
#define KERNELS(T, unused)                                                               \
    {launchable<block_dot_kernel<T, 4, 1, 2>>, launchable<block_dot_kernel<T, 8, 1, 1>>, \
     launchable<block_dot_kernel<T, BLOCK_PLAN_PAIRS, 1, 1>>,                            \
     launchable<block_dot_kernel<T, BLOCK_PLAN_SQUARE, BLOCK_PLAN_SQUARE, 1>>},
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][SHAPES] = {SINTER_EACH_ELEMENT(KERNELS, ~)};

} // namespace
} // namespace sinter

cudaError_t gpu_block_dot(const gpu_queue *queue, const block_plan *plan) {
    using namespace sinter;
    Sides sides = sides_of(*plan);
    const int row_count = sides.row_count(*plan, plan->nx);
    const int shape = sides.column_count > 1 ? SQUARE
                      : row_count <= 4       ? UP_TO_4_ROWS
                      : row_count <= 8       ? UP_TO_8_ROWS
                                             : UP_TO_16_ROWS;
    const int chains = plan->order.blocks < ORDER_LANES ? plan->order.blocks : ORDER_LANES;
    void *arguments[] = {(void *)plan, &sides};
    return gpu_launch(queue, kernels[plan->type][shape], chains + (chains > 1), ORDER_LANES, 0,
                      arguments);
}
