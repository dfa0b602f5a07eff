// The product on Hopper. A block stays on its SM and takes tile after tile through its ring. A
// warpgroup multiplies a tile, and then finishes it. Each SM has two of them, so that one
// multiplies while the other finishes: small tiles have two blocks there, and large ones two groups
// that take turns at one ring. Long products go to the kernel of paired.cuh instead.
#include "device/quantized/paired.cuh"

namespace sinter {
namespace {

constexpr int GROUPS_ON_SM = 2;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

template <class T, bool IN_HALVES>
__device__ __forceinline__ void take_tiles(const Block<T, IN_HALVES> &block) {
    constexpr int TERMS_BARRIER = 1, TURN_BARRIER = 3; // two of each
    constexpr bool TAKES_TURNS = T::GROUPS > 1;
    const Launch &launch = block.launch;
    const stage_plan &stage = block.plan.stage;
    const int warp = own_warp(), group = TAKES_TURNS ? warp / GROUP_WARPS : 0;
    const int thread = threadIdx.x % GROUP_THREADS;
    const uint32_t first = blockIdx.x + group * gridDim.x;
    Cursor cursor;
    for (uint32_t task = first, set = group; task < launch.tiling.tasks;
         task += T::GROUPS * gridDim.x, set ^= !TAKES_TURNS) {
        auto &terms = block.shared.terms[set];
        const Corner corner = block.ring.corner_of(task);
        const OwnTerms own = terms.template load<GROUP_THREADS>(stage, corner, thread, [&] {
            if (task == first)
                await_previous_kernel();
        });
        // A parity tells only the next phase from the last, so no group may look further ahead.
        if (TAKES_TURNS && task != blockIdx.x) {
            cursor.skip(launch.steps, launch.slots);
            meet_at(TURN_BARRIER + group, T::WORKERS);
        }
        const auto hand_over = [&] {
            if (TAKES_TURNS && task + gridDim.x < launch.tiling.tasks)
                pass_by(TURN_BARRIER + 1 - group, T::WORKERS);
        };
        uint32_t sums[T::ROWS * T::COLUMNS / GROUP_THREADS];
        with_signs(block.plan, [&](auto a, auto b) {
            const auto multiply = [&](auto depth) {
                leave_unset(sums);
                block.ring.template multiply<a.value, b.value, depth.value>(
                    sums, 0, 0, launch.steps, cursor, hand_over);
            };
            launch.slab_depth == SLAB_DEPTH
                ? multiply(std::integral_constant<int, SLAB_DEPTH>())
                : multiply(std::integral_constant<int, SHALLOW_DEPTH>());
        });
        terms.template share<GROUP_THREADS>(stage, own, thread);
        meet_at(TERMS_BARRIER + group, GROUP_THREADS);
        block.finish(terms, warp, sums, corner, warp % GROUP_WARPS * BLOCK_ROWS);
    }
}

#endif

template <class T, bool IN_HALVES>
__global__ void __launch_bounds__(T::THREADS, GROUPS_ON_SM / T::GROUPS)
    hopper_kernel(const __grid_constant__ Launch launch, const __grid_constant__ qgemm_plan plan) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(SLAB_ALIGNMENT) char memory[];
    const Block<T, IN_HALVES> block(launch, plan, memory);
    block.ring.open(1, T::WORKERS);
    // Each role works out its first addresses before it awaits the previous kernel.
    if (threadIdx.x >= T::WORKERS) {
        if constexpr (T::GROUPS > 1)
            asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == T::WORKERS)
            block.ring.fetch();
    } else {
        if constexpr (T::GROUPS > 1)
            asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        take_tiles(block);
    }
#endif
}

struct Shape {
    const gpu_kernel *kernel, *halves_kernel;
    int rows, columns, blocks_in_cluster, threads, blocks_on_sm, slot_bytes, other_bytes;

    Tiling tiling(const stage_plan &plan) const {
        return {plan, blocks_in_cluster * rows, columns};
    }

    int clusters_on(int processors) const {
        return processors * blocks_on_sm / blocks_in_cluster;
    }
};

