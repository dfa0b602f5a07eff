// How F32 reaches the tensor cores at its full accuracy.
//
// A float is exactly the sum of three BF16 parts, and the product of two parts is exact. Of the
// nine such products, the three that are below 2^-25 of the whole are left out. Tensor cores
// truncate their sums, so they add only 16 steps at a time, with the small products first. Ordinary
// additions keep the running sum (Ootomo and Yokota, 2022).
//
// The parts of very small numbers would underflow, those of very large ones overflow, and Inf has
// none. A slab with such *extremes* is multiplied in F64 instead, which takes twice as long.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_SPLIT_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_SPLIT_CUH

#include <stdint.h>

namespace sinter::hopper {

constexpr int PARTS = 3;

// Calls `take` with the parts of a and of b in each product, and whether it is the first.
template <class Take> __device__ __forceinline__ void each_product_of_parts(Take take) {
#pragma unroll
    for (int smallness = PARTS - 1; smallness >= 0; --smallness)
#pragma unroll
        for (int of_b = 0; of_b <= smallness; ++of_b)
            take(smallness - of_b, of_b, smallness == PARTS - 1 && of_b == 0);
}

struct Splitter {
    static constexpr int SAFE_EXPONENTS = 60; // on either side of 1
    float squares = 0;
    uint32_t least = ~0U; // of the magnitudes' bits, doubled, less 1: a zero counts as the largest

    // Each part holds a BF16 of `low` and one of `high`.
    __device__ __forceinline__ void split(float low, float high, uint32_t (&parts)[PARTS]) {
        squares = fmaf(low, low, fmaf(high, high, squares));
        least = __vimin3_u32(least, 2 * __float_as_uint(low) - 1, 2 * __float_as_uint(high) - 1);
#pragma unroll
        for (uint32_t &part : parts) {
            asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(part) : "f"(high), "f"(low));
            low -= __uint_as_float(part << 16);
            high -= __uint_as_float(part & 0xffff0000);
        }
    }

    __device__ __forceinline__ bool saw_extremes() const {
        const bool is_bounded =
            squares <= __uint_as_float((127 + 2 * SAFE_EXPONENTS) << 23); // and no NaN
        return !is_bounded || least < ((127U - SAFE_EXPONENTS) << 24) - 1;
    }
};

} // namespace sinter::hopper

#endif
