// Attention in half types. Each warp takes 16 queries, and its scores and sums stay in the
// registers of mma.sync. A tile of values arrives while the scores are computed, and the next tile
// of keys while the values are weighed (Dao, 2023).
#include "device/attention/scores.cuh"

namespace sinter {
namespace {

constexpr int THREADS = 128, SIDE = 16; // of a fragment, which is two chunks wide
constexpr int QUERIES = THREADS / WARP * SIDE, CHUNK = ATTENTION_CHUNK_BYTES / 2;
constexpr int ROW_LANES = 4; // hold a row of a fragment; each has two rows, 8 apart

struct Fragment {
    uint32_t at[4];
};

template <int ROWS, int DEPTH> struct Tile {
    static constexpr int CHUNKS = DEPTH / CHUNK;
    uint4 chunks[ROWS][CHUNKS + 1]; // the padding spreads a column over the banks

    // Starts to copy the matrix from row `first` on. What lies past its edges becomes 0.
    __device__ __forceinline__ void fetch(const attention_matrix &from, int first, int rows,
                                          int depth) {
        const int chunk = threadIdx.x % CHUNKS;
#pragma unroll
        for (int part = 0; part < ROWS; part += THREADS / CHUNKS) {
            const int row = part + threadIdx.x / CHUNKS;
            const bool is_inside = first + row < rows && chunk * CHUNK < depth;
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address(row, chunk)),
                         "l"(is_inside ? chunk_in(from, first + row, chunk) : from.data),
                         "r"(is_inside ? ATTENTION_CHUNK_BYTES : 0)
                         : "memory");
        }
        asm volatile("cp.async.commit_group;" ::: "memory");
    }

    static __device__ __forceinline__ char *chunk_in(const attention_matrix &matrix, int row,
                                                     int chunk) {
        return matrix.data + row * matrix.row_step + chunk * ATTENTION_CHUNK_BYTES;
    }

    __device__ __forceinline__ uint32_t address(int row, int chunk) const {
        return __cvta_generic_to_shared(&chunks[row][chunk]);
    }

    // The square at that place, in units of SIDE. Its quarters come down the left, then the right.
    template <bool TRANSPOSES>
    __device__ __forceinline__ Fragment fragment(int down, int across) const {
        const int lane = threadIdx.x % WARP;
        const uint32_t own = address(down * SIDE + lane % SIDE, 2 * across + lane / SIDE);
        Fragment words;
#define LOAD_MATRICES(option)                                                                 \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" option ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                 : "=r"(words.at[0]), "=r"(words.at[1]), "=r"(words.at[2]), "=r"(words.at[3]) \
                 : "r"(own)                                                                   \
                 : "memory")
        if constexpr (TRANSPOSES)
            LOAD_MATRICES(".trans");
        else
            LOAD_MATRICES("");
        return words;
    }
};

// For all threads' fetches but the latest PENDING.
template <int PENDING> __device__ __forceinline__ void await_tiles() {
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
    __syncthreads();
}

// sums += a b, for 16 x 16 of a and 16 x 8 of b. sums[2 h] and the next lie in this lane's row h.
template <int FORMAT>
__device__ __forceinline__ void multiply(float (&sums)[4], Fragment a, uint32_t b0, uint32_t b1) {
#define MULTIPLY(type)                                                                   \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, " \
        "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                  \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                     \
        : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b0), "r"(b1))
    if constexpr (FORMAT == SINTER_FORMAT_0F16)
        MULTIPLY("f16");
    else
        MULTIPLY("bf16");
}

template <int DEPTH> struct Shared {
    static constexpr int KEYS = DEPTH <= 32 ? 128 : 64, BIAS_PITCH = KEYS + 8;
    Tile<QUERIES, DEPTH> queries; // and at the end their results
    Tile<KEYS, DEPTH> keys, values;
    float biases[QUERIES][BIAS_PITCH]; // a launch has room for just one row if they are all alike
};

__host__ __device__ bool mask_varies_by_query(const attention_plan &plan) {
    return plan.of[ATTENTION_MASK].row_step != 0;
}

