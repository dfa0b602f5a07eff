// The contraction that gathers its tiles straight from the strides (Springer and Bientinesi's
// GETT).
//
// A block makes one tile of c. It first tabulates where the tile's rows and columns lie in each
// tensor, so the rest is a plain matrix product, with slabs on their way while it multiplies. The
// sums go back through shared memory, so that c is written in its own order, whatever the inputs'
// was.
#include "device/contract/multiply.cuh"

#include <cuda_pipeline_primitives.h>

namespace sinter {
namespace {

constexpr int STAGES = 3;

template <contract_type TYPE, int ROWS, int COLUMNS> struct Tile {
    using S = Sum<TYPE>;
    static constexpr int DEPTH = tile_depth_of(TYPE), SUM_PACK = 16 / sizeof(S);

    // Of the sum with the index n ROWS + m. The gaps keep strided readers in different banks.
    static __host__ __device__ constexpr unsigned place(unsigned index) {
        return index + index / 64 * 4;
    }

    union {
        struct {
            Slab<TYPE, ROWS> a[STAGES];
            Slab<TYPE, COLUMNS> b[STAGES];
        };
        S sums[place(ROWS * COLUMNS)];
    };
    int64_t input_offsets[ROWS + COLUMNS], c_offsets[ROWS + COLUMNS];
    int64_t k_offsets[2][2][DEPTH]; // for this slab and the next, in a and in b

    __device__ __forceinline__ void tabulate(const contract_plan &plan, int64_t m, int64_t n) {
#pragma unroll 1
        for (int x = threadIdx.x; x < ROWS + COLUMNS; x += TILED_THREADS) {
            const int group = x < ROWS ? GROUP_M : GROUP_N;
            const int64_t index = x < ROWS ? m + x : n + x - ROWS;
            const tensor_offsets at =
                plan_locate(&plan, group, index < plan.groups[group].count ? index : 0);
            input_offsets[x] = at.of[TENSOR_A] + at.of[TENSOR_B]; // the other one is 0
            c_offsets[x] = at.of[TENSOR_C];
        }
    }

    __device__ __forceinline__ void tabulate_steps(const contract_plan &plan, int64_t k,
                                                   int64_t end, int turn) {
        const int step = TILED_THREADS - 1 - threadIdx.x;
        if (step < DEPTH && k < end) {
            const tensor_offsets at = plan_locate(&plan, GROUP_K, k + step < end ? k + step : 0);
            k_offsets[turn][TENSOR_A][step] = at.of[TENSOR_A];
            k_offsets[turn][TENSOR_B][step] = at.of[TENSOR_B];
        }
    }

    __device__ __forceinline__ void multiply(const contract_plan &plan, const tensor_offsets &batch,
                                             int64_t begin, int64_t end) {
        Products<TYPE, ROWS, COLUMNS> products;
        constexpr int RUN = Products<TYPE, ROWS, COLUMNS>::RUN;
        constexpr int LEAD = (STAGES - 1) * DEPTH;
        int turn = 0, stage = 0;
#pragma unroll 1
        for (int64_t k = begin; k < end + LEAD; k += DEPTH, turn ^= 1) {
            __pipeline_wait_prior(STAGES - 2);
            __syncthreads();
            const int steps_left = (int)min(end - k, (int64_t)DEPTH);
            if (steps_left > 0) {
                a[stage].load(plan, TENSOR_A, plan.data[TENSOR_A] + batch.of[TENSOR_A],
                              input_offsets, k_offsets[turn][TENSOR_A], steps_left);
                b[stage].load(plan, TENSOR_B, plan.data[TENSOR_B] + batch.of[TENSOR_B],
                              input_offsets + ROWS, k_offsets[turn][TENSOR_B], steps_left);
            }
            __pipeline_commit();
            tabulate_steps(plan, k + DEPTH, end, turn ^ 1);
            stage = stage + 1 < STAGES ? stage + 1 : 0;
            if (k - LEAD >= begin)
#pragma unroll
                for (int first = 0; first < DEPTH; first += Slab<TYPE, ROWS>::STEP)
                    if (first < steps_left + LEAD)
                        products.add(plan, a[stage], b[stage], first);
        }
        __syncthreads();
        products.hand_out([&](int m, int n, const S *run) {
            struct alignas(RUN * sizeof(S)) Run {
                S at[RUN];
            } values;
#pragma unroll
            for (int i = 0; i < RUN; ++i)
                values.at[i] = run[i];
            reinterpret_cast<Run &>(sums[place(n * ROWS + m)]) = values;
        });
        __syncthreads();
    }

    // Threads count through the tile with c's contiguous bits taken first. They look up a few
    // vectors before they store any, because little else hides shared memory's latency.
    template <class T, int COUNT, bool IN_ORDER>
    __device__ __forceinline__ void write(const contract_plan &plan, char *c, int rows,
                                          int columns) const {
        constexpr int STEP = TILED_THREADS * COUNT, ROUNDS = ROWS * COLUMNS / STEP,
                      BATCH = ROUNDS < 4 ? ROUNDS : 4;
        const Output<TYPE> output(plan);
        const unsigned skip = IN_ORDER ? 0 : plan.tiled.c_first_bit, bits = plan.tiled.c_bits;
        const auto reordered = [&](unsigned i) {
            return IN_ORDER ? i
                            : (i & ((1 << bits) - 1)) << skip | (i >> bits & ((1 << skip) - 1)) |
                                  (i & ~0U << (skip + bits));
        };
        const unsigned own = reordered(threadIdx.x % TILED_THREADS * COUNT);
#pragma unroll 1
        for (int first = 0; first < ROUNDS; first += BATCH) {
            S runs[BATCH][COUNT];
            char *targets[BATCH];
#pragma unroll
            for (int r = 0; r < BATCH; ++r) {
                const unsigned index = own + reordered((first + r) * STEP);
                const int m = index % ROWS, n = index / ROWS;
                char *target = c + c_offsets[m] + c_offsets[ROWS + n];
                targets[r] = m < rows && n < columns ? target : nullptr;
#pragma unroll
                for (int i = 0; i < COUNT; i += IN_ORDER ? SUM_PACK : 1)
                    if constexpr (IN_ORDER) {
                        const Pack<S> pack =
                            reinterpret_cast<const Pack<S> &>(sums[place(index) + i]);
                        memcpy(runs[r] + i, &pack, sizeof pack);
                    } else {
                        runs[r][i] = sums[place(index + (i << skip))];
                    }
            }
#pragma unroll
            for (int r = 0; r < BATCH; ++r)
                if (targets[r])
                    output.template store_as<T, COUNT>(targets[r], runs[r]);
        }
    }

    template <class T>
    __device__ __forceinline__ void write_as(const contract_plan &plan, char *c, int rows,
                                             int columns) const {
        constexpr int PACK = 16 / sizeof(T);
        if (!plan.is_vector[TENSOR_C])
            write<T, 1, false>(plan, c, rows, columns);
        else if (plan.tiled.c_first_bit == 0)
            write<T, PACK, true>(plan, c, rows, columns);
        else
            write<T, PACK, false>(plan, c, rows, columns);
    }

    __device__ __forceinline__ void run(const contract_plan &plan) {
        int64_t split_and_batch = blockIdx.x;
        const int64_t n = take_digit(&split_and_batch, plan.column_tiles) * COLUMNS;
        const int64_t m = take_digit(&split_and_batch, plan.row_tiles) * ROWS;
        const uint32_t batches = (uint32_t)plan.groups[GROUP_BATCH].count;
        const uint32_t split = plan.splits > 1 ? (uint32_t)split_and_batch / batches : 0;
        const tensor_offsets batch =
            plan_locate(&plan, GROUP_BATCH, split_and_batch - split * batches);
        const int64_t begin = split * plan.split_length,
                      end = min(begin + plan.split_length, plan.groups[GROUP_K].count);
        tabulate(plan, m, n);
        tabulate_steps(plan, begin, end, 0);
        await_previous_kernel(); // all of the above needs only the parameters

        multiply(plan, batch, begin, end);
        const int rows = (int)min(plan.groups[GROUP_M].count - m, (int64_t)ROWS);
        const int columns = (int)min(plan.groups[GROUP_N].count - n, (int64_t)COLUMNS);
        char *c = plan.data[TENSOR_C] + batch.of[TENSOR_C];
        if (plan.splits > 1) {
#pragma unroll 1
            for (int i = threadIdx.x; i < ROWS * columns; i += TILED_THREADS)
                if (i % ROWS < rows)
                    *partial_at<S>(plan, split_and_batch, n + i / ROWS, m + i % ROWS) =
                        sums[place(i)];
        } else if (TYPE < CONTRACT_F32 && plan.stored_types[TENSOR_C] == CONTRACT_F32) {
            write_as<S>(plan, c, rows, columns);
        } else {
            write_as<Element<TYPE>>(plan, c, rows, columns);
        }
    }
};

// As many blocks on an SM as shared memory and the registers allow without spilling.
template <contract_type TYPE, int ROWS, int COLUMNS>
__global__ void __launch_bounds__(TILED_THREADS, sizeof(Tile<TYPE, ROWS, COLUMNS>) > (56 << 10) ||
                                                         (TYPE == CONTRACT_F32 && ROWS > 64) ||
                                                         TYPE == CONTRACT_C128
                                                     ? 3
                                                     : 4)
    tiled_kernel(const __grid_constant__ contract_plan plan) {
    extern __shared__ __align__(128) char tile_memory[];
    reinterpret_cast<Tile<TYPE, ROWS, COLUMNS> *>(tile_memory)->run(plan);
}

struct Variant {
    const gpu_kernel *kernel;
    int shared_bytes;
};

#define SHAPE(TYPE, KIND) TYPE, tile_rows_of(TYPE, KIND), tile_columns_of(TYPE, KIND)
#define VARIANT(TYPE, KIND)                                              \
    {                                                                    \
        launchable<tiled_kernel<SHAPE(TYPE, KIND)>, MUCH_SHARED_MEMORY>, \
            sizeof(Tile<SHAPE(TYPE, KIND)>)                              \
    }
#define VARIANTS(TYPE) \
    { VARIANT(TYPE, TALL_TILE), VARIANT(TYPE, SQUARE_TILE), VARIANT(TYPE, SMALL_TILE) }
const Variant variants[CONTRACT_TYPES][TILE_KINDS] = {EACH_CONTRACT_TYPE(VARIANTS)};

} // namespace
} // namespace sinter

cudaError_t gpu_contract_tiled(const gpu_queue *queue, const contract_plan *plan) {
    void *arguments[] = {(void *)plan};
    const sinter::Variant &variant = sinter::variants[plan->type][plan->tiled.kind];
    return gpu_launch(queue, variant.kernel, (unsigned)plan->tasks, TILED_THREADS,
                      variant.shared_bytes, arguments);
}
