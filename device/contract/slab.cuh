// One input's part of a tile, a few steps of k deep, in shared memory, and how it is gathered
// there. x stands for m in a and for n in b.
#ifndef SINTER_DEVICE_CONTRACT_SLAB_CUH
#define SINTER_DEVICE_CONTRACT_SLAB_CUH

#include "device/contract/elements.cuh"

namespace sinter {

// Copies BYTES, or writes zeros instead.
template <int BYTES>
__device__ __forceinline__ void copy_async(void *to, const char *from, bool is_wanted) {
    const unsigned target = (unsigned)__cvta_generic_to_shared(to);
    if constexpr (BYTES == 16)
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(target),
                     "l"(from), "r"(is_wanted ? 16 : 0));
    else
        asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"(target),
                     "l"(from), "n"(BYTES), "r"(is_wanted ? BYTES : 0));
}

template <contract_type TYPE, int WIDTH> struct Slab {
    using T = Element<TYPE>;
    static constexpr int DEPTH = tile_depth_of(TYPE), PACK = 16 / sizeof(T);
    // Only ldmatrix can transpose, so only 16-bit types may lie along k. Their packs are shuffled
    // within a row to spread them over the banks. The others' rows are padded by a sector.
    static constexpr bool IS_HALF = sizeof(T) == 2;
    static constexpr int PITCH = WIDTH + (IS_HALF ? 0 : 2 * PACK);
    // The steps of k that one multiplication takes.
    static constexpr int STEP = IS_HALF ? 16 : 4;

    alignas(128) T elements[DEPTH * PITCH];

    static __device__ __forceinline__ int place(int x, int k, bool lies_along_k = false) {
        if constexpr (!IS_HALF)
            return k * PITCH + x;
        const int row = lies_along_k ? x : k, column = lies_along_k ? k : x,
                  length = lies_along_k ? DEPTH : WIDTH;
        return row * length + (column ^ (length >= 64 ? row % 8 : row / 2 % 4) * PACK);
    }

    template <int COUNT>
    static __device__ __forceinline__ void copy(T *to, const char *from, bool is_wanted,
                                                bool is_promoted) {
        if constexpr (COUNT > 1)
            copy_async<16>(to, from, is_wanted);
        else if constexpr (IS_HALF)
            *reinterpret_cast<uint16_t *>(to) =
                __ldg(reinterpret_cast<const uint16_t *>(from)) & (is_wanted ? 0xffff : 0);
        else
#pragma unroll
            for (int part = 0; part < sizeof(T); part += alignof(T)) {
                const bool is_absent = part > 0 && is_promoted;
                copy_async<alignof(T)>(reinterpret_cast<char *>(to) + part,
                                       is_absent ? from : from + part, is_wanted && !is_absent);
            }
    }

    template <int COUNT, bool ALONG_K>
    __device__ __forceinline__ void gather(const char *base, const int64_t *x_offsets,
                                           const int64_t *k_offsets, int steps_left,
                                           bool is_promoted) {
        constexpr int LINE = (ALONG_K ? DEPTH : WIDTH) / COUNT, ITEMS = WIDTH * DEPTH / COUNT;
        constexpr int ROUNDS = ITEMS / TILED_THREADS;
        static_assert(ITEMS % TILED_THREADS == 0);
        constexpr int BATCH = ROUNDS < 4 ? ROUNDS : 4; // of addresses, which are looked up together
        const auto item = [](int round) {
            return (round * TILED_THREADS + threadIdx.x % TILED_THREADS);
        };
        const auto x_of = [](unsigned item) { return ALONG_K ? item / LINE : item % LINE * COUNT; };
        const auto k_of = [](unsigned item) {
            return (int)(ALONG_K ? item % LINE * COUNT : item / LINE);
        };
#pragma unroll 1
        for (int first = 0; first < ROUNDS; first += BATCH) {
            const char *from[BATCH];
#pragma unroll
            for (int r = 0; r < BATCH; ++r)
                from[r] =
                    base + k_offsets[k_of(item(first + r))] + x_offsets[x_of(item(first + r))];
#pragma unroll
            for (int r = 0; r < BATCH; ++r) {
                const int k = k_of(item(first + r));
                copy<COUNT>(elements + place(x_of(item(first + r)), k, ALONG_K), from[r],
                            k < steps_left, is_promoted);
            }
        }
    }

    // Offsets past the tensor's end are 0. Steps past its end load as zeros.
    __device__ __forceinline__ void load(const contract_plan &plan, int tensor, const char *base,
                                         const int64_t *x_offsets, const int64_t *k_offsets,
                                         int steps_left) {
        const bool along_k = plan.runs_along_k[tensor], is_vector = plan.is_vector[tensor];
        const bool is_promoted = plan_promotes(&plan, tensor);
        if (IS_HALF && along_k && is_vector)
            gather<IS_HALF ? PACK : 1, true>(base, x_offsets, k_offsets, steps_left, is_promoted);
        else if (along_k)
            gather<1, true>(base, x_offsets, k_offsets, steps_left, is_promoted);
        else if (PACK > 1 && is_vector)
            gather<PACK, false>(base, x_offsets, k_offsets, steps_left, is_promoted);
        else
            gather<1, false>(base, x_offsets, k_offsets, steps_left, is_promoted);
    }
};

} // namespace sinter

#endif
