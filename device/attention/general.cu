// Attention in F32 arithmetic, for any type, depth and strides. A warp takes a few queries. Its
// lanes stand for keys while it finds the scores, and for columns while it weighs the values.
#include "device/attention/scores.cuh"

namespace sinter {
namespace {

constexpr int THREADS = 128, WARP_QUERIES = 8, QUERIES = THREADS / WARP * WARP_QUERIES;
constexpr int KEYS = WARP, MOST_COLUMNS = SINTER_MAX_HEAD_DEPTH / WARP; // of a lane
constexpr int QUAD = 4;

// Of the tiles' rows. An odd number of quads spreads a column over the banks.
__host__ __device__ int pitch_of(const attention_plan &plan) {
    const int depth = plan.depth > plan.value_depth ? plan.depth : plan.value_depth;
    return (depth + WARP - 1) / WARP * WARP + QUAD;
}

__device__ __forceinline__ float4 quad_at(const float *first) {
    return *reinterpret_cast<const float4 *>(first);
}

__device__ __forceinline__ float add_dot(float sum, float4 a, float4 b) {
    return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

__device__ __forceinline__ void store_element(const attention_matrix &matrix, int row, int column,
                                              float value) {
    char *at = element_at(matrix, row, column);
    const float pair[] = {value, 0};
    if (matrix.dtype == SINTER_F32)
        *reinterpret_cast<float *>(at) = value;
    else
        *reinterpret_cast<uint16_t *>(at) = matrix.dtype == SINTER_F16
                                                ? Format<SINTER_FORMAT_0F16>::narrow(pair)
                                                : Format<SINTER_FORMAT_0BF16>::narrow(pair);
}

struct Task {
    const attention_plan &plan;
    const attention_batch &batch;
    float *const memory;
    const int first_query;
    const int pitch = pitch_of(plan), lane = threadIdx.x % WARP,
              first_row = threadIdx.x / WARP * WARP_QUERIES;
    // `tile` holds keys and values in turn.
    float *const queries = memory, *const tile = queries + QUERIES * pitch;
    float *const weights = tile + KEYS * pitch + first_row * KEYS;
    RunningSoftmax<WARP> softmax[WARP_QUERIES];
    float sums[WARP_QUERIES][MOST_COLUMNS] = {};

    // Copies the matrix from row `first` on. What lies past its edges becomes 0.
    __device__ __forceinline__ void load(float *to, int operand, int first, int rows,
                                         int depth) const {
        static_assert(QUERIES == KEYS);
        __syncthreads();
        for (int column = lane; column < pitch - QUAD; column += WARP)
#pragma unroll
            for (int row = first_row; row < first_row + WARP_QUERIES; ++row)
                to[row * pitch + column] =
                    first + row < rows && column < depth
                        ? load_element(batch.of[operand], first + row, column)
                        : 0;
        __syncthreads();
    }

    __device__ __forceinline__ void find_weights(int first_key) {
        float scores[WARP_QUERIES] = {};
        for (int d = 0; d < plan.depth; d += QUAD) {
            const float4 key = quad_at(tile + lane * pitch + d);
#pragma unroll
            for (int m = 0; m < WARP_QUERIES; ++m)
                scores[m] = add_dot(scores[m], quad_at(queries + (first_row + m) * pitch + d), key);
        }
#pragma unroll
        for (int m = 0; m < WARP_QUERIES; ++m) {
            const float score = fmaf(scores[m], plan.scale,
                                     bias_at(plan, batch.of[ATTENTION_MASK],
                                             first_query + first_row + m, first_key + lane));
            const float fade = softmax[m].raise(score);
            weights[m * KEYS + lane] = softmax[m].weigh(score);
#pragma unroll
            for (int c = 0; c < MOST_COLUMNS; ++c)
                sums[m][c] *= fade;
        }
    }

    __device__ __forceinline__ void add_values() {
#pragma unroll 1
        for (int n = 0; n < KEYS; n += QUAD) {
            float4 own[WARP_QUERIES];
#pragma unroll
            for (int m = 0; m < WARP_QUERIES; ++m)
                own[m] = quad_at(weights + m * KEYS + n);
#pragma unroll
            for (int c = 0; c < MOST_COLUMNS; ++c) {
                if (c * WARP >= plan.value_depth)
                    break;
                const float *v = tile + n * pitch + c * WARP + lane;
                const float4 values = {v[0], v[pitch], v[2 * pitch], v[3 * pitch]};
#pragma unroll
                for (int m = 0; m < WARP_QUERIES; ++m)
                    sums[m][c] = add_dot(sums[m][c], own[m], values);
            }
        }
    }

    // Through the warp's own rows of the queries, so that the stores need not be unrolled.
    __device__ __forceinline__ void store_results() const {
        float *results = queries + first_row * pitch;
#pragma unroll
        for (int m = 0; m < WARP_QUERIES; ++m) {
            const float share = softmax[m].share();
#pragma unroll
            for (int c = 0; c < MOST_COLUMNS; ++c)
                if (c * WARP < plan.value_depth)
                    results[m * pitch + c * WARP + lane] = sums[m][c] * share;
        }
        for (int m = 0; m < min(WARP_QUERIES, plan.queries - first_query - first_row); ++m)
            for (int column = lane; column < plan.value_depth; column += WARP)
                store_element(batch.of[ATTENTION_Y], first_query + first_row + m, column,
                              results[m * pitch + column]);
    }

    __device__ __forceinline__ void run() {
        const int keys = keys_in_sight(&plan, first_query + QUERIES - 1);
        load(queries, ATTENTION_Q, first_query, plan.queries, plan.depth);
        for (int first_key = 0; first_key < keys; first_key += KEYS) {
            load(tile, ATTENTION_K, first_key, keys, plan.depth);
            find_weights(first_key);
            load(tile, ATTENTION_V, first_key, keys, plan.value_depth);
            add_values();
        }
        store_results();
    }
};

__global__ void __launch_bounds__(THREADS)
    general_kernel(const __grid_constant__ QueryGroups<QUERIES> groups,
                   const __grid_constant__ attention_plan plan) {
    extern __shared__ float4 memory[];
    groups.each(plan, [&](const attention_batch &batch, int first_query) {
        Task{plan, batch, reinterpret_cast<float *>(memory), first_query}.run();
    });
}

} // namespace
} // namespace sinter

cudaError_t gpu_attention_general(const gpu_queue *queue, const attention_plan *plan) {
    using namespace sinter;
    QueryGroups<QUERIES> groups(*plan);
    void *arguments[] = {&groups, (void *)plan};
    return gpu_launch(
        queue, launchable<general_kernel, MUCH_SHARED_MEMORY>, groups.blocks(), THREADS,
        ((QUERIES + KEYS) * pitch_of(*plan) + QUERIES * KEYS) * sizeof(float), arguments);
}
