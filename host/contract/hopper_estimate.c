/* Estimates of what Hopper's two kernels take, in microseconds, as measured on an H100. */
#include "host/contract/strategy.h"

#include <math.h>

/* How much longer a tensor takes to move than it would in vectors. */
static double hindrance(const contract_plan *plan, int tensor, int first_axis,
                        double if_contiguous) {
    if (plan->is_vector[tensor])
        return 1;
    const bool is_contiguous =
        plan->axes[first_axis].strides[tensor] == element_bytes_of(plan->stored_types[tensor]);
    return if_contiguous * (is_contiguous ? 1 : tensor == TENSOR_C ? 15 : 4);
}

static double input_hindrance(const contract_plan *plan, double if_contiguous) {
    double most = 1;
    for (int t = TENSOR_A; t <= TENSOR_B; ++t) {
        const int group = plan->runs_along_k[t] ? GROUP_K : GROUP_M + t;
        most = fmax(most, hindrance(plan, t, plan->groups[group].first, if_contiguous));
    }
    return most;
}

static double streamed_task(const contract_plan *plan) {
    /* For tall tiles and for square ones: a slab, and the rest of a tile. */
    static const double slabs[CONTRACT_TYPES][2] = {
        {0.7, 0.6}, {0.7, 0.6}, {0.95, 1.68}, {0.45, 0.77}, {1.3, 1.72}};
    static const double rests[CONTRACT_TYPES][2] = {
        {0.8, 0.8}, {0.8, 0.8}, {0.7, 1.5}, {0.6, 1.2}, {1, 1.8}};
    static const double by_elements[CONTRACT_TYPES] = {8, 8, 1.25, 1.5, 1.5};
    const double depth = (double)STREAMED_SLAB_BYTES / element_bytes_of(plan->type);
    const bool has_pieces = plan->streamed.piece_of_a > 1;
    const int c_axis = plan->groups[plan->streamed.c_runs_along_n].first + has_pieces;
    return fmax(1, ceil(2 * (double)plan->split_length / depth) / 2) *
               slabs[plan->type][plan->streamed.kind] *
               input_hindrance(plan, by_elements[plan->type]) +
           (rests[plan->type][plan->streamed.kind] +
            (plan->type <= CONTRACT_BF16 ? 0.35 : 0.55) * has_pieces) *
               hindrance(plan, TENSOR_C, c_axis, 2);
}

/* A block alone on its SM has no other to fill its waits. */
static double direct_task(const contract_plan *plan, bool is_alone) {
    const int64_t rounds = divide_up(plan->split_length, DIRECT_DEPTH << plan->direct.sharer_bits);
    const bool is_wide = plan->direct.columns > 16;
    const double round = (is_wide ? 0.3 : 0.185) * (is_alone ? 1.35 : 1) * input_hindrance(plan, 2);
    return (double)rounds * round +
           (is_wide ? 0.9 : 0.45) * hindrance(plan, TENSOR_C, plan->groups[GROUP_M].first, 1.5);
}

static double joining(const contract_plan *plan) {
    const double bytes =
        (double)plan->splits * (double)plan_outputs(plan) * sum_bytes_of(plan->type);
    return plan->splits > 1 ? 4 + bytes / (plan->is_vector[TENSOR_C] ? 2e6 : 0.45e6) : 0;
}

/* The streamed kernel's rate of memory is as hopeful as the other strategies'. */
double hopper_estimate(const contract_plan *plan, double bytes, int processors) {
    const bool is_streamed = plan->kernel == KERNEL_STREAMED;
    const double task =
        is_streamed ? streamed_task(plan) : direct_task(plan, plan->tasks <= processors);
    const double arithmetic = (double)divide_up(plan->tasks, processors) * task;
    const double memory = bytes / (is_streamed ? 3.3e6 : 1.7e6);
    return (is_streamed ? 3 : 1.7) + joining(plan) + fmax(arithmetic, memory) +
           0.1 * fmin(arithmetic, memory);
}
