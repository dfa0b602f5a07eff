// What the copy kernels share.
#ifndef SINTER_DEVICE_SLICE_UNITS_CUH
#define SINTER_DEVICE_SLICE_UNITS_CUH

#include "device/common/launchable.cuh"
#include "device/slice/launchers.h"
#include "reductions/gpu/primitives.cuh"

// M(T) for the units of 1, 2, 4, 8 and 16 bytes.
#define EACH_UNIT(M) M(uint8_t), M(uint16_t), M(uint32_t), M(uint2), M(uint4)

namespace sinter {

inline int unit_index(const copy_plan *plan) {
    return __builtin_ctz(plan->unit);
}

inline cudaError_t launch_copy(const gpu_queue *queue, const gpu_kernel *kernel,
                               const copy_plan *plan, size_t shared_bytes = 0) {
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, kernel, plan->tiles.count, COPY_THREADS, shared_bytes, arguments);
}

__device__ __forceinline__ int past_chunk(const void *address) {
    return (int)((uintptr_t)address % COPY_CHUNK);
}

// Stores bytes `begin` to `end` of an aligned chunk, as far as it has them. Both are multiples of
// UNIT. Some lane of most warps takes the long way, so that has no loop.
template <int UNIT>
__device__ __forceinline__ void store_part(char *chunk, uint4 value, int begin, int end) {
    if (begin <= 0 && end >= COPY_CHUNK) {
        __stwb(reinterpret_cast<uint4 *>(chunk), value);
        return;
    }
    const uint32_t words[] = {value.x, value.y, value.z, value.w};
    const uint32_t bytes = ((1U << min(max(end, 0), COPY_CHUNK)) - 1) & ~0U << max(begin, 0);
    const uint32_t whole = bytes & bytes >> 3 & 0x1111;
#pragma unroll
    for (int w = 0; w < 4; ++w)
        if (whole >> 4 * w & 1)
            reinterpret_cast<uint32_t *>(chunk)[w] = words[w];
    if constexpr (UNIT < 4) {
        const uint32_t rest = bytes & ~(whole * 0xf);
#pragma unroll
        for (int i = 0; i < COPY_CHUNK; i += UNIT)
            if (rest >> i & 1) {
                if constexpr (UNIT == 1)
                    chunk[i] = (char)(words[i / 4] >> i % 4 * 8);
                else
                    reinterpret_cast<uint16_t *>(chunk)[i / 2] =
                        (uint16_t)(words[i / 4] >> i % 4 * 8);
            }
    }
}

} // namespace sinter

#endif
