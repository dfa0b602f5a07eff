/* Plans a contraction as one call of BLAS. Each group must be one axis in each tensor, so a tensor
   whose axes do not line up is copied. A free axis can also serve as the batch, which often saves a
   copy. */
#include "host/contract/strategy.h"

#include <math.h>

enum {
    LEAST_CUBLAS_WORKSPACE = 16 << 10, /* with less, its manual allows it to fail */
    FULL_MATRIX_SIDE = 256, /* a batch of smaller matrices wastes much of cuBLAS's tiles */
};

/* Each tensor's groups, as the rows and the columns of its matrix. */
static const int sides[TENSORS][2] = {{GROUP_M, GROUP_K}, {GROUP_K, GROUP_N}, {GROUP_M, GROUP_N}};

/* The tensor's stride along the group in elements, 0 for an empty group, or -1 if it has none. */
static int64_t stride_along(const contract_problem *problem, int tensor, int group) {
    const plan_group range = find_group(problem, group);
    const contract_axis *axes = problem->axes + range.first;
    for (int a = 1; a < range.rank; ++a)
        if (axes[a].strides[tensor] != axes[a - 1].strides[tensor] * axes[a - 1].extent)
            return -1;
    if (range.rank > 0 && axes->strides[tensor] < (group != GROUP_BATCH))
        return -1;
    return range.rank > 0 ? axes->strides[tensor] / element_bytes_of(problem->stored_types[tensor])
                          : 0;
}

/* BLAS promotes no input, conjugates only what it transposes, and never transposes c. */
static bool take_matrix(const contract_problem *problem, int tensor, blas_plan *plan) {
    if (tensor != TENSOR_C && problem->stored_types[tensor] != problem->type)
        return false;
    plan->batch_strides[tensor] = stride_along(problem, tensor, GROUP_BATCH);
    const int first = tensor != TENSOR_C && problem->conjugates[tensor], last = tensor != TENSOR_C;
    for (int transposed = first; transposed <= last && plan->batch_strides[tensor] >= 0;
         ++transposed) {
        const int inner = sides[tensor][transposed], outer = sides[tensor][!transposed];
        const int64_t step = stride_along(problem, tensor, inner),
                      pitch = stride_along(problem, tensor, outer);
        const int64_t length = group_count(problem, inner);
        if (step < 0 || step > 1 || (pitch != 0 && pitch < length))
            continue;
        plan->leading[tensor] = pitch ? pitch : length;
        if (tensor != TENSOR_C)
            plan->transposes[tensor] = transposed;
        return true;
    }
    return false;
}

/* Returns the bytes that are copied, or infinity if the draft's order of axes does not work. */
static double take_matrices(strategy_draft *draft, bool copies) {
    const contract_problem *problem = &draft->problem;
    blas_plan *plan = &draft->made->blas;
    double copied = 0;
    for (int t = 0; t < TENSORS; ++t) {
        if (take_matrix(problem, t, plan))
            continue;
        const int transposed =
            t != TENSOR_C && (problem->conjugates[t] || nearest_group(problem, t) == sides[t][1]);
        if (!copies || !plan_copy(draft, t, sides[t][transposed], sides[t][!transposed]) ||
            !take_matrix(problem, t, plan))
            return INFINITY;
        copied += (double)tensor_bytes(problem, t);
    }
    plan->type = problem->type;
    plan->c_type = problem->stored_types[TENSOR_C];
    plan->allows_tf32 = draft->setting->allows_tf32;
    memcpy(plan->conjugates, problem->conjugates, sizeof plan->conjugates);
    plan->m = group_count(problem, GROUP_M);
    plan->n = group_count(problem, GROUP_N);
    plan->k = group_count(problem, GROUP_K);
    plan->batch = group_count(problem, GROUP_BATCH);
    if (!draft->setting->is_gpu) { /* OpenBLAS's sizes have 32 bits */
        const int64_t *leading = plan->leading;
        return (plan->m | plan->n | plan->k | leading[0] | leading[1] | leading[2]) <= INT32_MAX
                   ? copied
                   : INFINITY;
    }
    plan->workspace_bytes =
        least_of(workspace_left(draft), BLAS_SCALAR_BYTES + CUBLAS_ADVISED_WORKSPACE);
    draft->made->own_offset = workspace_reserve(draft, plan->workspace_bytes);
    return plan->workspace_bytes >= BLAS_SCALAR_BYTES + LEAST_CUBLAS_WORKSPACE ? copied : INFINITY;
}

