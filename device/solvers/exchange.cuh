// A sum over a resident grid that every block receives, in the order of order.h.
//
// A CUDA block holds several of the order's blocks, here called groups. Each publishes its total in
// a slot, as in combine.cuh, and every CUDA block polls all the slots. Nobody knows when the others
// have read one, so iterations use two sets in turn, and empty the other after a grid-wide barrier.
#ifndef SINTER_DEVICE_SOLVERS_EXCHANGE_CUH
#define SINTER_DEVICE_SOLVERS_EXCHANGE_CUH

#include "reductions/gpu/combine.cuh"

namespace sinter {

constexpr int MAX_GROUPS = 4; // 1024 threads

struct Exchange {
    enum { PQ, RR, RZ, PLAIN, SUMS, AT_ONCE = 2 };
    struct Shared {
        double2 lanes[MAX_GROUPS][AT_ONCE][ORDER_LANES];
        double totals[AT_ONCE];
    };
    Shared &shared;
    sinter_pair *const partials;
    const int blocks, block; // of the order: all of them, and this thread's

    __device__ __forceinline__ sinter_pair *slots(int set, int sum) const {
        return partials + (set * SUMS + sum) * ORDER_MAX_BLOCKS;
    }

    __device__ __forceinline__ void empty(int set) const {
        const double marker = __longlong_as_double(REDUCE_EMPTY_SLOT);
        if (threadIdx.x % ORDER_LANES < SUMS && block < blocks)
            publish(slots(set, threadIdx.x % ORDER_LANES) + block, marker, marker);
    }

    // Leaves `count` sums, from `first` on, in shared.totals. The whole CUDA block calls it.
    __device__ __forceinline__ void sum(int set, int first, int count,
                                        const sinter_pair *mine) const {
        const int group = threadIdx.x / ORDER_LANES, lane = threadIdx.x % ORDER_LANES,
                  warp = lane / WARP;
        const auto tree = [&] {
            return warp_tree<ORDER_LANES>(SINTER_SUM, shared.lanes[group][warp], ORDER_LANES);
        };
#pragma unroll
        for (int s = 0; s < AT_ONCE; ++s)
            if (s < count)
                shared.lanes[group][s][lane] = {mine[s].hi, mine[s].lo};
        __syncthreads();
        if (blocks > 1) {
            if (warp < count && block < blocks) {
                const sinter_pair total = tree();
                if (lane % WARP == 0)
                    publish(slots(set, first + warp) + block, sinter_canonical(total.hi),
                            sinter_canonical(total.lo));
            }
            __syncthreads();
            for (int s = 0; s < count && group == 0; ++s) {
                const sinter_pair share = collect_share(slots(set, first + s));
                shared.lanes[0][s][lane] = {share.hi, share.lo};
            }
            __syncthreads();
        }
        if (group == 0 && warp < count) {
            const sinter_pair total = tree();
            if (lane % WARP == 0)
                shared.totals[warp] = sinter_rounded(total);
        }
        __syncthreads();
    }

    // There are at most twice as many blocks as lanes.
    __device__ __forceinline__ sinter_pair collect_share(const sinter_pair *totals) const {
        sinter_pair near = sinter_identity(SINTER_SUM), far = near;
        do {
            if ((int)threadIdx.x < blocks)
                near = peek(totals + threadIdx.x);
            if ((int)threadIdx.x + ORDER_LANES < blocks)
                far = peek(totals + threadIdx.x + ORDER_LANES);
        } while (!has_arrived(near) || !has_arrived(far));
        return sinter_merge(SINTER_SUM, near, far);
    }
};

} // namespace sinter

#endif
