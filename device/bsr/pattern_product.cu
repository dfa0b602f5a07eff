// The pattern of a product. A row is the union of some sorted rows of the right pattern. Lanes
// merge those if they are few enough to have a cursor in registers each, and else a block marks
// their columns in a bitmap. Both give the columns in order, and neither needs memory.
#include "device/bsr/launchers.h"
#include "device/bsr/walk.cuh"

#include <cub/block/block_scan.cuh>

namespace sinter {
namespace {

constexpr int CURSORS = 8, MOST_MERGED = CURSORS * WARP;
constexpr int32_t NO_COLUMN = INT32_MAX;

__device__ __forceinline__ int32_t head_of(const bsr_pattern &right, index_range cursor) {
    return cursor.first < cursor.end ? any_column(&right, cursor.first) : NO_COLUMN;
}

__device__ __forceinline__ void merge_row(const pattern_product_plan &plan, int32_t row,
                                          row_share share) {
    const index_range terms = pattern_row(&plan.left, row);
    if (range_length(terms) > MOST_MERGED)
        return;
    index_range cursors[CURSORS];
    int32_t heads[CURSORS];
#pragma unroll
    for (int c = 0; c < CURSORS; ++c) {
        const int term = c * share.lanes + share.lane;
        cursors[c] = term < range_length(terms)
                         ? any_row(&plan.right, plan.left.columns[terms.first + term])
                         : index_range{0, 0};
        heads[c] = head_of(plan.right, cursors[c]);
    }
    const bool fills = plan.phase == PATTERN_FILL;
    for (int32_t place = fills ? plan.product.offsets[row] : 0;; ++place) {
        int32_t least = NO_COLUMN;
#pragma unroll
        for (int c = 0; c < CURSORS; ++c)
            least = min(least, heads[c]);
        least = -share_max(share, -least);
        if (least == NO_COLUMN) {
            if (!fills && share.lane == 0)
                plan.product.offsets[row] = place;
            return;
        }
        if (fills && share.lane == 0)
            plan.product.columns[place] = least;
#pragma unroll
        for (int c = 0; c < CURSORS; ++c)
            if (heads[c] == least) {
                ++cursors[c].first;
                heads[c] = head_of(plan.right, cursors[c]);
            }
    }
}

__global__ void merge_rows(const __grid_constant__ pattern_product_plan plan, int lanes) {
    await_previous_kernel();
    walk_rows(
        plan.left.rows, lanes,
        [&](int32_t row) { return range_length(pattern_row(&plan.left, row)) > CURSORS * lanes; },
        [&](int32_t row, row_share share) { merge_row(plan, row, share); });
}

constexpr int THREADS = 256, MOST_WORDS_EACH = 31; // odd, so that threads use different banks

// The bitmap is a window on the columns, which moves to the least one that it has left out.
__device__ void mark_row(const pattern_product_plan &plan, int32_t row, int words_each) {
    using Scan = cub::BlockScan<int32_t, THREADS>;
    __shared__ Scan::TempStorage room;
    __shared__ uint32_t bitmap[MOST_WORDS_EACH * THREADS];
    __shared__ int32_t next_start;
    const index_range terms = pattern_row(&plan.left, row);
    const bool fills = plan.phase == PATTERN_FILL;
    const int words = words_each * THREADS, own_words = threadIdx.x * words_each;
    int32_t place = fills ? plan.product.offsets[row] : 0;
    for (int32_t start = 0; start != NO_COLUMN;) {
        for (int word = threadIdx.x; word < words; word += THREADS)
            bitmap[word] = 0;
        if (threadIdx.x == 0)
            next_start = NO_COLUMN;
        __syncthreads();
        int32_t left_out = NO_COLUMN;
        for (int32_t term = terms.first + threadIdx.x; term < terms.end; term += THREADS) {
            const index_range entries = any_row(&plan.right, plan.left.columns[term]);
            for (int32_t entry = entries.first; entry < entries.end; ++entry) {
                const int32_t bit = any_column(&plan.right, entry) - start;
                if (bit >= 32 * words) {
                    left_out = min(left_out, bit + start);
                    break;
                }
                if (bit >= 0)
                    atomicOr(&bitmap[bit / 32], 1U << bit % 32);
            }
        }
        if (left_out != NO_COLUMN)
            atomicMin(&next_start, left_out);
        __syncthreads();
        int32_t own = 0, all;
        for (int word = own_words; word < own_words + words_each; ++word)
            own += __popc(bitmap[word]);
        Scan(room).ExclusiveSum(own, own, all);
        for (int word = own_words; fills && word < own_words + words_each; ++word)
            for (uint32_t bits = bitmap[word]; bits; bits &= bits - 1)
                plan.product.columns[place + own++] = start + 32 * word + __ffs(bits) - 1;
        place += all;
        start = next_start;
        __syncthreads();
    }
    if (!fills && threadIdx.x == 0)
        plan.product.offsets[row] = place;
}

// Neighbouring rows go to different blocks, since long ones tend to come together.
__global__ void mark_rows(const __grid_constant__ pattern_product_plan plan) {
    await_previous_kernel();
    __shared__ bool is_long[THREADS];
    const int words_each = min(plan.right.cols / (32 * THREADS) + 1, MOST_WORDS_EACH) | 1;
    for (int64_t first = blockIdx.x; first < plan.left.rows; first += grid_size()) {
        const int64_t row = first + threadIdx.x * gridDim.x;
        is_long[threadIdx.x] =
            row < plan.left.rows && range_length(pattern_row(&plan.left, row)) > MOST_MERGED;
        if (!__syncthreads_or(is_long[threadIdx.x]))
            continue;
        for (int turn = 0; turn < THREADS; ++turn)
            if (is_long[turn])
                mark_row(plan, (int32_t)(first + turn * gridDim.x), words_each);
        __syncthreads();
    }
}

} // namespace
} // namespace sinter

cudaError_t gpu_pattern_product(const gpu_queue *queue, const pattern_product_plan *plan) {
    using namespace sinter;
    const bsr_pattern &left = plan->left;
    int lanes = lanes_for(left, CURSORS);
    if (left.longest > lanes * CURSORS)
        lanes = lanes_for(left, CURSORS * 3 / 4); // so that few rows have to wait for the warp
    void *arguments[] = {(void *)plan, &lanes};
    const cudaError_t error =
        gpu_launch_over(queue, launchable<merge_rows>, (int64_t)left.rows * lanes, arguments);
    if (error || left.rows == 0 || left.longest <= MOST_MERGED)
        return error;
    return gpu_launch(queue, launchable<mark_rows>, min(left.rows, 12 * queue->processors), THREADS,
                      0, arguments);
}
