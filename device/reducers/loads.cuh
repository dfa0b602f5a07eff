// Where elements lie, and how packs of them get into registers. A pack is one 16-byte load if its
// elements are adjacent and aligned. Otherwise they come one by one, which coalesces as well when
// neighbouring threads hold neighbouring columns.
#ifndef SINTER_DEVICE_REDUCERS_LOADS_CUH
#define SINTER_DEVICE_REDUCERS_LOADS_CUH

#include "device/reducers/lane.cuh"
#include "reductions/gpu/primitives.cuh"

namespace sinter::reducers {

using Strides = int64_t[LAYOUT_MAX_RANK];

struct Spot {
    int64_t offset, left_in_row;
};

// Out of line, because its divisions are long and most layouts have one axis.
static __device__ __noinline__ Spot locate(const layout_shape &shape, const Strides &strides,
                                           int64_t index) {
    Spot spot;
    spot.left_in_row = layout_locate(&shape, &strides, 1, index, &spot.offset);
    return spot;
}

__device__ __forceinline__ int64_t offset_of(const layout_shape &shape, const Strides &strides,
                                             int64_t index) {
    return shape.rank == 1 ? index * strides[0] : locate(shape, strides, index).offset;
}

// Stands in for a layout of one axis.
struct OneAxis {
    int64_t stride;
    bool is_packed; // contiguous, from a pack boundary
};

__device__ __forceinline__ int64_t offset_of(OneAxis axis, int64_t index) {
    return index * axis.stride;
}

__device__ __forceinline__ int64_t offset_of(const LayoutOf<1> &layout, int64_t index) {
    return offset_of(layout.shape, layout.strides[0], index);
}

// Two axes and 32 bits are the usual case among several axes, and need only a short division.
__device__ __forceinline__ Spot locate(const LayoutOf<1> &layout, int64_t index) {
    const int64_t extent = layout.shape.extents[0];
    if (layout.shape.rank != 2 || (index | extent) > UINT32_MAX)
        return locate(layout.shape, layout.strides[0], index);
    const unsigned row = (unsigned)index / (unsigned)extent;
    const unsigned column = (unsigned)index - row * (unsigned)extent;
    return {row * layout.strides[0][1] + column * layout.strides[0][0], (unsigned)extent - column};
}

// A pack in as few registers as hold it, however narrow its units are.
template <class V> struct alignas(ORDER_PACK_BYTES) RawPack {
    using Unit = typename V::unit;
    using Word = Unsigned<sizeof(Unit) == 8 ? 8 : 4>;
    static constexpr int UNITS = ORDER_PACK_BYTES / sizeof(Unit);
    static constexpr int WORDS = ORDER_PACK_BYTES / sizeof(Word), PER_WORD = UNITS / WORDS;
    Word words[WORDS];

    // ptxas would move a plain load down to its use, and then no two of a batch would overlap.
    static __device__ __forceinline__ RawPack load(const char *address) {
        RawPack pack;
        if constexpr (WORDS == 2)
            asm volatile("ld.relaxed.cta.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(pack.words[0]), "=l"(pack.words[1])
                         : "l"(address));
        else
            asm volatile("ld.relaxed.cta.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(pack.words[0]), "=r"(pack.words[1]), "=r"(pack.words[2]),
                           "=r"(pack.words[3])
                         : "l"(address));
        return pack;
    }

    // `address(e)` is that of element e.
    template <class Address> static __device__ __forceinline__ RawPack gather(Address address) {
        RawPack pack = {};
#pragma unroll
        for (int u = 0; u < UNITS; ++u) {
            const Word unit = reinterpret_cast<const Unit *>(address(u / V::units))[u % V::units];
            pack.words[u / PER_WORD] += unit << 8 * sizeof(Unit) * (u % PER_WORD);
        }
        return pack;
    }

    __device__ __forceinline__ void unpack(Unit (&units)[UNITS]) const {
#pragma unroll
        for (int u = 0; u < UNITS; ++u)
            units[u] = (Unit)(words[u / PER_WORD] >> 8 * sizeof(Unit) * (u % PER_WORD));
    }
};

// For layouts whose rows are shorter than a pack.
template <class Unit, int UNITS>
static __device__ __noinline__ uint4 gather_across_rows(const char *origin,
                                                        const LayoutOf<1> &layout, int64_t index) {
    constexpr int WIDTH = UNITS * sizeof(Unit);
    unsigned __int128 pack = 0;
    Spot spot = {0, 0};
#pragma unroll 1
    for (int e = 0; e < ORDER_PACK_BYTES / WIDTH; ++e, --spot.left_in_row) {
        if (spot.left_in_row == 0)
            spot.left_in_row =
                layout_locate(&layout.shape, layout.strides, 1, index + e, &spot.offset);
#pragma unroll
        for (int u = 0; u < UNITS; ++u) {
            const unsigned __int128 unit =
                reinterpret_cast<const Unit *>(origin + spot.offset * WIDTH)[u];
            pack = pack >> 8 * sizeof(Unit) | unit << 8 * (ORDER_PACK_BYTES - sizeof(Unit));
        }
        spot.offset += layout.strides[0][0];
    }
    return {(unsigned)pack, (unsigned)(pack >> 32), (unsigned)(pack >> 64), (unsigned)(pack >> 96)};
}

__device__ __forceinline__ bool is_aligned(const char *address) {
    return reinterpret_cast<uintptr_t>(address) % ORDER_PACK_BYTES == 0;
}

// `detour(d, e)` is how many bytes element e of pack d lies from where the stride would put it.
template <class V, int DEPTH, class Detour>
__device__ __forceinline__ void load_batch(const char *const (&starts)[DEPTH], int64_t stride,
                                           bool is_packed, RawPack<V> (&packs)[DEPTH],
                                           Detour detour) {
    if (is_packed) {
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            packs[d] = RawPack<V>::load(starts[d]);
    } else {
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            packs[d] =
                RawPack<V>::gather([&](int e) { return starts[d] + e * stride + detour(d, e); });
    }
}

} // namespace sinter::reducers

#endif
