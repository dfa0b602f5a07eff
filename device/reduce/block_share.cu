// A rank's share of a block dot. A thread has registers for eight such sums, so a CUDA block takes
// a group of a few rows and one column. The groups' blocks alternate in the grid. They thus pass
// over the same elements at about the same time, and all but one find them in the L2 cache.
#include "device/reduce/block_packs.cuh"
#include "device/reduce/block_sides.cuh"
#include "device/reduce/share_order.h"
#include "reductions/gpu/share_table.cuh"

namespace sinter {
namespace {

constexpr int GROUP_SUMS = 8, BLOCKS_PER_SM = 2;

template <class T> struct Group {
    static constexpr int PARTS = Arithmetic<T>::is_complex ? 2 : 1, ROWS = GROUP_SUMS / PARTS;
    const block_plan &plan;
    const Sides &sides;
    int number, first_row, rows, column;

    __device__ __forceinline__ static sinter_combine kind(int) {
        return SINTER_SUM;
    }
    __device__ __forceinline__ bool is_wanted(int r) const {
        return r / PARTS < rows && r % PARTS < plan.parts;
    }
    __device__ __forceinline__ int table(int r) const {
        return number * GROUP_SUMS + r;
    }
    __device__ __forceinline__ int index(int r) const {
        return sides.entry(plan, first_row + r / PARTS, column) + r % PARTS;
    }

    template <bool WHOLE>
    __device__ __forceinline__ void load(int64_t at, Pack<T> (&of_rows)[ROWS],
                                         Pack<T> (&of_column)[1]) const {
        load_packs<WHOLE>(sides.columns + column, 1, at, plan.order.sites, of_column);
        load_packs<WHOLE>(sides.rows + first_row, rows, at, plan.order.sites, of_rows);
    }

    __device__ __forceinline__ void add_packs(int64_t at, RunningShare (&sums)[GROUP_SUMS]) const {
        Pack<T> of_rows[ROWS] = {}, of_column[1];
        if (moves_whole<T>(plan, at))
            load<true>(at, of_rows, of_column);
        else
            load<false>(at, of_rows, of_column);
#pragma unroll
        for (int r = 0; r < GROUP_SUMS; ++r) {
            if (!is_wanted(r))
                continue;
#pragma unroll
            for (int e = 0; e < Pack<T>::size; ++e) {
                const T u = of_rows[r / PARTS].at[e], v = of_column[0].at[e];
                const bool turns = r % PARTS == 1 && sides.turned;
                sinter_term terms[2] = {};
                Arithmetic<T>::add_cdot(terms, turns ? v : u, turns ? u : v);
                sums[r].template merge<typename Arithmetic<T>::real>(SINTER_SUM,
                                                                     terms[r % PARTS].value);
            }
        }
    }
};

template <class T>
__global__ void __launch_bounds__(ORDER_LANES, BLOCKS_PER_SM)
    block_share_kernel(const __grid_constant__ block_plan plan, const __grid_constant__ Sides sides,
                       const int groups) {
    await_previous_kernel();
    const int nx = block_live_x(&plan), number = blockIdx.x % groups, block = blockIdx.x / groups;
    const int first_row = number / sides.column_count * Group<T>::ROWS;
    const Group<T> group = {plan,
                            sides,
                            number,
                            first_row,
                            sides.row_count(plan, nx) - first_row,
                            number % sides.column_count};
    if (nx <= 0 || group.rows <= 0)
        return;
    RunningShare sums[GROUP_SUMS];
#pragma unroll
    for (RunningShare &sum : sums)
        sum.clear(SINTER_SUM);
    const int blocks = plan.order.blocks;
#pragma unroll 1
    for (int64_t at = (int64_t)block * ORDER_LANES + threadIdx.x;
         block < blocks && at * Pack<T>::size < plan.order.sites;
         at += (int64_t)blocks * ORDER_LANES)
        group.add_packs(at, sums);
    gather_shares<ORDER_LANES>(sums, group, plan.io, block, blocks);

    const int r = threadIdx.x;
    if (plan.parts > Group<T>::PARTS && block == 0 && r < GROUP_SUMS && group.is_wanted(r))
        store_share(plan.io, group.index(r) + 1, share_of_nothing(SINTER_SUM));
}

struct GroupKernel {
    const gpu_kernel *kernel;
    int rows;
};
#define KERNEL(T, unused) {launchable<block_share_kernel<T>>, Group<T>::ROWS},
const GroupKernel kernels[SINTER_ELEMENT_TYPES] = {SINTER_EACH_ELEMENT(KERNEL, ~)};

} // namespace
} // namespace sinter

cudaError_t gpu_block_share(const gpu_queue *queue, const block_plan *whole) {
    using namespace sinter;
    block_plan plan = *whole;
    Sides sides = sides_of(plan);
    const GroupKernel &chosen = kernels[plan.type];
    int groups =
        (sides.row_count(plan, plan.nx) + chosen.rows - 1) / chosen.rows * sides.column_count;
    const int in_one_wave = max(BLOCKS_PER_SM * queue->processors / groups, 1);
    plan.order = share_order(plan.order, min(plan.order.blocks, in_one_wave));
    void *arguments[] = {&plan, &sides, &groups};
    return gpu_launch(queue, chosen.kernel, groups * grid_blocks(&plan.order, true), ORDER_LANES, 0,
                      arguments);
}