template <int FORMAT, int DEPTH> struct Task {
    static constexpr int KEYS = Shared<DEPTH>::KEYS;
    using Scores = float[KEYS / CHUNK][4];

    const attention_plan &plan;
    const attention_batch &batch;
    Shared<DEPTH> &shared;
    const int first_query;
    const int warp = threadIdx.x / WARP, own_row = warp * SIDE + threadIdx.x % WARP / ROW_LANES,
              own_column = threadIdx.x % ROW_LANES * 2;
    RunningSoftmax<ROW_LANES> softmax[2];
    float sums[DEPTH / CHUNK][4] = {};

    // Returns how many rows it has filled: one, unless the queries' biases differ.
    __device__ __forceinline__ int find_biases(int first_key) {
        const bool differ = mask_varies_by_query(plan) ||
                            keys_in_sight(&plan, first_query) < min(first_key + KEYS, plan.keys);
        const int rows = differ ? QUERIES : 1, key = threadIdx.x % KEYS;
#pragma unroll 1
        for (int row = threadIdx.x / KEYS; row < rows; row += THREADS / KEYS)
            shared.biases[row][key] =
                bias_at(plan, batch.of[ATTENTION_MASK], first_query + row, first_key + key);
        return rows;
    }

    __device__ __forceinline__ void find_scores(int bias_rows, Scores &scores) const {
#pragma unroll
        for (int d = 0; d < DEPTH / SIDE; ++d) {
            const Fragment q = shared.queries.template fragment<false>(warp, d);
#pragma unroll
            for (int n = 0; n < KEYS / SIDE; ++n) {
                const Fragment k = shared.keys.template fragment<false>(n, d);
                multiply<FORMAT>(scores[2 * n], q, k.at[0], k.at[2]);
                multiply<FORMAT>(scores[2 * n + 1], q, k.at[1], k.at[3]);
            }
        }
#pragma unroll
        for (int h = 0; h < 2; ++h) {
            const float *biases = shared.biases[bias_rows > 1 ? own_row + 8 * h : 0] + own_column;
#pragma unroll
            for (int n = 0; n < KEYS / CHUNK; ++n) {
                const float2 bias = *reinterpret_cast<const float2 *>(biases + n * CHUNK);
                scores[n][2 * h] = fmaf(scores[n][2 * h], plan.scale, bias.x);
                scores[n][2 * h + 1] = fmaf(scores[n][2 * h + 1], plan.scale, bias.y);
            }
        }
    }

    __device__ __forceinline__ void raise_tops(const Scores &scores) {
#pragma unroll
        for (int h = 0; h < 2; ++h) {
            float top = -INFINITY;
#pragma unroll
            for (int n = 0; n < KEYS / CHUNK; ++n)
                top = fmaxf(top, fmaxf(scores[n][2 * h], scores[n][2 * h + 1]));
            const float fade = softmax[h].raise(top);
#pragma unroll
            for (int e = 0; e < DEPTH / CHUNK; ++e)
                sums[e][2 * h] *= fade, sums[e][2 * h + 1] *= fade;
        }
    }

    // Two neighbouring results of one product are, once narrowed, a fragment for the next.
    __device__ __forceinline__ void add_values(const Scores &scores) {
#pragma unroll
        for (int n = 0; n < KEYS / SIDE; ++n) {
            Fragment weights;
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const float *own = &scores[2 * n + i / 2][i % 2 * 2];
                const float pair[] = {softmax[i % 2].weigh(own[0]), softmax[i % 2].weigh(own[1])};
                weights.at[i] = Format<FORMAT>::narrow(pair);
            }
#pragma unroll
            for (int e = 0; e < DEPTH / SIDE; ++e) {
                const Fragment v = shared.values.template fragment<true>(n, e);
                multiply<FORMAT>(sums[2 * e], weights, v.at[0], v.at[1]);
                multiply<FORMAT>(sums[2 * e + 1], weights, v.at[2], v.at[3]);
            }
        }
    }

    // Through the warp's own rows of the queries' tile, so that it stores whole chunks.
    __device__ __forceinline__ void store_results() {
        auto &tile = shared.queries;
#pragma unroll
        for (int h = 0; h < 2; ++h) {
            const float share = softmax[h].share();
#pragma unroll
            for (int e = 0; e < DEPTH / CHUNK; ++e) {
                const float pair[] = {sums[e][2 * h] * share, sums[e][2 * h + 1] * share};
                const uint32_t word = Format<FORMAT>::narrow(pair);
                reinterpret_cast<uint32_t *>(&tile.chunks[own_row + 8 * h][e])[own_column / 2] =
                    word;
            }
        }
        __syncwarp();
        const int chunk = threadIdx.x % tile.CHUNKS;
#pragma unroll
        for (int part = 0; part < SIDE; part += WARP / tile.CHUNKS) {
            const int row = warp * SIDE + part + threadIdx.x % WARP / tile.CHUNKS;
            if (first_query + row < plan.queries && chunk * CHUNK < plan.value_depth)
                __stwb(reinterpret_cast<uint4 *>(
                           tile.chunk_in(batch.of[ATTENTION_Y], first_query + row, chunk)),
                       tile.chunks[row][chunk]);
        }
    }

    __device__ __forceinline__ void run() {
        const int keys = keys_in_sight(&plan, first_query + QUERIES - 1);
        if (keys > 0) {
            shared.queries.fetch(batch.of[ATTENTION_Q], first_query, plan.queries, plan.depth);
            shared.keys.fetch(batch.of[ATTENTION_K], 0, keys, plan.depth);
        }
#pragma unroll 1
        for (int first_key = 0; first_key < keys; first_key += KEYS) {
            shared.values.fetch(batch.of[ATTENTION_V], first_key, keys, plan.value_depth);
            const int bias_rows = find_biases(first_key);
            await_tiles<1>();
            Scores scores = {};
            find_scores(bias_rows, scores);
            await_tiles<0>();
            if (first_key + KEYS < keys)
                shared.keys.fetch(batch.of[ATTENTION_K], first_key + KEYS, keys, plan.depth);
            raise_tops(scores);
            add_values(scores);
            __syncthreads();
        }
        store_results();
    }
};

