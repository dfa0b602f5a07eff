// The product on Hopper. A block stays on its SM and takes tile after tile. One thread has the copy
// engine fill a ring of slabs, and runs ahead into the next tile. A warpgroup multiplies a tile
// with wgmma, and then finishes it. Each SM has two of them, so that one multiplies while the other
// finishes: small tiles have two blocks there, and large ones two groups that take turns at one
// ring.
#include "device/quantized/halves.cuh"

namespace sinter {
namespace {

constexpr int MOST_SLOTS = 8, GROUPS_ON_SM = 2;

struct Launch {
    CUtensorMap a, b;
    TileOrder order;
    int slots, steps, slab_depth;
};

template <int ROWS, int COLUMNS> struct Tile {
    static constexpr int STACK = ROWS / WGMMA_ROWS;
    static constexpr bool TAKES_TURNS = STACK > 1;
    static constexpr int GROUPS = TAKES_TURNS ? 2 : 1, WORKERS = GROUPS * GROUP_THREADS;
    // 128 sums need the registers of a whole group around the fetching warp.
    static constexpr int THREADS = WORKERS + (TAKES_TURNS ? GROUP_THREADS : WARP);

    struct Slot {
        char a[ROWS * SLAB_DEPTH], b[COLUMNS * SLAB_DEPTH];
    };

    // Follows the slots. Tiles alternate between two sets of terms, so one barrier each is enough.
    struct Shared {
        TileTerms<ROWS, COLUMNS> terms[2];
        Patch patches[WORKERS / WARP];
        Barrier filled[MOST_SLOTS], emptied[MOST_SLOTS];
    };
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

template <int ROWS, int COLUMNS> struct Block {
    using T = Tile<ROWS, COLUMNS>;
    static constexpr int SUMS = T::STACK * COLUMNS / 2;       // of one thread
    static constexpr int TERMS_BARRIER = 1, TURN_BARRIER = 3; // two of each
    const Launch &launch;
    const qgemm_plan &plan;
    typename T::Slot *slots;
    typename T::Shared &shared;

    __device__ __forceinline__ Block(const Launch &launch, const qgemm_plan &plan, char *memory)
        : launch(launch), plan(plan), slots(reinterpret_cast<typename T::Slot *>(memory)),
          shared(reinterpret_cast<typename T::Shared &>(slots[launch.slots])) {}

    __device__ __forceinline__ void open() const {
        if (const int slot = threadIdx.x - T::WORKERS; slot >= 0 && slot < launch.slots) {
            asm volatile("prefetch.tensormap [%0];" ::"l"(slot % 2 ? &launch.a : &launch.b));
            shared.filled[slot].open(1);
            shared.emptied[slot].open(GROUP_WARPS);
            asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
        }
        __syncthreads();
    }

    __device__ __forceinline__ void fetch() const {
        const int depth = launch.slab_depth;
        Cursor cursor;
        for (uint32_t task = blockIdx.x; task < launch.order.tasks; task += gridDim.x) {
            const Corner corner = launch.order.corner(task, ROWS, COLUMNS);
            if (task == blockIdx.x)
                await_previous_kernel();
#pragma unroll 1
            for (int step = 0; step < launch.steps; ++step, cursor.advance(launch.slots)) {
                auto &slot = slots[cursor.slot];
                Barrier &filled = shared.filled[cursor.slot];
                shared.emptied[cursor.slot].wait(cursor.parity ^ 1);
                filled.arrive_expecting((ROWS + COLUMNS) * depth);
                fetch_box(launch.b, step * depth, corner.column,
                          plan.b.batch_stride ? corner.batch : 0, slot.b, filled);
                fetch_box(launch.a, step * depth, corner.row,
                          plan.a.batch_stride ? corner.batch : 0, slot.a, filled);
            }
        }
    }

    __device__ __forceinline__ void release(int slot) const {
        __syncwarp(); // one lane arrives for all
        if (threadIdx.x % WARP == 0)
            shared.emptied[slot].arrive();
    }

    // A slot is released while the next one's products run. Once the last have started, it calls
    // `hand_over`.
    template <bool A_IS_SIGNED, bool B_IS_SIGNED, int DEPTH, class HandOver>
    __device__ __forceinline__ void multiply(uint32_t (&sums)[SUMS], Cursor &cursor,
                                             HandOver hand_over) const {
        int previous = 0;
        leave_unset(sums); // the first product overwrites them
#pragma unroll 1
        for (int step = 0; step < launch.steps; ++step, cursor.advance(launch.slots)) {
            const uint64_t a = slab_descriptor<DEPTH>(slots[cursor.slot].a);
            const uint64_t b = slab_descriptor<DEPTH>(slots[cursor.slot].b);
            shared.filled[cursor.slot].wait(cursor.parity);
            begin_products();
#pragma unroll
            for (int k = 0; k < DEPTH; k += WGMMA_DEPTH)
#pragma unroll
                for (int part = 0; part < T::STACK; ++part)
                    start_product<A_IS_SIGNED, B_IS_SIGNED, COLUMNS / 2>(
                        sums + part * COLUMNS / 2, a + (part * WGMMA_ROWS * DEPTH + k) / 16,
                        b + k / 16, step > 0 || k > 0);
            commit_products();
            await_products<1>();
            if (step > 0)
                release(previous);
            previous = cursor.slot;
        }
        hand_over();
        await_products<0>();
        pin(sums);
        release(previous);
    }

    template <bool IN_HALVES> __device__ __forceinline__ void work() const {
        // Through a shuffle, so that the compiler knows it to be the same across the warp.
        const int warp = __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
        const int group = T::TAKES_TURNS ? warp / GROUP_WARPS : 0,
                  thread = threadIdx.x % GROUP_THREADS;
        const uint32_t first = blockIdx.x + group * gridDim.x;
        Cursor cursor;
        for (uint32_t task = first, set = group; task < launch.order.tasks;
             task += T::GROUPS * gridDim.x, set ^= !T::TAKES_TURNS) {
            auto &terms = shared.terms[set];
            const Corner corner = launch.order.corner(task, ROWS, COLUMNS);
            const OwnTerms own =
                terms.template load<GROUP_THREADS>(plan.stage, corner, thread, [&] {
                    if (task == first)
                        await_previous_kernel();
                });
            // A parity tells only the next phase from the last, so no group may look further ahead.
            if (T::TAKES_TURNS && task != blockIdx.x) {
                cursor.skip(launch.steps, launch.slots);
                meet_at(TURN_BARRIER + group, T::WORKERS);
            }
            const auto hand_over = [&] {
                if (T::TAKES_TURNS && task + gridDim.x < launch.order.tasks)
                    pass_by(TURN_BARRIER + 1 - group, T::WORKERS);
            };
            uint32_t sums[SUMS];
            with_signs(plan, [&](auto a, auto b) {
                if (launch.slab_depth == SLAB_DEPTH)
                    multiply<a.value, b.value, SLAB_DEPTH>(sums, cursor, hand_over);
                else
                    multiply<a.value, b.value, SHALLOW_DEPTH>(sums, cursor, hand_over);
            });
            terms.template share<GROUP_THREADS>(plan.stage, own, thread);
            meet_at(TERMS_BARRIER + group, GROUP_THREADS);
            const int top = warp % GROUP_WARPS * BLOCK_ROWS;
            Patch &patch = shared.patches[warp];
            if constexpr (IN_HALVES)
                finish_halves<COLUMNS, WGMMA_ROWS>(plan.stage, terms, patch, sums, corner, top);
            else
                finish_blocks<COLUMNS, WGMMA_ROWS>(plan.stage, terms, patch, sums, corner, top, 0);
        }
    }
};

#endif

template <int ROWS, int COLUMNS, bool IN_HALVES, class T = Tile<ROWS, COLUMNS>>
__global__ void __launch_bounds__(T::THREADS, GROUPS_ON_SM / T::GROUPS)
    hopper_kernel(const __grid_constant__ Launch launch, const __grid_constant__ qgemm_plan plan) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(SLAB_ALIGNMENT) char memory[];
    const Block<ROWS, COLUMNS> block(launch, plan, memory);
    block.open();
    // Each role works out its first addresses before it awaits the previous kernel.
    if (threadIdx.x >= T::WORKERS) {
        if constexpr (T::TAKES_TURNS)
            asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == T::WORKERS)
            block.fetch();
    } else {
        if constexpr (T::TAKES_TURNS)
            asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        block.template work<IN_HALVES>();
    }
#endif
}

struct Shape {
    const gpu_kernel *kernel, *halves_kernel;
    int rows, columns, threads, blocks_on_sm, slot_bytes, other_bytes;
};

template <int ROWS, int COLUMNS, class T = Tile<ROWS, COLUMNS>> Shape shape_of() {
    return {launchable<hopper_kernel<ROWS, COLUMNS, false>, MUCH_SHARED_MEMORY>,
            launchable<hopper_kernel<ROWS, COLUMNS, true>, MUCH_SHARED_MEMORY>,
            ROWS,
            COLUMNS,
            T::THREADS,
            GROUPS_ON_SM / T::GROUPS,
            sizeof(typename T::Slot),
            sizeof(typename T::Shared)};
}

// 128 x 256, with b shared across a cluster, is no faster: the card's power limits both.
enum { LARGE, MEDIUM, SMALL };
const Shape shapes[] = {shape_of<128, 128>(), shape_of<64, 128>(), shape_of<64, 64>()};

// Larger tiles fetch less for each product, but smaller ones keep more SMs busy and finish sooner.
const Shape &choose_shape(const stage_plan &plan, int steps, int processors) {
    constexpr double MOST_SMS = 2.0 / 3;
    constexpr int FEW_STEPS = 8; // with no more, finishing a tile takes longer than its product
    const auto tiles_for_each_sm = [&](const Shape &shape) {
        const bool fits = plan.rows > shape.rows / 2 && plan.columns > shape.columns / 2;
        return fits ? (double)TileOrder(plan, shape.rows, shape.columns).tasks / processors : 0;
    };
    return shapes[tiles_for_each_sm(shapes[LARGE]) > (steps > FEW_STEPS ? MOST_SMS : 1) ? LARGE
                  : tiles_for_each_sm(shapes[MEDIUM]) > MOST_SMS                        ? MEDIUM
                                                                                        : SMALL];
}

CUresult describe(PFN_cuTensorMapEncodeTiled_v12000 encode, const qgemm_plan &plan,
                  const byte_matrix &matrix, int64_t lines, int box_depth, int box_lines,
                  CUtensorMap *map) {
    const bool is_batched = matrix.batch_stride != 0;
    const cuuint64_t extents[] = {(cuuint64_t)plan.depth, (cuuint64_t)lines,
                                  (cuuint64_t)(is_batched ? plan.stage.batches : 1)};
    const cuuint64_t strides[] = {
        (cuuint64_t)matrix.line_stride,
        (cuuint64_t)(is_batched ? matrix.batch_stride : matrix.line_stride)};
    const cuuint32_t box[] = {(cuuint32_t)box_depth, (cuuint32_t)box_lines, 1}, steps[] = {1, 1, 1};
    return encode(map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 3, (void *)matrix.data, extents, strides, box,
                  steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                  box_depth == SLAB_DEPTH ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B,
                  CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

} // namespace
} // namespace sinter

cudaError_t gpu_qgemm_hopper(const gpu_queue *queue, const qgemm_plan *plan) {
    using namespace sinter;
    const stage_plan &stage = plan->stage;
    // The copy engine is slow over a line that it must fill up with zeros.
    const int depth = plan->depth <= SHALLOW_DEPTH ? SHALLOW_DEPTH : SLAB_DEPTH;
    const int steps = (int)divide_up(plan->depth, depth);
    const Shape &shape = choose_shape(stage, steps, queue->processors);
    constexpr int RESERVED_BYTES = 1024; // by CUDA, for each block
    const int room = (queue->shared_bytes_limit + RESERVED_BYTES) / shape.blocks_on_sm -
                     RESERVED_BYTES - shape.other_bytes;
    Launch launch = {{},
                     {},
                     TileOrder(stage, shape.rows, shape.columns),
                     min(room / shape.slot_bytes, MOST_SLOTS),
                     steps,
                     depth};
    CUresult result =
        describe(queue->encode_map, *plan, plan->a, stage.rows, depth, shape.rows, &launch.a);
    if (result == CUDA_SUCCESS)
        result = describe(queue->encode_map, *plan, plan->b, stage.columns, depth, shape.columns,
                          &launch.b);
    if (result != CUDA_SUCCESS)
        return (cudaError_t)result;
    void *arguments[] = {&launch, (void *)plan};
    return gpu_launch(
        queue, ends_in_halves(stage) ? shape.halves_kernel : shape.kernel,
        (unsigned)least_of(launch.order.tasks, queue->processors * shape.blocks_on_sm),
        shape.threads, launch.slots * shape.slot_bytes + shape.other_bytes, arguments);
}

cudaError_t gpu_ask_for_wgmma(bool *is_usable) {
    using namespace sinter;
    cudaFuncAttributes attributes = {};
    const cudaError_t error = cudaFuncGetAttributes(&attributes, shapes[LARGE].kernel->code);
    // What counts is the code, not the card: for any target but sm_90a the kernel is empty.
    *is_usable = attributes.numRegs > shapes[LARGE].rows * shapes[LARGE].columns / GROUP_THREADS;
    return error;
}
