// A CUDA block's sums for each pair of a few vectors, in the order of order.h.
#ifndef SINTER_DEVICE_REDUCE_BLOCK_SUMS_CUH
#define SINTER_DEVICE_REDUCE_BLOCK_SUMS_CUH

#include "device/reduce/block_packs.cuh"
#include "device/reduce/block_sides.cuh"
#include "reductions/gpu/combine.cuh"

namespace sinter {

template <class T, int ROWS, int COLUMNS> struct PairSums {
    static constexpr int PARTS = Arithmetic<T>::is_complex ? 2 : 1, COUNT = ROWS * COLUMNS * PARTS;
    static constexpr int WARPS = ORDER_LANES / WARP;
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

} // namespace sinter

#endif
