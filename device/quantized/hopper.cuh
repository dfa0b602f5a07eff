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

// The same, to this place and this barrier in both blocks of a cluster.
__device__ __forceinline__ void fetch_box_for_pair(const CUtensorMap &map, int k, int line,
                                                   int batch, void *to, Barrier &barrier) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(to)),
        "l"(&map), "r"(k), "r"(line), "r"(batch), "r"(shared_address(&barrier)), "h"(uint16_t{0b11})
        : "memory");
}

// Arrives at the barrier that has this place in one of the cluster's blocks.
__device__ __forceinline__ void arrive_in(int block, Barrier &barrier) {
    asm volatile(
        "{\n.reg .b32 there;\nmapa.shared::cluster.u32 there, %0, %1;\n"
        "mbarrier.arrive.shared::cluster.b64 _, [there];\n}" ::"r"(shared_address(&barrier)),
        "r"(block)
        : "memory");
}

// A barrier for all threads of the cluster, which does not wait for their stores.
__device__ __forceinline__ void meet_cluster() {
    asm volatile("barrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;" ::: "memory");
}

// A store with no branch around it, into which the compiler would move the loads of `chunk`.
__device__ __forceinline__ void store_if(bool is_wanted, uintptr_t to, uint4 chunk) {
    asm volatile("{\n.reg .pred wanted;\nsetp.ne.b32 wanted, %0, 0;\n"
                 "@wanted st.global.v4.b32 [%1], {%2, %3, %4, %5};\n}" ::"r"((int)is_wanted),
                 "l"(to), "r"(chunk.x), "r"(chunk.y), "r"(chunk.z), "r"(chunk.w)
                 : "memory");
}

template <int DEPTH> __device__ __forceinline__ uint64_t slab_descriptor(const void *lines) {
    return matrix_descriptor(shared_address(lines), 16, 8 * DEPTH,
                             DEPTH == SLAB_DEPTH ? SHUFFLE_OF_128 : SHUFFLE_OF_64);
}

#define NAMES_128                                                                    \
    NAMES_64                                                                         \
    ", %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79"              \
    ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92"              \
    ", %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105"        \
    ", %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118" \
    ", %119, %120, %121, %122, %123, %124, %125, %126, %127, %128, %129, %130"
#define SUMS_128(i) SUMS_64(i), SUMS_64(i + 64)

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
    WGMMA(128, "m64n256k32", "%131.%132");
}

} // namespace sinter

#endif
