// Step 1 of order.h: a thread walks its lane's packs, and loads a batch of them before it computes
// on any. A pack is one 16-byte load if its elements are adjacent and aligned. Otherwise they come
// one by one, which coalesces as well when neighbouring threads hold neighbouring columns.
#ifndef SINTER_REDUCTIONS_REDUCERS_GPU_WALK_CUH
#define SINTER_REDUCTIONS_REDUCERS_GPU_WALK_CUH

#include "reductions/gpu/primitives.cuh"
#include "reductions/reducers/gpu/lane.cuh"
#include "reductions/reducers/gpu/launch_shape.h"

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

// The rare pack that goes on in another row of the layout.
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

template <class V, int DEPTH>
__device__ __forceinline__ void load_batch(const char *const (&starts)[DEPTH], int64_t stride,
                                           bool is_packed, RawPack<V> (&packs)[DEPTH]) {
    if (is_packed) {
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            packs[d] = *reinterpret_cast<const RawPack<V> *>(starts[d]);
    } else {
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            packs[d] = RawPack<V>::gather([&](int e) { return starts[d] + e * stride; });
    }
}

// One lane's whole packs, which begin at the indices first, first + step, ... before `end`.
struct Course {
    const char *origin; // the output's first element
    int64_t first, end;
    unsigned step;
};

// Takes the course batch by batch. `load(offsets, packs)` fetches the packs that begin `offsets`
// after course.first.
template <class V, int DEPTH, class Load>
__device__ __forceinline__ void take_batches(const reducer_method &method, Course &course,
                                             Lane<V> &lane, Load load) {
#pragma unroll 1
    for (; course.first < course.end; course.first += DEPTH * course.step) {
        const unsigned ahead = (unsigned)min(course.end - course.first, (int64_t)UINT32_MAX);
        unsigned offsets[DEPTH];
        RawPack<V> packs[DEPTH];
        // Past the end it loads the first pack again: a branch would keep the loads apart.
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            offsets[d] = d * course.step < ahead ? d * course.step : 0;
        load(offsets, packs);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            if (d > 0 && offsets[d] == 0)
                break;
            typename V::unit units[RawPack<V>::UNITS];
            packs[d].unpack(units);
            lane.template take<V::pack_size>(method, units, course.first + offsets[d]);
        }
    }
}

template <class V>
__device__ __forceinline__ void take_packs(const reducer_method &method, OneAxis axis,
                                           Course &course, Lane<V> &lane) {
    // Bytes are bound by arithmetic instead, and their code is long.
    constexpr int DEPTH = V::width == 1 ? REDUCER_BATCH / 2 : REDUCER_BATCH;
    const int64_t stride = axis.stride * V::width;
    take_batches<V, DEPTH>(method, course, lane, [&](auto &offsets, auto &packs) {
        const char *const base = course.origin + course.first * stride, *starts[DEPTH];
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            starts[d] = base + offsets[d] * stride;
        load_batch<V>(starts, stride, axis.is_packed, packs);
    });
}

template <class V>
__device__ __forceinline__ void take_packs(const reducer_method &method, const LayoutOf<1> &layout,
                                           Course &course, Lane<V> &lane) {
    // Finding each pack takes registers, so batches are shorter.
    constexpr int DEPTH = V::width == 1 ? 1 : REDUCER_BATCH / 2;
    take_batches<V, DEPTH>(method, course, lane, [&](auto &offsets, auto &packs) {
        const int64_t stride = layout.strides[0][0] * V::width;
        const char *starts[DEPTH];
        bool is_packed = stride == V::width, stays_in_rows = true;
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            const Spot spot = locate(layout, course.first + offsets[d]);
            starts[d] = course.origin + spot.offset * V::width;
            stays_in_rows &= V::pack_size == 1 || spot.left_in_row >= V::pack_size;
            is_packed &= is_aligned(starts[d]);
        }
        if (stays_in_rows)
            return load_batch<V>(starts, stride, is_packed, packs);
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            const uint4 bits = gather_across_rows<typename V::unit, V::units>(
                course.origin, layout, course.first + offsets[d]);
            memcpy(&packs[d], &bits, sizeof bits);
        }
    });
}

// The elements after the last whole pack. Very short rows have no others, so they too are batched.
template <class V, class Layout>
__device__ __forceinline__ void take_rest(const reducer_method &method, const char *origin,
                                          const Layout &layout, int64_t first, int count,
                                          Lane<V> &lane) {
    using Unit = typename V::unit;
    constexpr int DEPTH = V::pack_size > 2 ? 3 : 1;
#pragma unroll 1
    for (; count > 0; count -= DEPTH, first += DEPTH) {
        int64_t offsets[DEPTH];
        Unit elements[DEPTH][V::units];
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            offsets[d] = offset_of(layout, first + (d < count ? d : 0));
#pragma unroll
        for (int u = 0; u < DEPTH * V::units; ++u)
            elements[u / V::units][u % V::units] = reinterpret_cast<const Unit *>(
                origin + offsets[u / V::units] * V::width)[u % V::units];
#pragma unroll
        for (int d = 0; d < DEPTH; ++d)
            if (d < count)
                lane.template take<1>(method, elements[d], first + d);
    }
}

// `origin` is the output's first element, and `position` is part * lanes + lane.
template <class V, class Layout>
__device__ __forceinline__ reducer_partial walk(const reducer_job &job, const char *origin,
                                                const Layout &layout, unsigned position,
                                                unsigned last_owner) {
    const reducer_method method = V::specialize(job.method);
    const reducer_order &order = job.order;
    const int64_t end = order.length & -(int64_t)V::pack_size;
    Course course = {origin, position * V::pack_size, end,
                     (unsigned)(order.parts * order.lanes * V::pack_size)};
    if (course.first >= order.length)
        return reducer_identity(V::fold);
    Lane<V> lane(course.first);
    take_packs<V>(method, layout, course, lane);
    if (V::pack_size > 1 && position == last_owner)
        take_rest<V>(method, origin, layout, end, (int)(order.length - end), lane);
    return lane.total(method);
}

// The layout as `walk` takes it.
template <bool ONE_AXIS>
__device__ __forceinline__ decltype(auto) layout_for_walk(const LayoutOf<1> &layout,
                                                          const char *origin) {
    if constexpr (ONE_AXIS)
        return OneAxis{layout.strides[0][0], layout.strides[0][0] == 1 && is_aligned(origin)};
    else
        return layout;
}

} // namespace sinter::reducers

#endif
