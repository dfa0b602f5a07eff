// Takes the threads' parts of a rank's share to the whole, inside the launch that found them.
//
// A bin is cut into limbs, which a warp adds with one instruction each. A block then adds its limbs
// to a table of all bins, with integer atomics. The low bits of each word count those additions, so
// the data is its own flag, as in combine.cuh. One more block polls the table until the counts are
// full, and empties it again.
#ifndef SINTER_REDUCTIONS_GPU_SHARE_TABLE_CUH
#define SINTER_REDUCTIONS_GPU_SHARE_TABLE_CUH

#include "reductions/gpu/primitives.cuh"
#include "reductions/gpu/running_share.cuh"
#include "reductions/gpu/share_limits.h"

namespace sinter {

constexpr int LIMB_BITS = 24, BIN_LIMBS = 3, KEPT_LIMBS = KEPT_BINS * BIN_LIMBS;

// What a warp leaves in shared memory. The limbs run from the lowest bin's lowest.
struct WarpPart {
    int limbs[KEPT_LIMBS], top;
    uint64_t standing;
};

// Of a block or of the grid, held by one warp. Lane k has limb k.
struct SpreadPart {
    int64_t limb;
    int top;
    uint64_t standing;
};

__device__ __forceinline__ int warp_top(int top) {
    const int highest = __reduce_max_sync(WHOLE_WARP, top);
    return top_is_finite(highest) ? highest
                                  : (int)__reduce_or_sync(WHOLE_WARP, top_is_finite(top) ? 0 : top);
}

__device__ __forceinline__ uint64_t warp_standing(uint64_t standing) {
    const unsigned high = __reduce_min_sync(WHOLE_WARP, (unsigned)(standing >> 32));
    return (uint64_t)high << 32 |
           __reduce_min_sync(WHOLE_WARP, standing >> 32 == high ? (unsigned)standing : ~0U);
}

__device__ __forceinline__ void leave_warp_part(sinter_combine kind, RunningShare own,
                                                WarpPart &place) {
    WarpPart part = {};
    if (kind == SINTER_SUM) {
        part.top = warp_top(own.sum.top);
        if (part.top != own.sum.top)
            short_sum_shift(&own.sum, part.top);
#pragma unroll
        for (int k = 0; k < KEPT_LIMBS; ++k) {
            const int limb =
                (int)(own.sum.bins[KEPT_BINS - 1 - k / BIN_LIMBS] >> k % BIN_LIMBS * LIMB_BITS);
            part.limbs[k] = __reduce_add_sync(
                WHOLE_WARP, k % BIN_LIMBS < BIN_LIMBS - 1 ? limb & ((1 << LIMB_BITS) - 1) : limb);
        }
    } else {
        part.standing = warp_standing(own.standing);
    }
    if (threadIdx.x % WARP == 0)
        place = part;
}

template <int MAX_WARPS>
__device__ __forceinline__ SpreadPart block_part(sinter_combine kind, const WarpPart *parts,
                                                 int warps) {
    const int lane = threadIdx.x % WARP;
    const WarpPart &own = parts[lane < warps ? lane : 0];
    if (kind != SINTER_SUM)
        return {0, 0, warp_standing(own.standing)};
    const int top = warp_top(own.top);
    unsigned limb = 0; // that of a bin's highest place is signed, and the others fill 32 bits
#pragma unroll
    for (int w = 0; w < MAX_WARPS; ++w) {
        const int k = w < warps ? lane + BIN_LIMBS * (top - parts[w].top) : KEPT_LIMBS;
        limb += k < KEPT_LIMBS ? parts[w].limbs[k] : 0;
    }
    return {lane % BIN_LIMBS == BIN_LIMBS - 1 ? (int64_t)(int)limb : (int64_t)limb, top, 0};
}

// The words of one result, which lie in io.partials. Each is EMPTY between launches.
struct ShareTable {
    // A sum has the limbs of all bins, and then a word for each top that is not finite.
    static constexpr int FINITE_WORDS = (HIGHEST_TOP + 1) * BIN_LIMBS, WORDS = 4 * WARP;
    static constexpr int STANDING = 0, ARRIVALS = 1; // of an extreme
    static constexpr auto EMPTY = (unsigned long long)REDUCE_EMPTY_SLOT;
    unsigned long long *words;

    __device__ __forceinline__ ShareTable(const launch_io &io, int result)
        : words(reinterpret_cast<unsigned long long *>(io.partials) + result * WORDS) {}

    // What has been added to a word.
    __device__ __forceinline__ int64_t peek(int word) const {
        int64_t value;
        asm volatile("ld.relaxed.gpu.global.s64 %0, [%1];"
                     : "=l"(value)
                     : "l"(words + word)
                     : "memory");
        return value - REDUCE_EMPTY_SLOT;
    }

    __device__ __forceinline__ void add_sum(SpreadPart block) const {
        const int lane = threadIdx.x % WARP, place = lane % BIN_LIMBS;
        // Carries within each bin leave room for the count.
        const int carry = __shfl_up_sync(WHOLE_WARP, (int)(block.limb >> LIMB_BITS), 1);
        const int64_t limb =
            (place < BIN_LIMBS - 1 ? block.limb & ((1 << LIMB_BITS) - 1) : block.limb) +
            (place > 0 ? carry : 0);
        if (top_is_finite(block.top) && lane < KEPT_LIMBS)
            atomicAdd(words + (block.top - LOWEST_TOP) * BIN_LIMBS + lane,
                      ((uint64_t)limb << SHARE_BLOCK_BITS) + 1);
        if (!top_is_finite(block.top) && lane == 0)
            atomicAdd(words + FINITE_WORDS + block.top - TOP_PLUS_INFINITY, 1);
    }

