// The ring through which a block's slabs pass from the warps that gather to those that multiply.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_RING_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_RING_CUH

#include "device/contract/hopper/slab.cuh"
#include "device/contract/hopper/tasks.cuh"

namespace sinter::hopper {

// Two warpgroups multiply, each with half of a tile's rows, and a third gathers.
constexpr int WORKER_WARPS = 2 * GROUP_WARPS, WORKERS = WORKER_WARPS * WARP, WARP_ROWS = 16;
constexpr int THREADS = WORKERS + GROUP_THREADS;
enum { GATHERERS_BARRIER = 1, SHEET_BARRIER, PARTS_BARRIER, LATE_GROUP_BARRIER };

// Of the warp's first 16 rows. It has STACK such blocks, WGMMA_ROWS apart.
template <int STACK> __device__ __forceinline__ unsigned first_row_of(unsigned warp) {
    return warp / GROUP_WARPS * STACK * WGMMA_ROWS + warp % GROUP_WARPS * WARP_ROWS;
}

// Where a tile lies in c: the addresses of its rows, and the offsets of its columns.
template <int ROWS, int COLUMNS> struct Whereabouts { uint64_t rows[ROWS], columns[COLUMNS]; };

// A tile leaves through a sheet (output.cuh). The gaps after its lines spread an mma's results over
// the banks.
__host__ __device__ constexpr int sheet_pitch(int element_bytes, int rows, int columns,
                                              bool along_n) {
    return along_n ? columns + 8 : rows + 16 / element_bytes;
}

// A task has at least one slot, even if its sum is empty. Its last one comes with the tile's place
// in c, and is released once the tile has been written.
template <class T, int ROWS, int COLUMNS> struct Ring {
    static constexpr int DEPTH = Slab<T, ROWS>::DEPTH;

    struct Slot {
        Slab<T, ROWS> a;
        Slab<T, COLUMNS> b;
        Whereabouts<ROWS, COLUMNS> in_c;
    };

    Slot *slots;
    int size;
    RingBarriers &barriers;

    template <class C> __device__ __forceinline__ C *sheet() const {
        return reinterpret_cast<C *>(slots + size);
    }

    __device__ __forceinline__ void open() const {
        if (threadIdx.x < MOST_SLOTS) {
            barriers.filled[threadIdx.x].open(2 * GROUP_THREADS);
            barriers.emptied[threadIdx.x].open(WORKERS);
        }
        __syncthreads();
    }

    __device__ __forceinline__ Slot &await_empty(Cursor cursor) const {
        barriers.emptied[cursor.slot].wait(cursor.parity ^ 1);
        return slots[cursor.slot];
    }

    // The second arrival is for ordinary stores, which the first does not cover.
    __device__ __forceinline__ void fill(Cursor cursor) const {
        barriers.filled[cursor.slot].arrive_after_copies();
        barriers.filled[cursor.slot].arrive_for_warp();
    }

    __device__ __forceinline__ const Slot &await(Cursor cursor) const {
        barriers.filled[cursor.slot].wait(cursor.parity);
        return slots[cursor.slot];
    }

    // Each thread arrives for its own reads, which racecheck can follow.
    __device__ __forceinline__ void release(int slot) const {
        barriers.emptied[slot].arrive();
    }

    // If only wgmma has read it.
    __device__ __forceinline__ void release_after_wgmma(int slot) const {
        barriers.emptied[slot].arrive_for_warp();
    }
};

} // namespace sinter::hopper

#endif
