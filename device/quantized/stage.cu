// Offset contribution and the output stage on sums that are in memory. A thread keeps the terms of
// one quad of columns, and walks that quad down several rows of a run, which is the layout's first
// axis. Where rows are not aligned to cache lines, it takes every 32nd: those are misaligned alike,
// so the quad can move back to where a warp's accesses fill whole lines.
#include "device/quantized/quads.cuh"

namespace sinter {
namespace {

constexpr int THREAD_BITS = 8, MOST_LANE_BITS = 6, ROWS_IN_FLIGHT = 4, LINE_SUMS = 32;
constexpr int LONGEST_WALK = 8; // spreads the cost of the terms; with more, the SMs end unevenly

struct Split {
    int lane_bits; // threads along a row
    int spacing, walk;
    int64_t run, run_walkers, walkers, column_tiles, first_task;
};

// acc may hold any I32, so any bias can overflow it.
struct BiasedTerms : QuadTerms {
    Quad biases;

    template <int STAGE>
    __device__ __forceinline__ Quad exact_results(const stage_plan &plan, Quad sums,
                                                  uint32_t a_scale) const {
        uint32_t carries = 0;
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            carries |= bias_carry(sums.at[i] + of[TERM_CONSTANT].at[i], biases.at[i]);
        if (__builtin_expect((int32_t)carries >= 0, 1))
            return results<STAGE>(plan, sums, a_scale);
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            sums.at[i] =
                wide_result(STAGE, &plan.rule,
                            unwrapped(&plan, sums.at[i] + of[TERM_CONSTANT].at[i], biases.at[i]),
                            of[TERM_FACTOR].at[i], of[TERM_SECOND].at[i], a_scale);
        return sums;
    }
};

template <int STAGE> struct Round {
    int spacing;
    Quad sums[ROWS_IN_FLIGHT];
    row_terms rows[ROWS_IN_FLIGHT];

    __device__ __forceinline__ void load(const stage_plan &plan, row_offsets &at, int left,
                                         unsigned mask) {
        const operand &acc = plan.of[STAGE_ACC];
#pragma unroll
        for (int i = 0; i < ROWS_IN_FLIGHT && i < left; ++i) {
            sums[i] = load_quad<4>(acc.data + at.of[STAGE_ACC], acc.step, acc.data ? mask : 0);
            rows[i] = row_load(&plan, &at);
#pragma unroll
            for (int o = STAGE_ACC; o < ROW_OPERANDS; ++o)
                at.of[o] += spacing * plan.layout.axes[0].strides[o];
        }
    }

    __device__ __forceinline__ void finish(const stage_plan &plan, const BiasedTerms &terms,
                                           char *&c, int left, unsigned mask) {
#pragma unroll
        for (int i = 0; i < ROWS_IN_FLIGHT && i < left; ++i) {
            terms.add_row(sums[i], row_fold(&plan, rows[i]));
            const Quad results = terms.exact_results<STAGE>(plan, sums[i], rows[i].a_scale);
            with_width(STAGE == SINTER_STAGE_NONE ? 4 : plan.of[STAGE_C].width, [&](auto width) {
                store_quad<width.value>(c, plan.of[STAGE_C].step, mask, results);
            });
            c += spacing * plan.layout.axes[0].strides[STAGE_C];
        }
    }
};

template <int STAGE>
__device__ __forceinline__ BiasedTerms quad_terms(const stage_plan &plan, int64_t batch,
                                                  int64_t column, unsigned mask) {
    column_terms loaded[QUAD] = {};
#pragma unroll
    for (int i = 0; i < QUAD; ++i)
        if (mask >> i & 1)
            loaded[i] = column_load(&plan, batch, column + i);
    BiasedTerms terms;
#pragma unroll
    for (int i = 0; i < QUAD; ++i) {
        terms.biases.at[i] = loaded[i].of[TERM_CONSTANT];
        const column_terms folded = column_fold(&plan, STAGE, loaded[i]);
#pragma unroll
        for (int term = 0; term < COLUMN_TERMS; ++term)
            terms.of[term].at[i] = folded.of[term];
    }
    return terms;
}

template <int STAGE>
__global__ void __launch_bounds__(1 << THREAD_BITS, STAGE == SINTER_STAGE_NONE ? 3 : 2)
    stage_kernel(Split split, const __grid_constant__ stage_plan plan) {
    const int64_t task = split.first_task + blockIdx.x, tile = task / split.column_tiles;
    const int64_t walker =
        (tile << (THREAD_BITS - split.lane_bits)) + (threadIdx.x >> split.lane_bits);
    const int64_t run = walker / split.run_walkers, own = walker - run * split.run_walkers;
    const int64_t top = (own & (split.spacing - 1)) + (own & -split.spacing) * split.walk;
    row_offsets at = row_locate(&plan.layout, run * split.run + top);
    int64_t column = QUAD * (((task - tile * split.column_tiles) << split.lane_bits) +
                             (threadIdx.x & ((1 << split.lane_bits) - 1)));
    column -= (uintptr_t)(plan.of[STAGE_ACC].data + at.of[STAGE_ACC]) / 4 & (split.spacing - 1);
    const unsigned mask = quad_mask(column, plan.columns);
    const int64_t batch = at.of[STAGE_COL_SUMS];
    char *c = plan.of[STAGE_C].data + at.of[STAGE_C] + column * plan.of[STAGE_C].step;
    at.of[STAGE_ACC] += column * plan.of[STAGE_ACC].step;
    await_previous_kernel();
    if (walker >= split.walkers || top >= split.run || !mask)
        return;

    int left =
        ((int)min(split.run - top, (int64_t)split.walk * split.spacing) - 1) / split.spacing + 1;
    Round<STAGE> round;
    round.spacing = split.spacing;
    round.load(plan, at, left, mask); // first, so that the terms arrive with the sums
    const BiasedTerms terms = quad_terms<STAGE>(plan, batch, column, mask);
    for (;;) {
        round.finish(plan, terms, c, left, mask);
        left -= ROWS_IN_FLIGHT;
        if (left <= 0)
            return;
        round.load(plan, at, left, mask);
    }
}

#define KERNEL(STAGE) launchable<stage_kernel<STAGE>>,
const gpu_kernel *const kernels[] = {EACH_STAGE(KERNEL)};

} // namespace
} // namespace sinter

