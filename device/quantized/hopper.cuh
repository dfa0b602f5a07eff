// How the 8-bit product uses the tensor copy engine and wgmma.
#ifndef SINTER_DEVICE_QUANTIZED_HOPPER_CUH
#define SINTER_DEVICE_QUANTIZED_HOPPER_CUH

#include "device/common/hopper.cuh"
#include "device/quantized/products.cuh"

namespace sinter {

constexpr int WGMMA_DEPTH = 32;
// Slabs have lines of 128 or 64 bytes, whose 16-byte chunks are shuffled in a pattern of eight
// lines.
constexpr int SLAB_DEPTH = 128, SHALLOW_DEPTH = 64, SLAB_ALIGNMENT = 8 * SLAB_DEPTH;

// Copies a box of a map, with zeros past its edges.
__device__ __forceinline__ void fetch_box(const CUtensorMap &map, int k, int line, int batch,
                                          void *to, Barrier &barrier) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
                 "l"(&map), "r"(k), "r"(line), "r"(batch), "r"(shared_address(&barrier))
                 : "memory");
}

// How wgmma finds lines in a slab: their address and the distance of eight, in units of 16 bytes,
// and the code of the shuffle.
template <int DEPTH> __device__ __forceinline__ uint64_t slab_descriptor(const void *lines) {
    return (shared_address(lines) & 0x3ffff) / 16 | UINT64_C(1) << 16 |
           uint64_t{8 * DEPTH / 16} << 32 | uint64_t{DEPTH == SLAB_DEPTH ? 1 : 2} << 62;
}

// Starts sums = a b, or sums += a b, for 64 x 32 of a and 32 x 2 COUNT of b.
template <bool A_IS_SIGNED, bool B_IS_SIGNED, int COUNT>
__device__ __forceinline__ void start_product(uint32_t *sums, uint64_t a, uint64_t b, int adds) {
#define WGMMA(count, shape, types)                                                           \
    if constexpr (COUNT == count)                                                            \
    asm volatile(                                                                            \
        "{\n.reg .pred adds;\nsetp.ne.b32 adds, %2, 0;\nwgmma.mma_async.sync.aligned." shape \
        ".s32." types " {" NAMES_##count "}, %0, %1, adds;\n}"                               \
        : "+l"(a), "+l"(b), "+r"(adds), SUMS_##count(0)                                      \
        : "C"(ByteType<A_IS_SIGNED>::name), "C"(ByteType<B_IS_SIGNED>::name)                 \
        : "memory")
    WGMMA(32, "m64n64k32", "%35.%36");
    WGMMA(64, "m64n128k32", "%67.%68");
}

} // namespace sinter

#endif
