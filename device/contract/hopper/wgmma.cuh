// wgmma on 16-bit numbers, with sums in F32.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_WGMMA_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_WGMMA_CUH

#include "device/contract/hopper/ring.cuh"

namespace sinter::hopper {

constexpr int WGMMA_DEPTH = 16;

#define START_WGMMA(columns, types)                                                            \
    "{\n.reg .pred adds;\nsetp.ne.b32 adds, %2, 0;\nwgmma.mma_async.sync.aligned.m64n" columns \
    "k16.f32." types

// Starts sums = a b, or sums += a b, for 64 x 16 of a and 16 x 2 COUNT of b, both in shared memory.
template <contract_type TYPE, bool A_ALONG_K, bool B_ALONG_K, int COUNT>
__device__ __forceinline__ void start_product(uint32_t *sums, uint64_t a, uint64_t b, int adds) {
#define OF_TYPE(count, columns, types, transposes)               \
    asm volatile(START_WGMMA(columns, types) " {" NAMES_##count  \
                 "}, %0, %1, adds, 1, 1, " transposes ";\n}"     \
                 : "+l"(a), "+l"(b), "+r"(adds), SUMS_##count(0) \
                 : "n"(int{!A_ALONG_K}), "n"(int{!B_ALONG_K})    \
                 : "memory")
#define OF_SHAPE(count, columns, transposes)              \
    if constexpr (COUNT == count && TYPE == CONTRACT_F16) \
        OF_TYPE(count, columns, "f16.f16", transposes);   \
    else if constexpr (COUNT == count)                    \
    OF_TYPE(count, columns, "bf16.bf16", transposes)
    OF_SHAPE(16, "32", "%19, %20");
    OF_SHAPE(32, "64", "%35, %36");
    OF_SHAPE(64, "128", "%67, %68");
#undef OF_SHAPE
#undef OF_TYPE
}

// The same in BF16, with a in registers, and b along k.
template <int COUNT>
__device__ __forceinline__ void start_product(uint32_t (&sums)[COUNT], const uint32_t (&a)[4],
                                              uint64_t b, int adds) {
    uint32_t unused = 0; // keeps the sums' names
#define OF_SHAPE(count, columns, fragment)                                                       \
    if constexpr (COUNT == count)                                                                \
    asm volatile(START_WGMMA(columns, "bf16.bf16") " {" NAMES_##count "}, {" fragment            \
                                                                      "}, %1, adds, 1, 1, 0;\n}" \
                 : "+r"(unused), "+l"(b), "+r"(adds), SUMS_##count(0)                            \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])                                    \
                 : "memory")
    OF_SHAPE(16, "32", "%19, %20, %21, %22");
    OF_SHAPE(32, "64", "%35, %36, %37, %38");
    OF_SHAPE(64, "128", "%67, %68, %69, %70");
#undef OF_SHAPE
}

#undef START_WGMMA

} // namespace sinter::hopper

#endif
