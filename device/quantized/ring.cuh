// How a Hopper block's operands get from memory to the tensor cores. One thread has the copy engine
// fill a ring of slots, each with a slab of a and one of b, and runs ahead into the next tile.
// Warpgroups multiply the slabs with wgmma.
#ifndef SINTER_DEVICE_QUANTIZED_RING_CUH
#define SINTER_DEVICE_QUANTIZED_RING_CUH

#include "device/quantized/hopper.cuh"

namespace sinter {

struct Launch {
    CUtensorMap a, b;
    Tiling tiling; // of whole clusters' tiles
    int slots, steps, slab_depth;
    bool ends_in_bytes;
};

template <int ROWS, int COLUMNS> struct Slot {
    char a[ROWS * SLAB_DEPTH], b[COLUMNS * SLAB_DEPTH];
};

// In a cluster of two BLOCKS, the tiles lie one below the other, and so have the same b.
template <int ROWS, int COLUMNS, int BLOCKS> struct Ring {
    const Launch &launch;
    const qgemm_plan &plan;
    Slot<ROWS, COLUMNS> *slots;
    RingBarriers &barriers;
    const uint32_t cluster = blockIdx.x / BLOCKS, clusters = gridDim.x / BLOCKS;
    const int rank = blockIdx.x % BLOCKS;

    // The threads from `opener` on set up the barriers. In each block, `readers` groups read a
    // slot.
    __device__ __forceinline__ void open(int readers, int opener) const {
        if (const int slot = threadIdx.x - opener; slot >= 0 && slot < launch.slots) {
            asm volatile("prefetch.tensormap [%0];" ::"l"(slot % 2 ? &launch.a : &launch.b));
            barriers.filled[slot].open(1);
            barriers.emptied[slot].open(BLOCKS * readers * GROUP_WARPS);
            asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
        }
        __syncthreads();
        if constexpr (BLOCKS > 1)
            meet_cluster();
    }

    __device__ __forceinline__ Corner corner_of(uint32_t task) const {
        Corner corner = launch.tiling.corner(task, BLOCKS * ROWS, COLUMNS);
        corner.row += rank * ROWS;
        return corner;
    }

    // Each block of a cluster fetches its share of b for both.
    __device__ __forceinline__ void fetch_slabs(Corner corner, int step, int slot) const {
        constexpr auto fetch_share = BLOCKS > 1 ? fetch_box_for_pair : fetch_box;
        const int depth = launch.slab_depth, line = rank * COLUMNS / BLOCKS;
        Barrier &filled = barriers.filled[slot];
        filled.arrive_expecting((ROWS + COLUMNS) * depth);
        fetch_share(launch.b, step * depth, corner.column + line,
                    plan.b.batch_stride ? corner.batch : 0, slots[slot].b + line * depth, filled);
        fetch_box(launch.a, step * depth, corner.row, plan.a.batch_stride ? corner.batch : 0,
                  slots[slot].a, filled);
    }

    __device__ __forceinline__ void fetch() const {
        Cursor cursor;
        for (uint32_t task = cluster; task < launch.tiling.tasks; task += clusters) {
            const Corner corner = corner_of(task);
            if (task == cluster)
                await_previous_kernel();
#pragma unroll 1
            for (int step = 0; step < launch.steps; ++step, cursor.advance(launch.slots)) {
                barriers.emptied[cursor.slot].wait(cursor.parity ^ 1);
                fetch_slabs(corner, step, cursor.slot);
            }
        }
    }

    // One lane arrives for all, in each block that fills the slot.
    __device__ __forceinline__ void release(int slot) const {
        __syncwarp();
        if (const int lane = threadIdx.x % WARP; lane < BLOCKS)
            BLOCKS > 1 ? arrive_in(lane, barriers.emptied[slot]) : barriers.emptied[slot].arrive();
    }

    // Takes a tile's steps from `begin` to `end`, for as many rows from `top` as there are sums.
    // Step 0 overwrites them. A slot is released while the next one's products run. Once the last
    // have started, it calls `hand_over`.
    template <bool A_IS_SIGNED, bool B_IS_SIGNED, int DEPTH, int SUMS, class HandOver>
    __device__ __forceinline__ void multiply(uint32_t (&sums)[SUMS], int top, int begin, int end,
                                             Cursor &cursor, HandOver hand_over) const {
        int previous = 0;
#pragma unroll 1
        for (int step = begin; step < end; ++step, cursor.advance(launch.slots)) {
            const uint64_t a = slab_descriptor<DEPTH>(slots[cursor.slot].a + top * DEPTH);
            const uint64_t b = slab_descriptor<DEPTH>(slots[cursor.slot].b);
            barriers.filled[cursor.slot].wait(cursor.parity);
            begin_products();
#pragma unroll
            for (int k = 0; k < DEPTH; k += WGMMA_DEPTH)
#pragma unroll
                for (int part = 0; part < SUMS / (COLUMNS / 2); ++part)
                    start_product<A_IS_SIGNED, B_IS_SIGNED, COLUMNS / 2>(
                        sums + part * COLUMNS / 2, a + (part * WGMMA_ROWS * DEPTH + k) / 16,
                        b + k / 16, step > 0 || k > 0);
            commit_products();
            await_products<1>();
            if (step > begin)
                release(previous);
            previous = cursor.slot;
        }
        hand_over();
        await_products<0>();
        pin(sums);
        release(previous);
    }
};

} // namespace sinter

#endif
