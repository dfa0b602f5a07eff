// Steps 2 and 3 of order.h. Parts hand their totals to the collecting blocks through the engine's
// slots, in which the data is its own flag: see reductions/gpu/combine.cuh.
#ifndef SINTER_DEVICE_REDUCERS_TOTALS_CUH
#define SINTER_DEVICE_REDUCERS_TOTALS_CUH

#include "device/reducers/launch_shape.h"
#include "reductions/gpu/combine.cuh"

namespace sinter::reducers {

template <reducer_fold FOLD>
__device__ __forceinline__ reducer_partial merge_shuffled(reducer_partial mine, unsigned distance) {
    reducer_partial other = reducer_identity(FOLD);
#pragma unroll
    for (int w = 0; w < FOLD_WORDS(FOLD); ++w)
        other.word[w] = __shfl_down_sync(WHOLE_WARP, mine.word[w], distance);
    return reducer_merge(FOLD, mine, other);
}

// Where threads leave their partial results for other warps.
template <reducer_fold FOLD> struct Handover {
    uint64_t words[FOLD_WORDS(FOLD)][ORDER_LANES];

    __device__ __forceinline__ void put(const reducer_partial &mine) {
#pragma unroll
        for (int w = 0; w < FOLD_WORDS(FOLD); ++w)
            words[w][threadIdx.x] = mine.word[w];
    }

    __device__ __forceinline__ reducer_partial get(unsigned distance) const {
        reducer_partial other = reducer_identity(FOLD);
#pragma unroll
        for (int w = 0; w < FOLD_WORDS(FOLD); ++w)
            other.word[w] = words[w][threadIdx.x + distance];
        return other;
    }

    // The tree over the lanes at `distance`, distance + STEP, ... from this one.
    template <int STEP> __device__ __forceinline__ reducer_partial tree(unsigned distance) const {
        if constexpr (STEP == ORDER_LANES)
            return get(distance);
        else
            return reducer_merge(FOLD, tree<2 * STEP>(distance), tree<2 * STEP>(distance + STEP));
    }
};

// The tree over a block that has one output, with a single barrier. Thread 0 gets the total.
template <reducer_fold FOLD>
__device__ __forceinline__ reducer_partial merge_block(reducer_partial mine) {
    __shared__ Handover<FOLD> handover;
    handover.put(mine);
    __syncthreads();
    if (threadIdx.x >= WARP)
        return mine;
    mine = handover.template tree<WARP>(0);
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        mine = merge_shuffled<FOLD>(mine, distance);
    return mine;
}

// The tree over each output's lanes, for the whole block. Lane 0 gets the total.
template <reducer_fold FOLD>
__device__ __forceinline__ reducer_partial merge_lanes(reducer_partial mine,
                                                       const reducer_stage &stage) {
    __shared__ Handover<FOLD> handover;
    const unsigned nearest = 1U << stage.lane_shift, span = stage.lanes << stage.lane_shift;
    unsigned distance = span / 2;
    if (distance >= WARP) {
        const unsigned position = threadIdx.x & (span - 1);
#pragma unroll 1
        for (; distance >= max(nearest, WARP); distance /= 2) {
            if (position >= distance && position < 2 * distance)
                handover.put(mine);
            __syncthreads();
            if (position < distance)
                mine = reducer_merge(FOLD, mine, handover.get(distance));
        }
        __syncthreads(); // before the block's next outputs are handed over
        if (position >= WARP)
            return mine;
    }
#pragma unroll 1
    for (; distance >= nearest; distance /= 2)
        mine = merge_shuffled<FOLD>(mine, distance);
    return mine;
}

// No word in a slot may be all ones. Doubles avoid that as the canonical NaN. Of two integers the
// second is below 2^63 - 1, so it has room for a bit of the first.
template <reducer_fold FOLD>
__device__ __forceinline__ void publish_part(sinter_pair *slots, const reducer_partial &total) {
#pragma unroll
    for (int s = 0; s < FOLD_SLOTS(FOLD); ++s) {
        const uint64_t first = total.word[2 * s];
        const uint64_t second = FOLD_WORDS(FOLD) > 1 ? total.word[2 * s + 1] : 0;
        if constexpr (FOLD_IS_ORDERED(FOLD))
            publish(slots + s, sinter_canonical(double_of_bits(first)),
                    sinter_canonical(double_of_bits(second)));
        else
            publish(slots + s, double_of_bits(first >> 1),
                    double_of_bits(second << 1 | (first & 1)));
    }
}

template <reducer_fold FOLD>
__device__ __forceinline__ reducer_partial published_part(const sinter_pair *seen) {
    reducer_partial total = reducer_identity(FOLD);
#pragma unroll
    for (int s = 0; s < FOLD_SLOTS(FOLD); ++s) {
        const uint64_t first = bits_of_double(seen[s].hi), second = bits_of_double(seen[s].lo);
        total.word[2 * s] = FOLD_IS_ORDERED(FOLD) ? first : first << 1 | (second & 1);
        total.word[2 * s + 1] = FOLD_IS_ORDERED(FOLD) ? second : second >> 1;
    }
    return total;
}

// Waits for this lane's share of one output's parts, and leaves their slots empty again.
template <reducer_fold FOLD>
__device__ __forceinline__ reducer_partial collect_parts(sinter_pair *slots, int parts, int lane,
                                                         int lanes) {
    constexpr int SLOTS = FOLD_SLOTS(FOLD), BATCH = REDUCER_BATCH;
    const double empty = __longlong_as_double(REDUCE_EMPTY_SLOT);
    reducer_partial total = reducer_identity(FOLD);
#pragma unroll 1
    for (int first = lane; first < parts; first += BATCH * lanes) {
        sinter_pair seen[BATCH * SLOTS];
        for (bool waiting = true; waiting;) {
            waiting = false;
#pragma unroll
            for (int i = 0; i < BATCH * SLOTS; ++i) {
                const int part = first + i / SLOTS * lanes;
                seen[i] = peek(slots + (part < parts ? part : first) * SLOTS + i % SLOTS);
                waiting |= !has_arrived(seen[i]);
            }
        }
#pragma unroll
        for (int b = 0; b < BATCH; ++b) {
            if (first + b * lanes >= parts)
                break;
#pragma unroll
            for (int s = 0; s < SLOTS; ++s)
                publish(slots + (first + b * lanes) * SLOTS + s, empty, empty);
            total = reducer_merge(FOLD, total, published_part<FOLD>(seen + b * SLOTS));
        }
    }
    return total;
}

} // namespace sinter::reducers

#endif
