// The streamed contraction. A block stays on its SM and takes tile after tile. One warpgroup
// gathers slabs straight from the inputs' strides into a ring, and runs ahead into the next tiles.
// Two others multiply the slabs on tensor cores, and write the tile in c's own order.
#include "device/contract/hopper/doubles.cuh"
#include "device/contract/hopper/gather.cuh"
#include "device/contract/hopper/halves.cuh"
#include "device/contract/hopper/output.cuh"
#include "device/contract/hopper/partials.cuh"
#include "device/contract/hopper/singles.cuh"
#include "reductions/counts.h"

namespace sinter::hopper {
namespace {

struct Launch {
    int slots;
    RowPieces pieces;
    Tasks tasks;
};

template <contract_type TYPE, int ROWS, int COLUMNS> struct Block {
    using T = Element<TYPE>;
    using OwnRing = Ring<T, ROWS, COLUMNS>;
    using Products =
        std::conditional_t<(TYPE <= CONTRACT_BF16), HalfProducts<TYPE, ROWS, COLUMNS>,
                           std::conditional_t<TYPE == CONTRACT_F64, DoubleProducts<COLUMNS>,
                                              SingleProducts<T, COLUMNS>>>;

    // Shared memory begins with this, and goes on with the slots and then the sheet.
    struct alignas(typename OwnRing::Slot) Head {
        typename Products::Scratch scratch;
        Tables<ROWS> a_tables;
        Tables<COLUMNS> b_tables;
        RingBarriers barriers;
    };

    const Launch &launch;
    const contract_plan &plan;
    Head &head;
    const OwnRing ring = {reinterpret_cast<typename OwnRing::Slot *>(&head + 1), launch.slots,
                          head.barriers};
    const unsigned warp = own_warp();

    template <class C>
    __device__ __forceinline__ void write(int slot, const Output<TYPE> &output,
                                          const Products &products) const {
        C *sheet = ring.template sheet<C>();
        const auto &in_c = ring.slots[slot].in_c;
        if (plan.streamed.c_runs_along_n)
            Writer<TYPE, C, ROWS, COLUMNS, true>{plan, in_c, sheet, warp}.write(launch.pieces,
                                                                                output, products);
        else
            Writer<TYPE, C, ROWS, COLUMNS, false>{plan, in_c, sheet, warp}.write(launch.pieces,
                                                                                 output, products);
    }

    __device__ __forceinline__ void work() const {
        await_previous_kernel();
        const Output<TYPE> output(plan);
        Cursor cursor;
#pragma unroll 1
        for (uint32_t index = blockIdx.x; index < launch.tasks.count; index += gridDim.x) {
            Products products;
            products.multiply(plan, ring, head.scratch, cursor, warp,
                              plan.splits > 1 ? launch.tasks[index].steps
                                              : launch.tasks.split_length);
            if (plan.splits > 1)
                write_partial_sums<Sum<TYPE>, COLUMNS>(plan, launch.tasks[index], warp, products);
            else if (output.is_wide)
                write<Sum<TYPE>>(cursor.slot, output, products);
            else
                write<T>(cursor.slot, output, products);
            ring.release(cursor.slot);
            cursor.advance(ring.size);
        }
    }

    __device__ __forceinline__ void run() const {
        ring.open();
        if (warp >= WORKER_WARPS) {
            asm volatile("setmaxnreg.dec.sync.aligned.u32 104;");
            gather_tasks(plan, launch.tasks, ring, head.a_tables, head.b_tables);
        } else {
            asm volatile("setmaxnreg.inc.sync.aligned.u32 200;");
            work();
        }
    }
};

template <class Block>
__global__ void __launch_bounds__(THREADS, 1)
    streamed_kernel(const __grid_constant__ Launch launch,
                    const __grid_constant__ contract_plan plan) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(SHUFFLED_LINES * LINE_BYTES) char memory[];
    Block{launch, plan, reinterpret_cast<typename Block::Head &>(*memory)}.run();
#endif
}

struct Variant {
    const gpu_kernel *kernel;
    int head_bytes, slot_bytes;
};

template <contract_type TYPE, tile_kind KIND> Variant variant_of() {
    using OwnBlock = Block<TYPE, streamed_rows_of(TYPE, KIND), streamed_columns_of(TYPE, KIND)>;
    return {launchable<streamed_kernel<OwnBlock>, MUCH_SHARED_MEMORY>,
            sizeof(typename OwnBlock::Head), sizeof(typename OwnBlock::OwnRing::Slot)};
}

#define VARIANTS(TYPE) \
    { variant_of<TYPE, TALL_TILE>(), variant_of<TYPE, SQUARE_TILE>() }
const Variant variants[][SQUARE_TILE + 1] = {VARIANTS(CONTRACT_F16), VARIANTS(CONTRACT_BF16),
                                             VARIANTS(CONTRACT_F32), VARIANTS(CONTRACT_F64),
                                             VARIANTS(CONTRACT_C64)};

int sheet_bytes_of(const contract_plan &plan) {
    const int rows = streamed_rows_of(plan.type, plan.streamed.kind),
              columns = streamed_columns_of(plan.type, plan.streamed.kind);
    const int size = element_bytes_of(plan.stored_types[TENSOR_C]);
    // Split products keep their totals there.
    return plan.splits > 1 && !plan_splits_floats(&plan)
               ? 0
               : size * max(rows * sheet_pitch(size, rows, columns, true),
                            columns * sheet_pitch(size, rows, columns, false));
}

} // namespace
} // namespace sinter::hopper

cudaError_t gpu_contract_streamed(const gpu_queue *queue, const contract_plan *plan) {
    using namespace sinter::hopper;
    const Variant &variant = variants[plan->type][plan->streamed.kind];
    const int other_bytes = variant.head_bytes + sheet_bytes_of(*plan),
              piece = plan->streamed.piece_of_a;
    Launch launch = {
        min((queue->shared_bytes_limit - other_bytes) / variant.slot_bytes, sinter::MOST_SLOTS),
        {(unsigned)piece, divisor_of(plan->streamed.used[GROUP_M] / piece)},
        Tasks(*plan)};
    void *arguments[] = {&launch, (void *)plan};
    return gpu_launch(queue, variant.kernel, (unsigned)least_of(plan->tasks, queue->processors),
                      THREADS, other_bytes + launch.slots * variant.slot_bytes, arguments);
}
