// Step 1 of order.h: a thread walks its lane's packs, and loads a batch of them before it computes
// on any.
#ifndef SINTER_DEVICE_REDUCERS_WALK_CUH
#define SINTER_DEVICE_REDUCERS_WALK_CUH

#include "device/reducers/formulas/plan.h"
#include "device/reducers/loads.cuh"

namespace sinter::reducers {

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
        load_batch<V>(starts, stride, axis.is_packed, packs, [](int, int) { return 0; });
    });
}

template <class V>
__device__ __forceinline__ void take_packs(const reducer_method &method, const LayoutOf<1> &layout,
                                           Course &course, Lane<V> &lane) {
    // Finding each pack takes registers, so batches are shorter.
    constexpr int DEPTH = V::width == 1 ? 1 : REDUCER_BATCH / 2;
    take_batches<V, DEPTH>(method, course, lane, [&](auto &offsets, auto &packs) {
        if (layout.shape.extents[0] < V::pack_size) {
#pragma unroll
            for (int d = 0; d < DEPTH; ++d) {
                const uint4 bits = gather_across_rows<typename V::unit, V::units>(
                    course.origin, layout, course.first + offsets[d]);
                memcpy(&packs[d], &bits, sizeof bits);
            }
            return;
        }
        // A pack has `in_row` elements in its first row, and the rest in the next.
        const int64_t stride = layout.strides[0][0] * V::width;
        const char *starts[DEPTH];
        int in_row[DEPTH];
        int64_t jumps[DEPTH] = {};
        bool is_packed = stride == V::width;
#pragma unroll
        for (int d = 0; d < DEPTH; ++d) {
            const Spot spot = locate(layout, course.first + offsets[d]);
            starts[d] = course.origin + spot.offset * V::width;
            in_row[d] = (int)min(spot.left_in_row, (int64_t)V::pack_size);
            is_packed &= is_aligned(starts[d]) && in_row[d] == V::pack_size;
            if (V::pack_size > 1 && in_row[d] < V::pack_size)
                jumps[d] =
                    (locate(layout, course.first + offsets[d] + in_row[d]).offset - spot.offset) *
                        V::width -
                    in_row[d] * stride;
        }
        load_batch<V>(starts, stride, is_packed, packs,
                      [&](int d, int e) { return e > 0 && e >= in_row[d] ? jumps[d] : 0; });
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
__device__ __forceinline__ reducer_partial walk(const reducer_args &args, const char *origin,
                                                const Layout &layout, unsigned position,
                                                unsigned last_owner) {
    const reducer_method method = V::specialize(args.method);
    const reducer_order &order = args.order;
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
