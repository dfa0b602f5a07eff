// Floats to integers and back. Up to a block of threads share a stretch of a row, a quad at a time.
#include "device/quantized/formulas/quantization.h"
#include "device/quantized/quads.cuh"

namespace sinter {
namespace {

constexpr int THREAD_BITS = 8, QUADS_IN_FLIGHT = 4;

struct Split {
    int lane_bits;
    int64_t stretch, stretches; // the columns of one, and how many a row has
};

// One thread's part of a stretch.
template <int WIDTH> struct Walk {
    const operand &from;
    int64_t row_offset, begin, end;
    int lanes;

    template <class Take> __device__ __forceinline__ void for_each_quad(Take take) const {
        for (int64_t first = begin; first < end; first += lanes * QUAD * QUADS_IN_FLIGHT) {
            Quad quads[QUADS_IN_FLIGHT];
#pragma unroll
            for (int q = 0; q < QUADS_IN_FLIGHT; ++q) {
                const int64_t column = first + q * lanes * QUAD;
                quads[q] = load_quad<WIDTH>(from.data + row_offset + column * from.step, from.step,
                                            quad_mask(column, end));
            }
#pragma unroll
            for (int q = 0; q < QUADS_IN_FLIGHT; ++q)
                if (const int64_t column = first + q * lanes * QUAD; column < end)
                    take(quads[q], column);
        }
    }
};

template <quantize_mode MODE, int WIDTH>
__global__ void __launch_bounds__(1 << THREAD_BITS)
    quantize_kernel(Split split, const __grid_constant__ quantize_plan plan) {
    constexpr int FROM = MODE == TO_REALS ? QUANTIZE_INTEGERS : QUANTIZE_REALS;
    constexpr int TO = MODE == TO_REALS ? QUANTIZE_REALS : QUANTIZE_INTEGERS;
    const operand &from = plan.of[FROM], &to = plan.of[TO];
    const int lanes = 1 << split.lane_bits, lane = threadIdx.x % lanes;
    const int walkers = blockDim.x >> split.lane_bits;
    const bool varies = plan.of[QUANTIZE_SCALES].step || plan.of[QUANTIZE_ZERO_POINTS].step;
    await_previous_kernel();
    for (int64_t first = (int64_t)blockIdx.x * walkers; first < plan.rows * split.stretches;
         first += (int64_t)gridDim.x * walkers) {
        const int64_t walker = first + (threadIdx.x >> split.lane_bits);
        const int64_t row = walker / split.stretches;
        const int64_t begin = (walker - row * split.stretches) * split.stretch;
        const row_offsets at = row_locate(&plan.layout, min(row, plan.rows - 1));
        const Walk<WIDTH> walk = {from, at.of[FROM], begin + lane * QUAD,
                                  row < plan.rows ? min(begin + split.stretch, plan.columns) : 0,
                                  lanes};
        quantization by = quantization_at(&plan, &at, 0);
        walk.for_each_quad([&](Quad quad, int64_t column) {
            const unsigned mask = quad_mask(column, walk.end);
#pragma unroll
            for (int i = 0; i < QUAD; ++i) {
                if (varies && mask >> i & 1)
                    by = quantization_at(&plan, &at, column + i);
                quad.at[i] =
                    MODE == TO_REALS
                        ? word_of_real(to.dtype,
                                       dequantized(integer_of(from.dtype, quad.at[i]), by))
                        : quantized(real_of(from.dtype, quad.at[i]), by, plan.lowest, plan.highest);
            }
            char *place = to.data + at.of[TO] + column * to.step;
            with_width(to.width,
                       [&](auto width) { store_quad<width.value>(place, to.step, mask, quad); });
        });
    }
}

// By the width of what is read. No float has one byte.
#define KERNELS(MODE, NARROWEST)                                                            \
    {                                                                                       \
        launchable<quantize_kernel<MODE, NARROWEST>>, launchable<quantize_kernel<MODE, 2>>, \
            launchable<quantize_kernel<MODE, 4>>                                            \
    }
const gpu_kernel *const kernels[][3] = {KERNELS(TO_INTEGERS, 2), KERNELS(TO_REALS, 1)};

} // namespace
} // namespace sinter

cudaError_t gpu_quantize(const gpu_queue *queue, const quantize_plan *plan) {
    using namespace sinter;
    const int lane_bits = bits_to_count(plan->columns / (QUAD * QUADS_IN_FLIGHT), THREAD_BITS);
    const int64_t stretch = QUAD * QUADS_IN_FLIGHT << lane_bits;
    Split split = {lane_bits, stretch, divide_up(plan->columns, stretch)};
    const int width = plan->of[plan->mode == TO_REALS ? QUANTIZE_INTEGERS : QUANTIZE_REALS].width;
    void *arguments[] = {&split, (void *)plan};
    return gpu_launch(
        queue, kernels[plan->mode][width / 2],
        blocks_for(divide_up(plan->rows * split.stretches, 1 << (THREAD_BITS - lane_bits))),
        1 << THREAD_BITS, 0, arguments);
}
