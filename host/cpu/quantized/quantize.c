/* Floats to integers and back. A task is a stretch of a row. */
#include "device/quantized/formulas/quantization.h"
#include "host/cpu/quantized/quantized.h"
#include "reductions/counts.h"

enum { STRETCH = 4096 };

static int64_t stretches_of(const quantize_plan *plan) {
    return divide_up(plan->columns, STRETCH);
}

SINTER_INLINE uint32_t word_in(const operand *from, int64_t row, int64_t column) {
    return (uint32_t)load_bits(from->width, from->data + row + column * from->step, 0);
}

static void convert(const quantize_plan *plan, const row_offsets *at, int64_t begin, int64_t end) {
    const bool to_reals = plan->mode == TO_REALS;
    const int source = to_reals ? QUANTIZE_INTEGERS : QUANTIZE_REALS;
    const int target = to_reals ? QUANTIZE_REALS : QUANTIZE_INTEGERS;
    const operand from = plan->of[source], to = plan->of[target];
    const bool varies = plan->of[QUANTIZE_SCALES].step || plan->of[QUANTIZE_ZERO_POINTS].step;
    quantization by = quantization_at(plan, at, begin);
    for (int64_t k = begin; k < end; ++k) {
        const uint32_t word = word_in(&from, at->of[source], k);
        by = varies ? quantization_at(plan, at, k) : by;
        store_bits(to.width, to.data + at->of[target] + k * to.step,
                   to_reals ? word_of_real(to.dtype, dequantized(integer_of(from.dtype, word), by))
                            : (uint32_t)quantized(real_of(from.dtype, word), by, plan->lowest,
                                                  plan->highest));
    }
}

static void quantize_share(const void *argument, int64_t share, int64_t shares) {
    const quantize_plan *plan = argument;
    const int64_t stretches = stretches_of(plan), tasks = plan->rows * stretches;
    for (int64_t task = share_start(tasks, share, shares),
                 end = share_start(tasks, share + 1, shares);
         task < end; ++task) {
        const row_offsets at = row_locate(&plan->layout, task / stretches);
        const int64_t stretch = task % stretches;
        convert(plan, &at, stretch * STRETCH,
                stretch + 1 < stretches ? (stretch + 1) * STRETCH : plan->columns);
    }
}

void cpu_quantize(const cpu_team *team, const quantize_plan *plan) {
    /* The arithmetic takes as long as streaming this many bytes. */
    team_run(team, plan->rows * stretches_of(plan),
             16.0 * (double)plan->rows * (double)plan->columns, quantize_share, plan);
}
