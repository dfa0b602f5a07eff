/* Matches labels with extents, and makes a problem of them. */
#include "host/contract/problem.h"

#include "host/contract/indices.h"

typedef struct index_use {
    bool is_in_c;
    int64_t strides[TENSORS];
} index_use;

static sinter_status note_uses(index_table *table, const labels *given, const view *owner, int t,
                               index_use *uses) {
    int indices[SINTER_MAX_RANK];
    TRY(index_axes(table, owner, given->of[t], t == TENSOR_C, indices));
    for (int axis = 0; axis < owner->tensor->rank; ++axis) {
        index_use *use = &uses[indices[axis]];
        use->is_in_c = t == TENSOR_C;
        if (owner->tensor->shape[axis] > 1 &&
            owner->count > 0) /* then the stride has been checked */
            use->strides[t] += owner->tensor->strides[axis] * owner->element_bytes;
    }
    return SINTER_OK;
}

static void begin_problem(const labels *given, const view views[TENSORS],
                          contract_problem *problem) {
    *problem = (contract_problem){0};
    contract_type *stored = problem->stored_types;
    for (int t = 0; t < TENSORS; ++t)
        stored[t] = contract_type_of(views[t].tensor->dtype);
    problem->type = stored[TENSOR_A] > stored[TENSOR_B] ? stored[TENSOR_A] : stored[TENSOR_B];
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        problem->conjugates[t] = given->conjugates[t] && stored[t] >= CONTRACT_C64;
}

static int group_of(const index_use *use) {
    if (!use->is_in_c)
        return GROUP_K;
    return use->strides[TENSOR_B] == 0   ? GROUP_M
           : use->strides[TENSOR_A] == 0 ? GROUP_N
                                         : GROUP_BATCH;
}

static void append_axis(contract_problem *problem, contract_axis axis) {
    problem->axes[problem->rank++] = axis;
    move_axis(problem, problem->rank - 1, axis.group, false);
}

sinter_status problem_bind(const labels *given, const view views[TENSORS],
                           contract_problem *problem) {
    index_table table = {.are_letters = given->are_letters};
    index_use uses[MOST_INDICES] = {0};
    const int64_t *extents = table.extents;
    int64_t products = 1;
    TRY(check_product_types(2, views));
    for (int t = 0; t < TENSORS; ++t)
        TRY(note_uses(&table, given, &views[t], t, uses));

    begin_problem(given, views, problem);
    const bool has_products = views[TENSOR_A].count > 0 && views[TENSOR_B].count > 0;
    if (!has_products)
        append_axis(problem, (contract_axis){.group = views[TENSOR_C].count ? GROUP_K : GROUP_M});
    for (int i = 0; i < table.count && views[TENSOR_C].count > 0; ++i) {
        index_use use = uses[i];
        if (extents[i] == 1 || (!has_products && !use.is_in_c))
            continue;
        if (!has_products)
            use.strides[TENSOR_A] = use.strides[TENSOR_B] = 0;
        if (__builtin_mul_overflow(products, extents[i], &products) || products > MOST_PRODUCTS)
            return REFUSE("the contraction is too large: it has more than 2^62 products");
        append_axis(problem, (contract_axis){extents[i],
                                             {use.strides[0], use.strides[1], use.strides[2]},
                                             group_of(&use)});
    }
    for (int group = 0; group < GROUPS; ++group)
        sort_group(problem, group, group == GROUP_K ? TENSOR_A : TENSOR_C);
    return SINTER_OK;
}
