/* Matches labels with extents, and makes a problem of them. */
#include "host/contract/problem.h"

#include "host/core/shapes.h"

#include <inttypes.h>

typedef struct index_use {
    int label;
    int64_t extents[TENSORS], strides[TENSORS]; /* an extent is -1 where the tensor lacks it */
} index_use;

typedef struct index_list {
    int count;
    index_use uses[TENSORS * SINTER_MAX_RANK];
} index_list;

static sinter_status note_axis(index_list *list, const labels *given, const view *owner, int t,
                               int axis) {
    char name[LABEL_NAME_BYTES];
    const int label = given->of[t][axis];
    const int64_t extent = owner->tensor->shape[axis];
    index_use *use = list->uses;
    while (use < list->uses + list->count && use->label != label)
        ++use;
    if (use == list->uses + list->count && t == TENSOR_C)
        return REFUSE("%s is in c, but in neither a nor b", label_name(given, label, name));
    if (use == list->uses + list->count)
        list->uses[list->count++] = (index_use){label, {-1, -1, -1}, {0}};
    if (use->extents[t] >= 0 && t == TENSOR_C)
        return REFUSE("%s is in c twice", label_name(given, label, name));
    if (use->extents[t] >= 0 && use->extents[t] != extent)
        return REFUSE("%s is both %" PRId64 " and %" PRId64 " in %s, which is %s",
                      label_name(given, label, name), use->extents[t], extent, owner->name,
                      shape_text_of(owner->tensor).text);
    use->extents[t] = extent;
    if (extent > 1 && owner->count > 0) /* then the stride has been checked */
        use->strides[t] += owner->tensor->strides[axis] * owner->element_bytes;
    return SINTER_OK;
}

/* An input's extent of 1 repeats to match the other's. */
static sinter_status agree_on_extent(const index_use *use, const labels *given,
                                     const view views[TENSORS], int64_t *extent) {
    char name[LABEL_NAME_BYTES];
    const int64_t *in = use->extents;
    const int leader =
        in[TENSOR_A] < 0 || (in[TENSOR_A] == 1 && in[TENSOR_B] >= 0) ? TENSOR_B : TENSOR_A;
    *extent = in[leader];
    for (int t = leader + 1; t < TENSORS; ++t)
        if (in[t] >= 0 && in[t] != *extent && (in[t] != 1 || t == TENSOR_C))
            return REFUSE("%s is %" PRId64 " in %c but %" PRId64 " in %c: %c is %s and %c is %s",
                          label_name(given, use->label, name), *extent, 'a' + leader, in[t],
                          'a' + t, 'a' + leader, shape_text_of(views[leader].tensor).text, 'a' + t,
                          shape_text_of(views[t].tensor).text);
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
    if (use->extents[TENSOR_C] < 0)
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
    index_list list = {0};
    int64_t extents[TENSORS * SINTER_MAX_RANK], products = 1;
    TRY(check_product_types(2, views));
    for (int t = 0; t < TENSORS; ++t)
        for (int axis = 0; axis < views[t].tensor->rank; ++axis)
            TRY(note_axis(&list, given, &views[t], t, axis));
    for (int i = 0; i < list.count; ++i)
        TRY(agree_on_extent(&list.uses[i], given, views, &extents[i]));

    begin_problem(given, views, problem);
    const bool has_products = views[TENSOR_A].count > 0 && views[TENSOR_B].count > 0;
    if (!has_products)
        append_axis(problem, (contract_axis){.group = views[TENSOR_C].count ? GROUP_K : GROUP_M});
    for (int i = 0; i < list.count && views[TENSOR_C].count > 0; ++i) {
        index_use use = list.uses[i];
        if (extents[i] == 1 || (!has_products && use.extents[TENSOR_C] < 0))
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
