// The products of F64, for which there is mma but no wgmma. halves.cuh has the interface.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_DOUBLES_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_DOUBLES_CUH

#include "device/contract/hopper/ring.cuh"

namespace sinter::hopper {

template <int COLUMNS> struct DoubleProducts {
    static constexpr int STACK = 1, MMA_DEPTH = 8;
    struct Scratch {};
    double sums[COLUMNS / 8][4] = {};

    template <bool A_ALONG_K, bool B_ALONG_K, class Slot>
    __device__ __forceinline__ void add(const Slot &slot, unsigned top, unsigned k) {
        const Pair<double> upper =
                               slot.a.template pair<A_ALONG_K>(top + lane_row(), lane_pair(), 0, k),
                           lower =
                               slot.a.template pair<A_ALONG_K>(top + lane_row(), lane_pair(), 8, k);
#pragma unroll
        for (int j = 0; j < COLUMNS / 8; ++j) {
            const Pair<double> b =
                slot.b.template pair<B_ALONG_K>(lane_row(), lane_pair(), 8 * j, k);
            add_doubles(sums[j][0], sums[j][1], sums[j][2], sums[j][3], upper, lower, b);
        }
    }

    template <class Ring>
    __device__ __forceinline__ void multiply(const contract_plan &plan, const Ring &ring, Scratch &,
                                             Cursor &cursor, unsigned warp, int steps) {
        const unsigned top = first_row_of<STACK>(warp);
        with_directions(plan, [&](auto a, auto b) {
#pragma unroll 1
            for (;; steps -= Ring::DEPTH) {
                const auto &slot = ring.await(cursor);
                add<a.value, b.value>(slot, top, 0);
                if (steps > MMA_DEPTH)
                    add<a.value, b.value>(slot, top, MMA_DEPTH);
                if (steps <= Ring::DEPTH)
                    break;
                ring.release(cursor.slot);
                cursor.advance(ring.size);
            }
        });
    }

    __device__ __forceinline__ double sum(int, int j, int i) const {
        return sums[j][i];
    }
};

} // namespace sinter::hopper

#endif
