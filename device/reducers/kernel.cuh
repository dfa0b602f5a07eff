// A thread is one lane of one part of one output. Where few outputs would leave the GPU idle, each
// is split into parts, and a few more blocks at the end of the grid collect them. Only those ever
// wait, so the others always get to run.
//
// In `general_kernel` a block holds all the lanes of one output or of several. Along rows,
// neighbouring threads are an output's lanes. Down columns they are neighbouring outputs, so a warp
// reads adjacent memory either way. `vector_kernel` is the case of one output and contiguous,
// aligned elements. It has no layouts to read, which saves a third of a short call's time.
#ifndef SINTER_DEVICE_REDUCERS_KERNEL_CUH
#define SINTER_DEVICE_REDUCERS_KERNEL_CUH

#include "device/common/launchable.cuh"
#include "device/reducers/formulas/answer.h"
#include "device/reducers/totals.cuh"
#include "device/reducers/walk.cuh"

namespace sinter::reducers {

// 64 registers a thread: room for a batch of packs and their addresses. Several reduced axes need
// more, and get a block fewer.
constexpr int BLOCKS_PER_SM = 4;

// `offset(w)` is that of word w's place in its target.
template <class V, class Offset>
__device__ __forceinline__ void deliver(const reducer_args &args, const reducer_partial &total,
                                        Offset offset) {
    if (args.share) {
#pragma unroll
        for (int w = 0; w < FOLD_WORDS(V::fold); ++w)
            args.share->word[w] = total.word[w];
        return;
    }
    const reducer_method method = V::specialize(args.method);
    const reducer_answer answer = reducer_finish(&method, total);
#pragma unroll
    for (int w = 0; w < FOLD_ANSWER_WORDS(V::fold); ++w) {
        const reducer_target &target = args.targets[w];
        if (target.to_host) {
            static_cast<volatile uint64_t *>(target.data)[0] = (uint32_t)answer.word[w];
            static_cast<volatile uint64_t *>(target.data)[1] = answer.word[w] >> 32;
        } else if (target.data) {
            store_bits(target.bytes, static_cast<char *>(target.data) + offset(w), answer.word[w]);
        }
    }
}

template <class V>
__global__ void __launch_bounds__(ORDER_LANES, BLOCKS_PER_SM)
    vector_kernel(const __grid_constant__ reducer_args args, const unsigned last_owner) {
    await_previous_kernel();
    if (args.skip && *args.skip)
        return;
    const unsigned parts = args.order.parts;
    reducer_partial total;
    if (blockIdx.x < parts)
        total = walk<V>(args, static_cast<const char *>(args.x), OneAxis{1, true},
                        blockIdx.x * ORDER_LANES + threadIdx.x, last_owner);
    else
        total = collect_parts<V::fold>(args.partials, parts, threadIdx.x, ORDER_LANES);
    total = merge_block<V::fold>(total);
    if (threadIdx.x != 0)
        return;
    if (blockIdx.x == gridDim.x - 1)
        deliver<V>(args, total, [](int) { return 0; });
    else
        publish_part<V::fold>(args.partials + blockIdx.x * FOLD_SLOTS(V::fold), total);
}

// What a thread works on.
struct Seat {
    int64_t output;
    unsigned lane;

    // Opaque to the compiler, so that it works this out again instead of keeping it in registers.
    __device__ __forceinline__ Seat(const reducer_stage &stage, int64_t first_output) {
        unsigned thread;
        asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
        output = first_output + (thread >> stage.output_shift & (stage.block_outputs - 1));
        lane = thread >> stage.lane_shift & (stage.lanes - 1);
    }
};

template <class V, bool ONE_AXIS>
__global__ void __launch_bounds__(ORDER_LANES, ONE_AXIS ? BLOCKS_PER_SM : BLOCKS_PER_SM - 1)
    general_kernel(const __grid_constant__ reducer_args args,
                   const __grid_constant__ reducer_launch_shape shape,
                   const __grid_constant__ LayoutOf<1> reduced,
                   const __grid_constant__ LayoutOf<REDUCER_VIEWS> kept) {
    await_previous_kernel();
    if (args.skip && *args.skip)
        return;
    const reducer_order &order = args.order;
    const bool collects = blockIdx.x >= shape.working_blocks;
    const reducer_stage &stage = shape.stages[collects];
    const unsigned part = collects ? 0 : blockIdx.x / stage.blocks;
    const unsigned block = blockIdx.x - (collects ? shape.working_blocks : part * stage.blocks);
    const auto slots = [&](int64_t output) {
        return args.partials + ((unsigned)output * order.parts + part) * FOLD_SLOTS(V::fold);
    };
#pragma unroll 1
    for (int64_t first = block * stage.block_outputs; first < order.outputs;
         first += stage.blocks * stage.block_outputs) {
        reducer_partial total = reducer_identity(V::fold);
        if (const Seat seat(stage, first); seat.output < order.outputs) {
            if (collects) {
                total =
                    collect_parts<V::fold>(slots(seat.output), order.parts, seat.lane, stage.lanes);
            } else {
                const char *origin = static_cast<const char *>(args.x) +
                                     offset_of(kept.shape, kept.strides[0], seat.output) * V::width;
                total = walk<V>(args, origin, layout_for_walk<ONE_AXIS>(reduced, origin),
                                part * order.lanes + seat.lane, shape.last_owner);
            }
        }
        if (stage.lanes > 1)
            total = merge_lanes<V::fold>(total, stage);
        const Seat seat(stage, first);
        if (seat.output >= order.outputs || seat.lane != 0)
            continue;
        if (!collects && order.parts > 1)
            publish_part<V::fold>(slots(seat.output), total);
        else
            deliver<V>(args, total, [&](int w) {
                return offset_of(kept.shape, kept.strides[1 + w], seat.output);
            });
    }
}

} // namespace sinter::reducers

#define REDUCER_KERNELS_OF(...)                                                  \
    sinter::launchable<sinter::reducers::vector_kernel<__VA_ARGS__>>,            \
        sinter::launchable<sinter::reducers::general_kernel<__VA_ARGS__, true>>, \
        sinter::launchable<sinter::reducers::general_kernel<__VA_ARGS__, false>>
#define REDUCER_KERNELS(fold, width, is_float)  \
    {REDUCER_VARIANT_ID(fold, width, is_float), \
     {REDUCER_KERNELS_OF(sinter::reducers::Variant<fold, width, is_float>)}},

#endif
