// Block dots, in the order of order.h. A thread loads one pack of each vector and keeps a sum for
// each pair. A CUDA block runs the order's blocks i, i + 256, ... one after another and merges
// their totals as it goes, which is what lane i of the last block would do. So there are at most
// 256 totals for each pair, where the order's 4096 would not fit in the scratch memory. One more
// block collects them, as in combine.cuh.
#include "device/reduce/block_packs.cuh"
#include "reductions/gpu/combine.cuh"

namespace sinter {
namespace {

constexpr int WARPS = ORDER_LANES / WARP;

// A 1 x n plan runs as n x 1, so the kernel speaks of rows and columns.
struct Sides {
    void *rows[BLOCK_PLAN_PAIRS], *columns[BLOCK_PLAN_SQUARE];
    int column_count;
    bool turned;
};

template <class T, int ROWS, int COLUMNS> struct PairSums {
    static constexpr int PARTS = Arithmetic<T>::is_complex ? 2 : 1, COUNT = ROWS * COLUMNS * PARTS;
    const Sides &sides;
    const int row_count, parts;
    sinter_pair at[COUNT];

    __device__ __forceinline__ bool is_wanted(int r) const {
        return r / PARTS / COLUMNS < row_count &&
               (COLUMNS == 1 || r / PARTS % COLUMNS < sides.column_count) && r % PARTS < parts;
    }

    __device__ __forceinline__ void clear() {
#pragma unroll
        for (sinter_pair &sum : at)
            sum = sinter_identity(SINTER_SUM);
    }

    __device__ __forceinline__ void add(int row, const Pack<T> &pack,
                                        const Pack<T> (&columns)[COLUMNS]) {
#pragma unroll
        for (int r = row * COLUMNS * PARTS; r < (row + 1) * COLUMNS * PARTS; ++r) {
            if (!is_wanted(r))
                continue;
#pragma unroll
            for (int e = 0; e < Pack<T>::size; ++e) {
                const T u = pack.at[e], v = columns[r / PARTS % COLUMNS].at[e];
                const bool turns = COLUMNS == 1 && r % PARTS == 1 && sides.turned;
                sinter_term terms[2] = {};
                Arithmetic<T>::add_cdot(terms, turns ? v : u, turns ? u : v);
                at[r] = sinter_merge(SINTER_SUM, at[r], terms[r % PARTS].value);
            }
        }
    }

    // DEPTH tiles of GROUP rows are in flight at a time: the sums leave registers for no more.
    template <bool WHOLE, int DEPTH, int GROUP>
    __device__ __forceinline__ void add_tiles(int64_t index, int64_t step, int64_t length) {
        Pack<T> columns[DEPTH][COLUMNS] = {};
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            load_packs<WHOLE>(sides.columns, sides.column_count, index + d * step, length,
                              columns[d]);
#pragma unroll
        for (int first = 0; first < ROWS; first += GROUP) {
            if (first > 0 && first >= row_count)
                break;
            Pack<T> rows[DEPTH][GROUP] = {};
#pragma unroll
            for (int d = 0; d < DEPTH; ++d)
                load_packs<WHOLE>(sides.rows + first, row_count - first, index + d * step, length,
                                  rows[d]);
#pragma unroll
            for (int k = 0; k < DEPTH * GROUP; ++k)
                add(first + k % GROUP, rows[k / GROUP][k % GROUP], columns[k / GROUP]);
        }
    }

    template <int DEPTH>
    __device__ __forceinline__ void add_block(const block_plan &plan, int block) {
        const int64_t length = plan.order.sites, step = (int64_t)plan.order.blocks * ORDER_LANES;
        int64_t index = (int64_t)block * ORDER_LANES + threadIdx.x;
#pragma unroll 1
        for (; moves_whole<T>(plan, index + (DEPTH - 1) * step); index += DEPTH * step)
            add_tiles < true, DEPTH, ROWS<8 ? ROWS : 8>(index, step, length);
#pragma unroll 1
        for (; index * Pack<T>::size < length; index += step)
            add_tiles<false, 1, COLUMNS == 1 ? 4 : 2>(index, step, length);
    }

    // Thread i takes the totals of CUDA block i.
    __device__ __forceinline__ void collect(sinter_pair *partials) {
        if (threadIdx.x >= gridDim.x - 1)
            return;
        const double empty = __longlong_as_double(REDUCE_EMPTY_SLOT);
        bool complete;
        do {
            complete = true;
#pragma unroll
            for (int r = 0; r < COUNT; ++r)
                if (is_wanted(r))
                    at[r] = peek(partials + r * ORDER_LANES + threadIdx.x);
#pragma unroll
            for (int r = 0; r < COUNT; ++r)
                complete &= has_arrived(at[r]);
        } while (!complete);
#pragma unroll
        for (int r = 0; r < COUNT; ++r)
            if (is_wanted(r))
                publish(partials + r * ORDER_LANES + threadIdx.x, empty, empty);
    }

    // Merges the tree over each sum's lanes into `totals`, a warp for each sum.
    __device__ __forceinline__ void fold_into(sinter_pair *totals) {
        __shared__ double2 lanes[WARPS][ORDER_LANES];
#pragma unroll
        for (int first = 0; first < COUNT; first += WARPS) {
            if (!is_wanted(first))
                break;
#pragma unroll
            for (int r = first; r < first + WARPS && r < COUNT; ++r)
                lanes[r - first][threadIdx.x] = {at[r].hi, at[r].lo};
            __syncthreads();
            const int r = first + threadIdx.x / WARP;
            if (r < COUNT && is_wanted(r)) {
                const sinter_pair total =
                    warp_tree<ORDER_LANES>(SINTER_SUM, lanes[r - first], ORDER_LANES);
                if (threadIdx.x % WARP == 0)
                    totals[r] = sinter_merge(SINTER_SUM, totals[r], total);
            }
            __syncthreads();
        }
    }
};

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
    Sums sums = {sides, sides.turned ? plan.ny : nx, plan.parts, {}};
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
    const int entry = block_entry(&plan, sides.turned ? column : row, sides.turned ? row : column);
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
    Sides sides;
    sides.turned = plan->nx == 1;
    const int row_count = sides.turned ? plan->ny : plan->nx;
    sides.column_count = sides.turned ? plan->nx : plan->ny;
    memcpy(sides.rows, sides.turned ? plan->y : plan->x, sizeof sides.rows);
    memcpy(sides.columns, sides.turned ? plan->x : plan->y, sizeof sides.columns);
    const int shape = sides.column_count > 1 ? SQUARE
                      : row_count <= 4       ? UP_TO_4_ROWS
                      : row_count <= 8       ? UP_TO_8_ROWS
                                             : UP_TO_16_ROWS;
    const int chains = plan->order.blocks < ORDER_LANES ? plan->order.blocks : ORDER_LANES;
    void *arguments[] = {(void *)plan, &sides};
    return gpu_launch(queue, kernels[plan->type][shape], chains + (chains > 1), ORDER_LANES, 0,
                      arguments);
}
