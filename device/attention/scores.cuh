// What both attention kernels do with their scores, and how they deal queries to blocks.
#ifndef SINTER_DEVICE_ATTENTION_SCORES_CUH
#define SINTER_DEVICE_ATTENTION_SCORES_CUH

#include "device/attention/launchers.h"
#include "device/common/launchable.cuh"
#include "reductions/counts.h"
#include "reductions/gpu/formats.cuh"

namespace sinter {

__device__ __forceinline__ char *element_at(const attention_matrix &matrix, int row, int column) {
    return matrix.data + row * matrix.row_step + column * matrix.column_step;
}

__device__ __forceinline__ float load_element(const attention_matrix &matrix, int row, int column) {
    const char *at = element_at(matrix, row, column);
    if (matrix.dtype == SINTER_F32)
        return *reinterpret_cast<const float *>(at);
    if (matrix.dtype == SINTER_F16)
        return Format<SINTER_FORMAT_0F16>::widen(*reinterpret_cast<const uint16_t *>(at));
    if (matrix.dtype == SINTER_BF16)
        return Format<SINTER_FORMAT_0BF16>::widen(*reinterpret_cast<const uint16_t *>(at));
    return *at; // a mask's flag
}

// What is added to a score. The query and the key may lie past the last.
__device__ __forceinline__ float bias_at(const attention_plan &plan, const attention_matrix &mask,
                                         int query, int key) {
    if (key >= keys_in_sight(&plan, query))
        return -INFINITY;
    return mask.data ? bias_of(mask.dtype, load_element(mask, min(query, plan.queries - 1), key))
                     : 0;
}

// exp(score - shift), from the card's own approximation.
__device__ __forceinline__ float weight_of(float score, float shift) {
    float weight;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(weight) : "f"((score - shift) * 1.442695F));
    return weight;
}

// Joins the values of each group of LANES threads.
template <int LANES, class Join> __device__ __forceinline__ float joined(float value, Join join) {
#pragma unroll
    for (int half = LANES / 2; half > 0; half /= 2)
        value = join(value, __shfl_xor_sync(WHOLE_WARP, value, half));
    return value;
}

// One query's softmax so far, which LANES threads share.
template <int LANES> struct RunningSoftmax {
    float top = -INFINITY, shift = 0;
    float total = 0; // of this thread's weights

    // Takes this thread's top score in a new tile. Returns the factor by which earlier sums fade.
    __device__ __forceinline__ float raise(float own_top) {
        const float before = top;
        top = fmaxf(top, joined<LANES>(own_top, [](float a, float b) { return fmaxf(a, b); }));
        shift = shift_for(top);
        const float fade = weight_of(before, shift);
        total *= fade;
        return fade;
    }

    __device__ __forceinline__ float weigh(float score) {
        const float weight = weight_of(score, shift);
        total += weight;
        return weight;
    }

    __device__ __forceinline__ float share() const {
        return share_for(joined<LANES>(total, [](float a, float b) { return a + b; }));
    }
};

// A task is a group of QUERIES queries of one batch.
template <int QUERIES> struct QueryGroups {
    fast_count in_a_batch;
    int64_t tasks;

    explicit QueryGroups(const attention_plan &plan)
        : in_a_batch(count_of(divide_up(plan.queries, QUERIES))),
          tasks(plan.batches * in_a_batch.value) {}

    unsigned blocks() const {
        return (unsigned)least_of(tasks, INT32_MAX);
    }

    // Calls use(batch, first_query) for this block's tasks. Later queries come first, because they
    // may see more keys.
    template <class Use>
    __device__ __forceinline__ void each(const attention_plan &plan, Use use) const {
#pragma unroll 1
        for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
            int64_t index = task;
            const int group = (int)(in_a_batch.value - 1 - take_digit(&index, in_a_batch));
            const attention_batch batch = attention_locate(&plan, index);
            if (task == blockIdx.x)
                await_previous_kernel();
            use(batch, group * QUERIES);
            __syncthreads();
        }
    }
};

} // namespace sinter

#endif
