#include "host/contract/strategy.h"

static int64_t next_offset(const strategy *made) {
    return divide_up(made->workspace_bytes, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
}

int64_t workspace_left(const strategy_draft *draft) {
    const int64_t left = draft->setting->workspace_limit - next_offset(draft->made);
    return left > 0 ? left : 0;
}

int64_t workspace_reserve(strategy_draft *draft, int64_t bytes) {
    const int64_t offset = next_offset(draft->made);
    draft->made->workspace_bytes = offset + bytes;
    return offset;
}

bool plan_copy(strategy_draft *draft, int tensor, int inner_group, int outer_group) {
    contract_problem packed = draft->problem;
    const contract_type given_type = packed.stored_types[tensor],
                        type = tensor == TENSOR_C ? given_type : packed.type;
    const int64_t size = element_bytes_of(type), room = workspace_left(draft) / size;
    const int groups[] = {inner_group, outer_group, GROUP_BATCH};
    stand_in copy = {
        .is_used = true, .given.dtype = dtype_of(given_type), .packed.dtype = dtype_of(type)};
    int64_t count = 1;
    packed.stored_types[tensor] = type;
    for (int g = 0; g < 3; ++g)
        for (contract_axis *axis = packed.axes; axis < packed.axes + packed.rank; ++axis) {
            if (axis->group != groups[g] ||
                (groups[g] == GROUP_BATCH && axis->strides[tensor] == 0))
                continue;
            if (copy.given.rank == SINTER_MAX_RANK || axis->extent == 0 ||
                count > room / axis->extent)
                return false;
            const int at = copy.given.rank++;
            copy.given.shape[at] = copy.packed.shape[at] = axis->extent;
            copy.given.strides[at] = axis->strides[tensor] / element_bytes_of(given_type);
            copy.packed.strides[at] = count;
            axis->strides[tensor] = count * size;
            count *= axis->extent;
        }
    if (count > room)
        return false;
    copy.packed.rank = copy.given.rank;
    copy.offset = workspace_reserve(draft, count * size);
    draft->made->copies[callers_tensor(packed.is_swapped, tensor)] = copy;
    draft->problem = packed;
    return true;
}

void plan_split(strategy_draft *draft, int64_t wanted, int64_t granule) {
    contract_plan *plan = &draft->made->plan;
    const plan_group *groups = plan->groups;
    const int64_t outputs = plan_outputs(plan);
    wanted = least_of(wanted, workspace_left(draft) / sum_bytes_of(plan->type) / outputs);
    if (wanted < 2 || groups[GROUP_K].count <= granule)
        return;
    plan->split_length = divide_up(divide_up(groups[GROUP_K].count, wanted), granule) * granule;
    plan->splits = divide_up(groups[GROUP_K].count, plan->split_length);
    draft->made->own_offset =
        workspace_reserve(draft, plan->splits * outputs * sum_bytes_of(plan->type));
}

static bool plan_kind(strategy_draft *draft, strategy_kind kind) {
    if (kind >= STRATEGY_BLAS)
        return plan_blas(draft, kind == STRATEGY_COPY_AND_BLAS);
    if (kind == STRATEGY_DIRECT)
        return plan_direct(draft);
    if (kind >= STRATEGY_TALL_STREAM)
        return plan_streamed(draft, (tile_kind)(kind - STRATEGY_TALL_STREAM));
    if (kind > STRATEGY_TALL_TILES && !draft->setting->is_gpu)
        return false;
    if (kind == STRATEGY_SKINNY)
        plan_skinny(draft);
    else
        plan_tiled(draft, (tile_kind)(kind - STRATEGY_TALL_TILES));
    return true;
}

bool strategy_make(const contract_problem *problem, const strategy_setting *setting,
                   strategy_kind kind, strategy *made) {
    strategy_draft draft = {*problem, setting, made};
    *made = (strategy){.kind = kind, .passes = 1};
    if (!plan_kind(&draft, kind))
        return false;
    made->is_swapped = draft.problem.is_swapped;
    return kind >= STRATEGY_BLAS || !setting->is_gpu || made->plan.tasks <= INT32_MAX;
}
