// The products of F16 and BF16, which wgmma takes straight from the ring.
//
// Each type's Products has the same interface. `multiply` takes a task's slots from the ring and
// releases all but the last, at which it leaves the cursor. `sum(block, j, i)` is then element i of
// an mma's result, for the warp's rows of that block and the columns from 8 j.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_HALVES_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_HALVES_CUH

#include "device/contract/hopper/wgmma.cuh"

namespace sinter::hopper {

template <contract_type TYPE, int ROWS, int COLUMNS> struct HalfProducts {
    static constexpr int STACK = ROWS / 2 / WGMMA_ROWS, SQUARE_BYTES = WGMMA_ROWS * LINE_BYTES;
    struct Scratch {};
    uint32_t sums[STACK * COLUMNS / 2];

    // Both directions have the same strides.
    static __device__ __forceinline__ uint64_t describe(const void *slab) {
        return matrix_descriptor(shared_address(slab), SQUARE_BYTES, SHUFFLED_LINES * LINE_BYTES,
                                 SHUFFLE_OF_128);
    }

    template <bool A_ALONG_K, bool B_ALONG_K, int DEPTH>
    __device__ __forceinline__ void start(uint64_t a, uint64_t b, bool adds) {
        begin_products();
#pragma unroll
        for (int k = 0; k < DEPTH; k += WGMMA_DEPTH)
#pragma unroll
            for (int block = 0; block < STACK; ++block)
                start_product<TYPE, A_ALONG_K, B_ALONG_K, COLUMNS / 2>(
                    sums + block * COLUMNS / 2,
                    advanced(a, block * SQUARE_BYTES + k * (A_ALONG_K ? 2 : LINE_BYTES)),
                    advanced(b, k * (B_ALONG_K ? 2 : LINE_BYTES)), adds || k > 0);
        commit_products();
    }

    template <class Ring>
    __device__ __forceinline__ void multiply(const contract_plan &plan, const Ring &ring, Scratch &,
                                             Cursor &cursor, unsigned warp, int steps) {
        constexpr int DEPTH = Ring::DEPTH;
        with_directions(plan, [&](auto a_along_k, auto b_along_k) {
            leave_unset(sums); // the first product overwrites them
#pragma unroll 1
            for (int previous = -1;; steps -= DEPTH) {
                const auto &slot = ring.slots[cursor.slot];
                const uint64_t a = advanced(describe(&slot.a),
                                            warp / GROUP_WARPS * STACK * SQUARE_BYTES),
                               b = describe(&slot.b);
                ring.await(cursor);
                show_to_wgmma();
                if (steps > DEPTH / 2)
                    start<a_along_k.value, b_along_k.value, DEPTH>(a, b, previous >= 0);
                else
                    start<a_along_k.value, b_along_k.value, DEPTH / 2>(a, b, previous >= 0);
                await_products<1>();
                if (previous >= 0)
                    ring.release_after_wgmma(previous);
                if (steps <= DEPTH)
                    break;
                previous = cursor.slot;
                cursor.advance(ring.size);
            }
            await_products<0>();
            pin(sums);
        });
    }

    __device__ __forceinline__ float sum(int block, int j, int i) const {
        return __uint_as_float(sums[block * COLUMNS / 2 + 4 * j + i]);
    }
};

} // namespace sinter::hopper

#endif
