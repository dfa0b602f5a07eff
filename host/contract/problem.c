#include "host/contract/problem.h"

#include <inttypes.h>

plan_group find_group(const contract_problem *problem, int group) {
    plan_group found = {1, 0, 0};
    for (const contract_axis *axis = problem->axes; axis < problem->axes + problem->rank; ++axis) {
        found.first += axis->group < group;
        found.rank += axis->group == group;
        found.count *= axis->group == group ? axis->extent : 1;
    }
    return found;
}

int64_t group_count(const contract_problem *problem, int group) {
    return find_group(problem, group).count;
}

int64_t product_count(const contract_problem *problem) {
    int64_t products = 1;
    for (int a = 0; a < problem->rank; ++a)
        products *= problem->axes[a].extent;
    return products;
}

int64_t tensor_bytes(const contract_problem *problem, int tensor) {
    int64_t bytes = element_bytes_of(problem->stored_types[tensor]);
    for (int a = 0; a < problem->rank; ++a)
        bytes *= problem->axes[a].strides[tensor] ? problem->axes[a].extent : 1;
    return bytes;
}

/* A stride of 0 counts as the farthest. */
static uint64_t distance(const contract_axis *axis, int tensor) {
    return (uint64_t)imaxabs(axis->strides[tensor]) - 1;
}

int nearest_axis(const contract_problem *problem, int tensor) {
    int nearest = -1;
    for (int a = 0; a < problem->rank; ++a)
        if (distance(&problem->axes[a], tensor) <
            (nearest < 0 ? UINT64_MAX : distance(&problem->axes[nearest], tensor)))
            nearest = a;
    return nearest;
}

int nearest_group(const contract_problem *problem, int tensor) {
    const int axis = nearest_axis(problem, tensor);
    return axis < 0 ? -1 : problem->axes[axis].group;
}

static contract_axis take_out(contract_problem *problem, int axis) {
    const contract_axis taken = problem->axes[axis];
    memmove(problem->axes + axis, problem->axes + axis + 1,
            (size_t)(--problem->rank - axis) * sizeof taken);
    return taken;
}

void move_axis(contract_problem *problem, int axis, int group, bool to_front) {
    contract_axis moved = take_out(problem, axis);
    const plan_group others = find_group(problem, group);
    const int place = others.first + (to_front ? 0 : others.rank);
    memmove(problem->axes + place + 1, problem->axes + place,
            (size_t)(problem->rank++ - place) * sizeof moved);
    moved.group = group;
    problem->axes[place] = moved;
}

static bool continues(const contract_axis *inner, const contract_axis *outer) {
    int64_t next;
    for (int t = 0; t < TENSORS; ++t)
        if (__builtin_mul_overflow(inner->strides[t], inner->extent, &next) ||
            next != outer->strides[t])
            return false;
    return true;
}

void sort_group(contract_problem *problem, int group, int tensor) {
    const plan_group range = find_group(problem, group);
    contract_axis *axes = problem->axes + range.first;
    for (int a = 1; a < range.rank; ++a) {
        const contract_axis axis = axes[a];
        int at = a;
        for (; at > 0 && distance(&axes[at - 1], tensor) > distance(&axis, tensor); --at)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    for (int a = range.rank - 1; a > 0; --a)
        if (continues(&axes[a - 1], &axes[a]))
            axes[a - 1].extent *= take_out(problem, range.first + a).extent;
}

void swap_inputs(contract_problem *problem) {
    const contract_problem before = *problem;
    const int m_rank = find_group(&before, GROUP_M).rank,
              n_rank = find_group(&before, GROUP_N).rank;
    for (int a = 0; a < before.rank; ++a) {
        const contract_axis *old = &before.axes[a];
        const int to = a < m_rank ? a + n_rank : a < m_rank + n_rank ? a - m_rank : a;
        problem->axes[to] = (contract_axis){
            old->extent,
            {old->strides[TENSOR_B], old->strides[TENSOR_A], old->strides[TENSOR_C]},
            old->group <= GROUP_N ? GROUP_N - old->group : old->group};
    }
    for (int t = TENSOR_A; t <= TENSOR_B; ++t) {
        problem->conjugates[t] = before.conjugates[!t];
        problem->stored_types[t] = before.stored_types[!t];
    }
    problem->is_swapped = !before.is_swapped;
}

bool problem_by_parts(const contract_problem *whole, contract_problem *parts) {
    const int input = whole->stored_types[TENSOR_A] == whole->type ? TENSOR_A : TENSOR_B;
    const contract_type real = whole->stored_types[!input];
    const int64_t products = product_count(whole);
    if (real == whole->type || whole->conjugates[input] || products == 0 ||
        products > MOST_PRODUCTS / 2)
        return false;
    *parts = *whole;
    parts->type = parts->stored_types[input] = parts->stored_types[TENSOR_C] = real;
    const int group = GROUP_M + input;
    contract_axis *axis = &parts->axes[parts->rank++];
    *axis = (contract_axis){.extent = 2, .group = group};
    axis->strides[input] = axis->strides[TENSOR_C] = element_bytes_of(real);
    move_axis(parts, parts->rank - 1, group, true);
    sort_group(parts, group, TENSOR_C);
    return true;
}

void plan_begin(const contract_problem *problem, contract_plan *plan) {
    *plan = (contract_plan){.type = problem->type,
                            .conjugates = {problem->conjugates[0], problem->conjugates[1]},
                            .splits = 1,
                            .split_length = group_count(problem, GROUP_K)};
    memcpy(plan->stored_types, problem->stored_types, sizeof plan->stored_types);
    for (int group = 0, used = 0; group < GROUPS; ++group) {
        const plan_group range = find_group(problem, group);
        plan->groups[group] = (plan_group){range.count, used, range.rank > 0 ? range.rank : 1};
        plan->axes[used].extent = count_of(1);
        for (int a = 0; a < range.rank; ++a) {
            const contract_axis *axis = &problem->axes[range.first + a];
            plan->axes[used + a] = (plan_axis){
                count_of(axis->extent), {axis->strides[0], axis->strides[1], axis->strides[2]}};
        }
        used += plan->groups[group].rank;
    }
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        plan->runs_along_k[t] = nearest_group(problem, t) == GROUP_K;
}

bool plan_has_vectors(const contract_plan *plan, int tensor, int group, int first, int width) {
    if (tensor != TENSOR_C && plan_promotes(plan, tensor))
        return false;
    const int64_t size = element_bytes_of(plan->stored_types[tensor]);
    const int end = plan->groups[group].first + plan->groups[group].rank;
    const int rank = plan->groups[GROUPS - 1].first + plan->groups[GROUPS - 1].rank;
    int64_t run = size, others = 0;
    int past = first;
    for (; past < end && plan->axes[past].strides[tensor] == run; ++past)
        run *= plan->axes[past].extent.value;
    for (int a = 0; a < rank; ++a)
        others |= a < first || a >= past ? plan->axes[a].strides[tensor] : 0;
    return (run | others) % (width * size) == 0;
}

bool input_has_vectors(const contract_plan *plan, int input) {
    const int group = plan->runs_along_k[input] ? GROUP_K : GROUP_M + input;
    return plan_has_vectors(plan, input, group, plan->groups[group].first,
                            16 / element_bytes_of(plan->type));
}

int64_t tile_count(const contract_plan *plan) {
    return plan->row_tiles.value * plan->column_tiles.value * plan->groups[GROUP_BATCH].count;
}
