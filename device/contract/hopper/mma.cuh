// The layout of an mma's operands, which wgmma shares, and the mma of F64.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_MMA_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_MMA_CUH

#include "reductions/gpu/primitives.cuh"

namespace sinter::hopper {

// The 32 lanes of a warp are 8 rows of 4, and each holds a pair of neighbours in a row.
__device__ __forceinline__ unsigned lane_row() {
    return threadIdx.x % WARP / 4;
}

__device__ __forceinline__ unsigned lane_pair() {
    return threadIdx.x % 4 * 2;
}

template <class T> struct alignas(2 * sizeof(T)) Pair { T at[2]; };

// Adds 16 x 8 of a times 8 x 8 of b. A lane has a pair of sums in each of two rows, and brings the
// same two steps of those rows of a, and of one column of b.
__device__ __forceinline__ void add_doubles(double &upper_left, double &upper_right,
                                            double &lower_left, double &lower_right,
                                            Pair<double> upper, Pair<double> lower,
                                            Pair<double> b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(upper_left), "+d"(upper_right), "+d"(lower_left), "+d"(lower_right)
        : "d"(upper.at[0]), "d"(lower.at[0]), "d"(upper.at[1]), "d"(lower.at[1]), "d"(b.at[0]),
          "d"(b.at[1]));
}

} // namespace sinter::hopper

#endif