template <class T, bool IN_HALVES> const gpu_kernel *kernel_of() {
    if constexpr (T::BLOCKS > 1)
        return launchable<paired_kernel<IN_HALVES>, MUCH_SHARED_MEMORY>;
    else
        return launchable<hopper_kernel<T, IN_HALVES>, MUCH_SHARED_MEMORY>;
}

template <class T> Shape shape_of() {
    return {kernel_of<T, false>(),
            kernel_of<T, true>(),
            T::ROWS,
            T::COLUMNS,
            T::BLOCKS,
            T::THREADS,
            GROUPS_ON_SM / T::GROUPS,
            sizeof(Slot<T::ROWS, T::COLUMNS>),
            sizeof(typename T::Shared)};
}

enum { PAIRED, LARGE, MEDIUM, SMALL };
const Shape shapes[] = {shape_of<PairedTile>(), shape_of<Tile<128, 128>>(),
                        shape_of<Tile<64, 128>>(), shape_of<Tile<64, 64>>()};

// A paired tile is two large ones, in a sixteenth less time. But the tensor cores wait while it is
// finished, so its product must be long beside that.
bool suits_pairs(const stage_plan &plan, int steps, int processors) {
    const int fewest_steps = ends_in_bytes(plan) || ends_in_halves(plan) ? 16 : 64;
    const auto rounds = [&](const Shape &shape) {
        return divide_up(shape.tiling(plan).tasks, shape.clusters_on(processors));
    };
    return steps >= fewest_steps && processors >= PairedTile::BLOCKS &&
           15 * 2 * rounds(shapes[PAIRED]) <= 16 * rounds(shapes[LARGE]);
}

// Larger tiles fetch less for each product, but smaller ones keep more SMs busy and finish sooner.
const Shape &choose_shape(const stage_plan &plan, int steps, int processors) {
    constexpr double MOST_SMS = 2.0 / 3;
    constexpr int FEW_STEPS = 8; // with no more, finishing a tile takes longer than its product
    const auto tiles_for_each_sm = [&](const Shape &shape) {
        const bool fits = plan.rows > shape.rows / 2 && plan.columns > shape.columns / 2;
        return fits ? (double)shape.tiling(plan).tasks / processors : 0;
    };
    if (tiles_for_each_sm(shapes[LARGE]) > (steps > FEW_STEPS ? MOST_SMS : 1))
        return shapes[suits_pairs(plan, steps, processors) ? PAIRED : LARGE];
    return shapes[tiles_for_each_sm(shapes[MEDIUM]) > MOST_SMS ? MEDIUM : SMALL];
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
    Launch launch = {{},    {},    shape.tiling(stage), min(room / shape.slot_bytes, MOST_SLOTS),
                     steps, depth, ends_in_bytes(stage)};
    CUresult result =
        describe(queue->encode_map, *plan, plan->a, stage.rows, depth, shape.rows, &launch.a);
    if (result == CUDA_SUCCESS)
        result = describe(queue->encode_map, *plan, plan->b, stage.columns, depth,
                          shape.columns / shape.blocks_in_cluster, &launch.b);
    if (result != CUDA_SUCCESS)
        return (cudaError_t)result;
    const int64_t clusters = least_of(launch.tiling.tasks, shape.clusters_on(queue->processors));
    void *arguments[] = {&launch, (void *)plan};
    return gpu_launch(queue, ends_in_halves(stage) ? shape.halves_kernel : shape.kernel,
                      (unsigned)clusters * shape.blocks_in_cluster, shape.threads,
                      launch.slots * shape.slot_bytes + shape.other_bytes, arguments);
}

cudaError_t gpu_ask_for_wgmma(bool *is_usable) {
    using namespace sinter;
    cudaFuncAttributes attributes = {};
    const cudaError_t error = cudaFuncGetAttributes(&attributes, shapes[LARGE].kernel->code);
    // What counts is the code, not the card: for any target but sm_90a the kernel is empty.
    *is_usable = attributes.numRegs > shapes[LARGE].rows * shapes[LARGE].columns / GROUP_THREADS;
    return error;
}
