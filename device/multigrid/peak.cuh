// The largest of a number that all threads of a grid hold.
#ifndef SINTER_DEVICE_MULTIGRID_PEAK_CUH
#define SINTER_DEVICE_MULTIGRID_PEAK_CUH

#include "device/common/warp.cuh"

namespace sinter {

// The whole block calls it.
__device__ __forceinline__ void raise_peak(uint32_t *peak, uint32_t own) {
    __shared__ uint32_t parts[WARP];
    own = across_lanes(own, blockDim.x, parts, [](uint32_t a, uint32_t b) { return max(a, b); });
    if (threadIdx.x == 0)
        atomicMax(peak, own);
}

} // namespace sinter

#endif
