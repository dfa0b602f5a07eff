// One thread's running result, which takes elements from its registers.
#ifndef SINTER_DEVICE_REDUCERS_LANE_CUH
#define SINTER_DEVICE_REDUCERS_LANE_CUH

#include "device/reducers/formulas/absorb.h"

#include <type_traits>

namespace sinter::reducers {

template <int BYTES>
using Unsigned = std::conditional_t<
    BYTES == 1, uint8_t,
    std::conditional_t<BYTES == 2, uint16_t, std::conditional_t<BYTES == 4, uint32_t, uint64_t>>>;

template <reducer_fold FOLD, int WIDTH, bool IS_FLOAT> struct Variant {
    static constexpr reducer_fold fold = FOLD;
    static constexpr int width = WIDTH, pack_size = ORDER_PACK_BYTES / WIDTH;
    static constexpr bool is_float = IS_FLOAT;
    // An element is one unit, or two if it is complex. Only units are aligned.
    static constexpr int units = FOLD == FOLD_COMPLEX_SUM || FOLD == FOLD_COMPLEX_PRODUCT ? 2 : 1;
    using unit = Unsigned<WIDTH / units>;
    static constexpr bool compares_floats = IS_FLOAT && WIDTH >= 4 && FOLD >= FOLD_EXTREME;

    static __device__ __forceinline__ reducer_method specialize(const reducer_method &method) {
        return reducer_specialize(&method, FOLD, WIDTH, IS_FLOAT);
    }
};

template <class V, bool = V::compares_floats> struct Lane {
    reducer_partial partial = reducer_identity(V::fold);

    // `first` is the index of the first element that it will take, if it takes any.
    __device__ __forceinline__ explicit Lane(int64_t) {}

    template <int COUNT>
    __device__ __forceinline__ void take(const reducer_method &method,
                                         const typename V::unit *elements, int64_t index) {
        partial = reducer_absorb(&method, partial, elements, COUNT, index);
    }

    __device__ __forceinline__ reducer_partial total(const reducer_method &) const {
        return partial;
    }
};

// Making a key of every element would cost more than the memory leaves time for. So F32 and F64
// compare as floats, negated for a minimum, and only the lane's winner becomes a key.
template <class V> struct Lane<V, true> {
    using Bits = typename V::unit;
    using Real = std::conditional_t<V::width == 4, float, double>;
    static constexpr int SIDES = FOLD_WORDS(V::fold) / 2;

    Real best[SIDES];
    int64_t best_index[SIDES];

    __device__ __forceinline__ explicit Lane(int64_t first) {
#pragma unroll
        for (int side = 0; side < SIDES; ++side) {
            best[side] = -INFINITY;
            best_index[side] = first;
        }
    }

    static __device__ __forceinline__ uint64_t flip(const reducer_method &method, int side) {
        return SIDES == 1 ? method.flip : side == 0 ? UINT64_MAX : 0;
    }

    static __device__ __forceinline__ Bits negation(const reducer_method &method, int side) {
        return (Bits)flip(method, side) << (8 * V::width - 1);
    }

    template <int COUNT>
    __device__ __forceinline__ void take(const reducer_method &method, const Bits *elements,
                                         int64_t index) {
#pragma unroll
        for (int side = 0; side < SIDES; ++side) {
            int winner = -1;
#pragma unroll
            for (int e = 0; e < COUNT; ++e) {
                const Bits bits = elements[e] ^ negation(method, side);
                Real value;
                memcpy(&value, &bits, sizeof value);
                const bool wins = !(value <= best[side]) & (best[side] == best[side]);
                best[side] = wins ? value : best[side];
                winner = wins ? e : winner;
            }
            // `index` is a multiple of COUNT, so this adds.
            best_index[side] = winner < 0 ? best_index[side] : index | (unsigned)winner;
        }
    }

    __device__ __forceinline__ reducer_partial total(const reducer_method &method) const {
        reducer_partial partial = reducer_identity(V::fold);
#pragma unroll
        for (int side = 0; side < SIDES; ++side) {
            Bits bits;
            memcpy(&bits, &best[side], sizeof bits);
            bits ^= negation(method, side);
            absorb_extreme(&method, flip(method, side), partial.word + 2 * side, &bits, 1,
                           best_index[side]);
        }
        return partial;
    }
};

} // namespace sinter::reducers

#endif