/* The bits of `choice` say whose order each of M, N and K takes, and whether the outermost axis of
   M or of N becomes the batch. Returns false for a choice that is not worth trying. */
static bool arrange(contract_problem *problem, int choice) {
    static const int owners[][2] = {
        {TENSOR_C, TENSOR_A}, {TENSOR_C, TENSOR_B}, {TENSOR_A, TENSOR_B}};
    for (int group = GROUP_M; group <= GROUP_K; ++group) {
        if ((choice >> group & 1) && find_group(problem, group).rank < 2)
            return false;
        sort_group(problem, group, owners[group][choice >> group & 1]);
    }
    if (choice < 8)
        return true;
    const int group = choice < 16 ? GROUP_M : GROUP_N;
    const plan_group axes = find_group(problem, group);
    if (axes.rank < 2 || find_group(problem, GROUP_BATCH).rank > 0)
        return false;
    move_axis(problem, axes.first + axes.rank - 1, GROUP_BATCH, false);
    return group_count(problem, group) >= FULL_MATRIX_SIDE;
}

/* Keeps the order of axes that copies least, and returns those bytes. */
static double take_best_order(strategy_draft *draft, bool copies) {
    enum { CHOICES = 24 };
    const strategy_draft start = *draft;
    const strategy blank = *draft->made;
    double least = INFINITY;
    for (int choice = 0; choice < CHOICES && least > 0; ++choice) {
        strategy_draft trial = start;
        if (!arrange(&trial.problem, choice))
            continue;
        strategy made = blank;
        trial.made = &made;
        const double copied = take_matrices(&trial, copies);
        if (copied < least) {
            least = copied;
            *draft->made = made;
        }
    }
    return least;
}

/* Cuts the outermost axis of a group into the fewest equal parts whose copies fit. */
static bool take_passes(strategy_draft *draft, int group) {
    enum { MOST_PASSES = 64 };
    const plan_group range = find_group(&draft->problem, group);
    const int at = range.first + range.rank - 1;
    for (int64_t passes = 2; range.rank > 0 && passes <= MOST_PASSES; ++passes) {
        const int64_t extent = draft->problem.axes[at].extent;
        if (extent % passes != 0 || extent == passes)
            continue;
        strategy_draft part = *draft;
        contract_axis *axis = &part.problem.axes[at];
        axis->extent /= passes;
        if (take_best_order(&part, true) == INFINITY)
            continue;
        draft->made->passes = passes;
        for (int t = 0; t < TENSORS; ++t)
            draft->made->pass_strides[callers_tensor(draft->problem.is_swapped, t)] =
                axis->strides[t] * axis->extent;
        return true;
    }
    return false;
}

bool plan_blas(strategy_draft *draft, bool copies) {
    contract_problem *problem = &draft->problem;
    if (group_count(problem, GROUP_K) == 0 ||
        (!draft->setting->is_gpu && problem->type < CONTRACT_F32))
        return false;
    if (nearest_group(problem, TENSOR_C) == GROUP_N)
        swap_inputs(problem);
    const double copied = take_best_order(draft, copies);
    if (copied < INFINITY || !copies || workspace_left(draft) < 2 * LEAST_CUBLAS_WORKSPACE)
        return copied < INFINITY && (copied > 0) == copies;
    const int larger =
        group_count(problem, GROUP_M) > group_count(problem, GROUP_N) ? GROUP_M : GROUP_N;
    return take_passes(draft, GROUP_BATCH) || take_passes(draft, larger);
}
