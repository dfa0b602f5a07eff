// The kernel for contiguous vectors in sites. A thread must walk a whole site in order, and its
// neighbours' sites lie far apart. So each warp copies its 32 lanes' sites into shared memory with
// coalesced asynchronous loads, works on them there, and copies back what changed. Warps never wait
// for each other: while one computes, the others' loads are in flight.
#ifndef SINTER_REDUCTIONS_GPU_STAGED_CUH
#define SINTER_REDUCTIONS_GPU_STAGED_CUH

#include "reductions/gpu/lane.cuh"
#include "reductions/gpu/staging.h"

namespace sinter {

template <int BYTES> __device__ __forceinline__ void start_copy(char *shared, const char *global) {
    const unsigned address = (unsigned)__cvta_generic_to_shared(shared);
    if constexpr (BYTES == ORDER_PACK_BYTES)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global),
                     "n"(BYTES)
                     : "memory");
}

// Moves `bytes` of each vector, from byte `start` on, into or out of the warp's stage.
template <class F, class Unit, bool INWARD>
__device__ __forceinline__ void move_stage(const reduce_args &args, const site_staging &staging,
                                           char *stage, int64_t start, unsigned bytes) {
    const unsigned vector_pitch = WARP * (staging.lane_bytes + staging.padding);
#pragma unroll 3
    for (unsigned at = threadIdx.x % WARP * sizeof(Unit); at < bytes; at += WARP * sizeof(Unit)) {
        char *slot = stage + at + __umulhi(at, staging.reciprocal) * staging.padding;
#pragma unroll
        for (int v = 0; v < Lane<F>::VECTORS; ++v) {
            char *global = static_cast<char *>(args.vectors[v]) + start + at;
            if (INWARD && Lane<F>::reads(v))
                start_copy<sizeof(Unit)>(slot + v * vector_pitch, global);
            if (!INWARD && Lane<F>::writes(v))
                *reinterpret_cast<Unit *>(global) =
                    *reinterpret_cast<Unit *>(slot + v * vector_pitch);
        }
    }
}

template <class F, bool INWARD>
__device__ __forceinline__ void move_stage(const reduce_args &args, const site_staging &staging,
                                           char *stage, int64_t start, unsigned bytes) {
    using real = typename Arithmetic<typename F::element>::real;
    if (args.aligned && bytes % ORDER_PACK_BYTES == 0)
        move_stage<F, int4, INWARD>(args, staging, stage, start, bytes);
    else
        move_stage<F, real, INWARD>(args, staging, stage, start, bytes);
}

template <class F>
__device__ __forceinline__ void run_staged_site(Lane<F> &lane, char *site, unsigned site_bytes,
                                                unsigned vector_pitch, int64_t index) {
    using T = typename F::element;
    lane.begin_site();
    if (site_bytes % ORDER_PACK_BYTES == 0) {
#pragma unroll 3
        for (unsigned done = 0; done < site_bytes; done += ORDER_PACK_BYTES) {
            char *at = site + done;
            Pack<T> packs[Lane<F>::VECTORS];
#pragma unroll
            for (int v = 0; v < Lane<F>::VECTORS; ++v)
                if (Lane<F>::reads(v))
                    packs[v] = *reinterpret_cast<Pack<T> *>(at + v * vector_pitch);
#pragma unroll
            for (int e = 0; e < Pack<T>::size; ++e)
                lane.op_at(index++, [&](int v) -> T & { return packs[v].at[e]; });
#pragma unroll
            for (int v = 0; v < Lane<F>::VECTORS; ++v)
                if (Lane<F>::writes(v))
                    *reinterpret_cast<Pack<T> *>(at + v * vector_pitch) = packs[v];
        }
    } else if constexpr (Pack<T>::size > 1) {
#pragma unroll 1
        for (char *at = site; at < site + site_bytes; at += sizeof(T))
            lane.op_at(index++,
                       [&](int v) -> T & { return *reinterpret_cast<T *>(at + v * vector_pitch); });
    }
    lane.end_site();
}

template <class F>
__global__ void __launch_bounds__(ORDER_SITE_LANES)
    staged_kernel(const __grid_constant__ reduce_args args,
                  const __grid_constant__ Scalars<F> scalars, const site_staging staging) {
    extern __shared__ int4 stages[];
    await_previous_kernel();
    if (is_skipped(args.io))
        return;
    Lane<F> lane(scalars);

    const unsigned site_bytes = (unsigned)args.order.site_length * sizeof(typename F::element);
    const unsigned lane_pitch = staging.lane_bytes + staging.padding,
                   vector_pitch = WARP * lane_pitch;
    const int per_lane = args.order.sites_per_lane, in_warp = threadIdx.x % WARP;
    char *stage =
        reinterpret_cast<char *>(stages) + threadIdx.x / WARP * Lane<F>::VECTORS * vector_pitch;
#pragma unroll 1
    for (int64_t first_site = (first_position(args.order, ORDER_SITE_LANES) - in_warp) * per_lane;
         first_site < args.order.sites;
         first_site += position_step(args.order, ORDER_SITE_LANES) * per_lane) {
        const int sites = (int)min(args.order.sites - first_site, (int64_t)(WARP * per_lane));
        move_stage<F, true>(args, staging, stage, first_site * site_bytes, sites * site_bytes);
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncwarp();
#pragma unroll 1
        for (int s = 0; s < per_lane && in_warp * per_lane + s < sites; ++s)
            run_staged_site(lane, stage + in_warp * lane_pitch + s * site_bytes, site_bytes,
                            vector_pitch,
                            (first_site + in_warp * per_lane + s) * args.order.site_length);
        __syncwarp();
        if constexpr (F::signature().write_mask != 0) {
            move_stage<F, false>(args, staging, stage, first_site * site_bytes, sites * site_bytes);
            __syncwarp();
        }
    }
    combine<F, ORDER_SITE_LANES>(lane.totals, ORDER_SITE_LANES, args.io, args.order.sites,
                                 args.control);
}

} // namespace sinter

#endif
