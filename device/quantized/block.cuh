// What the blocks of Hopper's two kernels have in common: their shared memory, and the choice of
// how a warp finishes its sums.
#ifndef SINTER_DEVICE_QUANTIZED_BLOCK_CUH
#define SINTER_DEVICE_QUANTIZED_BLOCK_CUH

#include "device/quantized/bytes.cuh"
#include "device/quantized/halves.cuh"
#include "device/quantized/ring.cuh"

namespace sinter {

// GROUPS in a block multiply, and BLOCKS form a cluster.
template <int TILE_ROWS, int TILE_COLUMNS, int TILE_BLOCKS = 1> struct Tile {
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, BLOCKS = TILE_BLOCKS;
    static constexpr int GROUPS = ROWS / WGMMA_ROWS, WORKERS = GROUPS * GROUP_THREADS;
    // 128 sums need the registers of a whole group around the fetching warp.
    static constexpr int THREADS = WORKERS + (GROUPS > 1 ? GROUP_THREADS : WARP);

    // Follows the slots. Tiles alternate between two sets of terms, so one barrier each is enough.
    struct Shared {
        TileTerms<ROWS, COLUMNS> terms[2];
        Patch patches[WORKERS / WARP];
        RingBarriers barriers;
    };
};

template <class T, bool IN_HALVES> struct Block {
    const Launch &launch;
    const qgemm_plan &plan;
    Slot<T::ROWS, T::COLUMNS> *slots;
    typename T::Shared &shared = reinterpret_cast<typename T::Shared &>(slots[launch.slots]);
    const Ring<T::ROWS, T::COLUMNS, T::BLOCKS> ring = {launch, plan, slots, shared.barriers};

    __device__ __forceinline__ Block(const Launch &launch, const qgemm_plan &plan, char *memory)
        : launch(launch), plan(plan), slots(reinterpret_cast<decltype(slots)>(memory)) {}

    // The warp's first rows are `top` below the corner.
    template <int SUMS>
    __device__ __forceinline__ void finish(const TileTerms<T::ROWS, T::COLUMNS> &terms, int warp,
                                           const uint32_t (&sums)[SUMS], Corner corner,
                                           int top) const {
        Patch &patch = shared.patches[warp];
        if constexpr (IN_HALVES)
            finish_halves<T::COLUMNS, WGMMA_ROWS>(plan.stage, terms, patch, sums, corner, top);
        else if (launch.ends_in_bytes && !terms.any_may_overflow())
            finish_bytes<T::COLUMNS, WGMMA_ROWS>(plan.stage, terms, patch, sums, corner, top);
        else
            finish_blocks<T::COLUMNS, WGMMA_ROWS>(plan.stage, terms, patch, sums, corner, top, 0);
    }
};

} // namespace sinter

#endif