    __device__ __forceinline__ SpreadPart collect_sum(int blocks) const {
        const int lane = threadIdx.x % WARP;
        int64_t seen[WORDS / WARP];
        int arrivals, top;
        do {
            arrivals = 0, top = LOWEST_TOP;
#pragma unroll
            for (int i = 0; i < WORDS / WARP; ++i)
                seen[i] = peek(i * WARP + lane);
#pragma unroll
            for (int i = 0; i < WORDS / WARP; ++i) {
                const int word = i * WARP + lane, count = (int)seen[i] & SHARE_MOST_BLOCKS;
                const bool is_limb = word < FINITE_WORDS;
                arrivals += is_limb ? count : count * KEPT_LIMBS;
                if (count > 0)
                    top = is_limb ? word / BIN_LIMBS : word - FINITE_WORDS + TOP_PLUS_INFINITY;
            }
        } while (__reduce_add_sync(WHOLE_WARP, arrivals) != blocks * KEPT_LIMBS);
        top = warp_top(top);
        const int first = (top - LOWEST_TOP) * BIN_LIMBS;
        int64_t kept = 0;
#pragma unroll
        for (int i = 0; i < WORDS / WARP; ++i) {
            if ((unsigned)(i * WARP + lane - first) < KEPT_LIMBS)
                kept = seen[i] >> SHARE_BLOCK_BITS;
            if (seen[i] != 0)
                words[i * WARP + lane] = EMPTY;
        }
        return {__shfl_sync(WHOLE_WARP, kept, first + lane), top, 0};
    }

    // A standing leaves no room for a count, so there a fence orders two words.
    __device__ __forceinline__ void add_extreme(SpreadPart block) const {
        if (threadIdx.x % WARP != 0)
            return;
        atomicMin(words + STANDING, block.standing);
        __threadfence();
        atomicAdd(words + ARRIVALS, 1);
    }

    __device__ __forceinline__ SpreadPart collect_extreme(int blocks) const {
        if (threadIdx.x % WARP != 0)
            return {};
        while (peek(ARRIVALS) != blocks) {
        }
        __threadfence();
        words[ARRIVALS] = EMPTY;
        return {0, 0, atomicExch(words + STANDING, EMPTY)};
    }
};

// Lane 0 gets the share.
__device__ __forceinline__ rank_share share_of_part(sinter_combine kind, SpreadPart part) {
    if (kind != SINTER_SUM)
        return share_of_standing(part.standing);
    wide_bin bins[KEPT_BINS] = {};
#pragma unroll
    for (int k = 0; k < KEPT_LIMBS; ++k)
        bin_add_shifted(&bins[KEPT_BINS - 1 - k / BIN_LIMBS], __shfl_sync(WHOLE_WARP, part.limb, k),
                        k % BIN_LIMBS * LIMB_BITS);
    return share_of_sum(binned_sum_of_bins(part.top, bins));
}

// In whole words, because the result may lie across the bus.
__device__ __forceinline__ void store_share(const launch_io &io, int index, rank_share share) {
    constexpr int WORDS = sizeof share / sizeof(uint64_t);
    uint64_t words[WORDS];
    memcpy(words, &share, sizeof share);
#pragma unroll
    for (int w = 0; w < WORDS; ++w)
        reinterpret_cast<uint64_t *>(io.result)[index * WORDS + w] = words[w];
}

// Stores each result's share, once block `block` of `blocks` has come here with its threads' parts.
// If there are several, one more must come as block `blocks`, to collect them. `results` says of
// each r its kind(r), whether it is_wanted(r), the number of its table(r) and its share's index(r).
template <int MAX_LANES, int COUNT, class Results>
__device__ __forceinline__ void gather_shares(const RunningShare (&own)[COUNT], Results results,
                                              const launch_io &io, int block, int blocks) {
    __shared__ WarpPart parts[COUNT][MAX_LANES / WARP];
    // The shuffle shows the compiler that a warp stays together, which spares code for one that
    // parts.
    const int warp = __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0), warps = blockDim.x / WARP;
    const bool collects = block == blocks;
    if (!collects) {
#pragma unroll
        for (int r = 0; r < COUNT; ++r)
            if (results.is_wanted(r))
                leave_warp_part(results.kind(r), own[r], parts[r][warp]);
        __syncthreads();
    }
#pragma unroll 1
    for (int r = warp; r < COUNT; r += warps) {
        if (!results.is_wanted(r))
            continue;
        const sinter_combine kind = results.kind(r);
        const ShareTable table(io, results.table(r));
        const SpreadPart part = !collects ? block_part<MAX_LANES / WARP>(kind, parts[r], warps)
                                : kind == SINTER_SUM ? table.collect_sum(blocks)
                                                     : table.collect_extreme(blocks);
        if (collects || blocks == 1) {
            const rank_share share = share_of_part(kind, part);
            if (threadIdx.x % WARP == 0)
                store_share(io, results.index(r), share);
        } else if (kind == SINTER_SUM) {
            table.add_sum(part);
        } else {
            table.add_extreme(part);
        }
    }
}

} // namespace sinter

#endif
