// The product on any card from Ampere on. A block takes a 128 x 128 tile, and each of its eight
// warps 32 x 64 of that, with mma.sync. Slabs of a and b arrive by cp.async, two steps ahead.
#include "device/quantized/products.cuh"

namespace sinter {
namespace {

constexpr int SIDE = 128, THREADS = 256, WARP_ROWS = 2 * BLOCK_ROWS;
constexpr int STEP = 64, STEPS_HELD = 3; // two blocks fit in an A100's shared memory
constexpr int LINE_CHUNKS = STEP / CHUNK;

struct Slab {
    Quad chunks[SIDE * LINE_CHUNKS];

    // Shuffled, so that the same chunk of eight lines meets all banks.
    __device__ __forceinline__ uint32_t address(int line, int chunk) const {
        return __cvta_generic_to_shared(&chunks[line * LINE_CHUNKS + (chunk ^ line / 2 % 4)]);
    }

    // What lies past the matrix becomes 0.
    __device__ __forceinline__ void fetch(const byte_matrix &from, int batch, int first,
                                          int64_t lines, int64_t k, int64_t depth) {
        const int chunk = threadIdx.x % LINE_CHUNKS;
        k += chunk * CHUNK;
        const int length = (int)max(min(depth - k, (int64_t)CHUNK), (int64_t)0);
#pragma unroll
        for (int part = 0; part < SIDE; part += THREADS / LINE_CHUNKS) {
            const int line = part + threadIdx.x / LINE_CHUNKS;
            const int bytes = line < lines - first ? length : 0;
            fetch_chunk(address(line, chunk),
                        bytes ? line_of(from, batch, first + line) + k : from.data, bytes);
        }
    }

    __device__ __forceinline__ Quad fragments(int line, int chunk) const {
        return load_fragments(address(line, chunk));
    }
};

using Terms = TileTerms<SIDE, SIDE>;

struct Shared {
    Slab a[STEPS_HELD], b[STEPS_HELD];
    Terms terms;
    Patch patches[THREADS / WARP];
};

template <bool A_IS_SIGNED, bool B_IS_SIGNED>
__device__ __forceinline__ void multiply_slabs(const Slab &a, const Slab &b, int row, int column,
                                               uint32_t (&sums)[2 * BLOCK_SUMS]) {
    const int lane = threadIdx.x % WARP;
#pragma unroll
    for (int chunk = 0; chunk < LINE_CHUNKS; chunk += 2) {
        const Quad x[2] = {a.fragments(row + lane % 16, chunk + lane / 16),
                           a.fragments(row + BLOCK_ROWS + lane % 16, chunk + lane / 16)};
#pragma unroll
        for (int j = 0; j < BLOCK_COLUMNS / 8; j += 2) {
            const Quad y =
                b.fragments(column + 8 * j + lane / 16 * 8 + lane % 8, chunk + lane / 8 % 2);
#pragma unroll
            for (int f = 0; f < 4; ++f)
                multiply_fragments<A_IS_SIGNED, B_IS_SIGNED>(
                    &sums[f / 2 * BLOCK_SUMS + 4 * (j + f % 2)], x[f / 2], y.at[f % 2 * 2],
                    y.at[f % 2 * 2 + 1]);
        }
    }
}

__global__ void __launch_bounds__(THREADS, 2)
    portable_kernel(Tiling tiling, const __grid_constant__ qgemm_plan plan) {
    extern __shared__ Quad memory[];
    Shared &shared = reinterpret_cast<Shared &>(*memory);
    const stage_plan &stage = plan.stage;
    const Corner corner = tiling.corner(blockIdx.x, SIDE, SIDE);
    const int warp = threadIdx.x / WARP, row = warp / 2 * WARP_ROWS,
              column = warp % 2 * BLOCK_COLUMNS;
    const auto fetch = [&](int slot, int64_t k) {
        if (k < plan.depth) {
            shared.a[slot].fetch(plan.a, corner.batch, corner.row, stage.rows, k, plan.depth);
            shared.b[slot].fetch(plan.b, corner.batch, corner.column, stage.columns, k, plan.depth);
        }
        asm volatile("cp.async.commit_group;" ::: "memory");
    };
    const OwnTerms own = Terms::load<THREADS>(stage, corner, threadIdx.x, [&] {
        await_previous_kernel();
        for (int slot = 0; slot < STEPS_HELD - 1; ++slot)
            fetch(slot, slot * STEP);
    });
    shared.terms.share<THREADS>(stage, own, threadIdx.x);
    uint32_t sums[2 * BLOCK_SUMS] = {};
    with_signs(plan, [&](auto a_is_signed, auto b_is_signed) {
        int slot = 0, spent = STEPS_HELD - 1;
#pragma unroll 1
        for (int64_t k = 0; k < plan.depth;
             k += STEP, spent = slot, slot = (slot + 1) % STEPS_HELD) {
            asm volatile("cp.async.wait_group %0;" ::"n"(STEPS_HELD - 2) : "memory");
            __syncthreads();
            fetch(spent, k + (STEPS_HELD - 1) * STEP);
            multiply_slabs<a_is_signed.value, b_is_signed.value>(shared.a[slot], shared.b[slot],
                                                                 row, column, sums);
        }
    });
    finish_blocks<BLOCK_COLUMNS, BLOCK_ROWS>(stage, shared.terms, shared.patches[warp], sums,
                                             corner, row, column);
}

} // namespace
} // namespace sinter

cudaError_t gpu_qgemm_portable(const gpu_queue *queue, const qgemm_plan *plan) {
    using namespace sinter;
    Tiling tiling(plan->stage, SIDE, SIDE);
    void *arguments[] = {&tiling, (void *)plan};
    return gpu_launch(queue, launchable<portable_kernel, MUCH_SHARED_MEMORY>,
                      (unsigned)tiling.tasks, THREADS, sizeof(Shared), arguments);
}