cudaError_t gpu_narrow_stage(const gpu_queue *queue, const stage_plan *plan) {
    using namespace sinter;
    const operand &acc = plan->of[STAGE_ACC];
    const auto &first = plan->layout.axes[0];
    Split split = {};
    split.run = first.strides[STAGE_COL_SUMS] ? 1 : first.extent; // a run shares its column sums
    const bool is_misaligned = ((uintptr_t)acc.data | first.strides[STAGE_ACC]) % (4 * LINE_SUMS);
    split.spacing =
        acc.step == 4 && plan->columns >= 8 * LINE_SUMS && is_misaligned ? LINE_SUMS : 1;
    const int64_t quads = divide_up(plan->columns + split.spacing - 1, QUAD);
    split.lane_bits = bits_to_count(quads, MOST_LANE_BITS);
    split.column_tiles = divide_up(quads, 1 << split.lane_bits);
    int64_t tasks;
    for (split.walk = LONGEST_WALK;; split.walk /= 2) {
        split.run_walkers =
            divide_up(split.run, split.spacing * split.walk) * least_of(split.run, split.spacing);
        split.walkers = plan->batches * plan->rows / split.run * split.run_walkers;
        tasks = divide_up(split.walkers, 1 << (THREAD_BITS - split.lane_bits)) * split.column_tiles;
        if (split.walk == 1 || tasks >= 2 * queue->processors)
            break;
    }
    void *arguments[] = {&split, (void *)plan};
    cudaError_t error = cudaSuccess;
    for (unsigned blocks; split.first_task < tasks && !error; split.first_task += blocks) {
        blocks = blocks_for(tasks - split.first_task);
        error =
            gpu_launch(queue, kernels[plan->rule.stage], blocks, 1 << THREAD_BITS, 0, arguments);
    }
    return error;
}