template <int FORMAT, int DEPTH>
__global__ void __launch_bounds__(THREADS, DEPTH <= 64 ? 4 : 2)
    tensor_cores_kernel(const __grid_constant__ QueryGroups<QUERIES> groups,
                        const __grid_constant__ attention_plan plan) {
    extern __shared__ uint4 memory[];
    groups.each(plan, [&](const attention_batch &batch, int first_query) {
        Task<FORMAT, DEPTH>{plan, batch, *reinterpret_cast<Shared<DEPTH> *>(memory), first_query}
            .run();
    });
}

template <int DEPTH> cudaError_t launch(const gpu_queue *queue, const attention_plan &plan) {
    QueryGroups<QUERIES> groups(plan);
    const int unused_rows = plan.is_causal || mask_varies_by_query(plan) ? 0 : QUERIES - 1;
    void *arguments[] = {&groups, (void *)&plan};
    return gpu_launch(
        queue,
        plan.of[ATTENTION_Q].dtype == SINTER_F16
            ? launchable<tensor_cores_kernel<SINTER_FORMAT_0F16, DEPTH>, MUCH_SHARED_MEMORY>
            : launchable<tensor_cores_kernel<SINTER_FORMAT_0BF16, DEPTH>, MUCH_SHARED_MEMORY>,
        groups.blocks(), THREADS,
        sizeof(Shared<DEPTH>) - unused_rows * sizeof *Shared<DEPTH>::biases, arguments);
}

} // namespace
} // namespace sinter

cudaError_t gpu_attention_on_tensor_cores(const gpu_queue *queue, const attention_plan *plan) {
    using namespace sinter;
    const int depth = max(plan->depth, plan->value_depth);
    return depth <= 32   ? launch<32>(queue, *plan)
           : depth <= 64 ? launch<64>(queue, *plan)
                         : launch<TENSOR_CORES_MOST_DEPTH>(queue, *plan);
}
