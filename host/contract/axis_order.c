#include "host/contract/axis_order.h"

void sort_steps(contract_problem *problem) {
    const int larger = tensor_bytes(problem, TENSOR_B) > tensor_bytes(problem, TENSOR_A);
    const bool other_cares = nearest_group(problem, !larger) == GROUP_K;
    sort_group(problem, GROUP_K,
               nearest_group(problem, larger) != GROUP_K && other_cares ? !larger : larger);
}

/* Leaves the tensor's nearest axis with `length` steps, at the front, and the rest of it behind. */
static void split_nearest(contract_problem *problem, int tensor, int64_t length) {
    const int at = nearest_axis(problem, tensor);
    contract_axis *axis = &problem->axes[at], rest = *axis;
    if (axis->extent == length)
        return;
    rest.extent /= length;
    for (int t = 0; t < TENSORS; ++t)
        rest.strides[t] *= length;
    axis->extent = length;
    problem->axes[problem->rank++] = rest;
    move_axis(problem, problem->rank - 1, rest.group, true);
}

void interleave(contract_problem *problem, int group, const int tensors[2],
                const int64_t lengths[2]) {
    for (int t = 1; t >= 0; --t)
        split_nearest(problem, tensors[t], lengths[t]);
    for (int t = 1; t >= 0; --t)
        move_axis(problem, nearest_axis(problem, tensors[t]), group, true);
}

int64_t piece_of_nearest(const contract_problem *problem, int tensor, int64_t most) {
    return INT64_C(1) << __builtin_ctzll(
               (uint64_t)(problem->axes[nearest_axis(problem, tensor)].extent | most));
}

bool steps_disagree(const contract_problem *problem) {
    return nearest_group(problem, TENSOR_A) == GROUP_K &&
           nearest_group(problem, TENSOR_B) == GROUP_K &&
           nearest_axis(problem, TENSOR_A) != nearest_axis(problem, TENSOR_B);
}

void interleave_steps(contract_problem *problem, int depth) {
    if (!steps_disagree(problem))
        return;
    const int first = nearest_axis(problem, TENSOR_B) < nearest_axis(problem, TENSOR_A);
    const int64_t own = piece_of_nearest(problem, first, depth / 4),
                  other = piece_of_nearest(problem, !first, depth / own);
    if (own > 1 && other > 1 &&
        tensor_bytes(problem, !first) > tensor_bytes(problem, first) / SMALL_INPUT_SHARE)
        interleave(problem, GROUP_K, (int[]){first, !first}, (int64_t[]){own, other});
}
