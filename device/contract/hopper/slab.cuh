// One input's part of a tile, 128 bytes of k deep, in shared memory. x stands for m in a and for n
// in b.
//
// A slab consists of lines of 128 bytes, which run in the direction of the input's own nearest
// elements, so that 16 bytes can be copied at a time. Along k, line x holds all steps of that x.
// Along x, each DEPTH values of x have a square of their own, whose line k holds that step. The
// 16-byte packs of a line are shuffled, to spread their readers over the banks.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_SLAB_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_SLAB_CUH

#include "device/common/hopper.cuh"
#include "device/contract/elements.cuh"
#include "device/contract/hopper/mma.cuh"

namespace sinter::hopper {

constexpr int LINE_BYTES = STREAMED_SLAB_BYTES, SHUFFLED_LINES = 8;

template <class T, int WIDTH> struct alignas(SHUFFLED_LINES *LINE_BYTES) Slab {
    static constexpr unsigned DEPTH = LINE_BYTES / sizeof(T), PACK = 16 / sizeof(T);
    static constexpr unsigned LINES = (WIDTH + DEPTH - 1) / DEPTH * DEPTH;

    T elements[LINES * DEPTH];

    // The shuffle of 16-bit types is the one that wgmma knows. The others suit `pair`.
    template <bool ALONG_K> static __device__ __forceinline__ unsigned shuffle(unsigned line) {
        return sizeof(T) == 2 ? line % 8 : !ALONG_K ? line & 6 : line * (sizeof(T) / 2) % 8;
    }

    template <bool ALONG_K>
    static __device__ __forceinline__ unsigned place(unsigned line, unsigned position) {
        return line * DEPTH + (position ^ shuffle<ALONG_K>(line) * PACK);
    }

    // In bytes. It is linear in the bits of x and of k, with XOR for the sum.
    template <bool ALONG_K>
    static __device__ __forceinline__ unsigned place_of(unsigned x, unsigned k) {
        return (ALONG_K ? place<true>(x, k) : place<false>(x / DEPTH * DEPTH + k, x % DEPTH)) *
               sizeof(T);
    }

    // Steps k and k + 1, for an even k. The place comes in two parts with no bit in common, the
    // thread's own and a constant one, so that most of the latter folds into the instruction.
    template <bool ALONG_K>
    __device__ __forceinline__ Pair<T> pair(unsigned own_x, unsigned own_k, unsigned x,
                                            unsigned k) const {
        const unsigned own = shared_address(this) + place_of<ALONG_K>(own_x, own_k),
                       constant = place_of<ALONG_K>(x, k);
        const char *first = static_cast<const char *>(__cvta_shared_to_generic(
            (own ^ constant % LINE_BYTES) + constant / LINE_BYTES * LINE_BYTES));
        if constexpr (ALONG_K)
            return *reinterpret_cast<const Pair<T> *>(first);
        using Whole = std::conditional_t<sizeof(T) == 8, double, float>; // one load for each
        const Whole both[2] = {*reinterpret_cast<const Whole *>(first),
                               *reinterpret_cast<const Whole *>(first + LINE_BYTES)};
        Pair<T> pair;
        memcpy(&pair, both, sizeof pair);
        return pair;
    }
};

} // namespace sinter::hopper

#endif
