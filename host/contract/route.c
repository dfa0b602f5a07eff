#include "host/contract/route.h"

static int64_t next_offset(const route *made) {
    return divide_up(made->workspace_bytes, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
}

int64_t workspace_left(const route_draft *draft) {
    const int64_t left = draft->setting->workspace_limit - next_offset(draft->made);
    return left > 0 ? left : 0;
}

int64_t workspace_reserve(route_draft *draft, int64_t bytes) {
    const int64_t offset = next_offset(draft->made);
    draft->made->workspace_bytes = offset + bytes;
    return offset;
}

bool plan_copy(route_draft *draft, int tensor, int inner_group, int outer_group) {
    contract_problem packed = draft->problem;
    const int64_t size = element_bytes_of(packed.type), room = workspace_left(draft) / size;
    const int groups[] = {inner_group, outer_group, GROUP_BATCH};
    stand_in copy = {.is_used = true, .given.dtype = (sinter_dtype)(SINTER_F16 + packed.type)};
    int64_t count = 1;
    copy.packed = copy.given;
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
            copy.given.strides[at] = axis->strides[tensor] / size;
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

void plan_split(route_draft *draft, int64_t wanted, int64_t granule) {
    contract_job *job = &draft->made->job;
    const job_group *groups = job->groups;
    const int64_t outputs =
        groups[GROUP_M].count * groups[GROUP_N].count * groups[GROUP_BATCH].count;
    wanted = least_of(wanted, workspace_left(draft) / sum_bytes_of(job->type) / outputs);
    if (wanted < 2 || groups[GROUP_K].count <= granule)
        return;
    job->split_length = divide_up(divide_up(groups[GROUP_K].count, wanted), granule) * granule;
    job->splits = divide_up(groups[GROUP_K].count, job->split_length);
    draft->made->own_offset =
        workspace_reserve(draft, job->splits * outputs * sum_bytes_of(job->type));
}

bool route_make(const contract_problem *problem, const route_setting *setting, route_kind kind,
                route *made) {
    route_draft draft = {*problem, setting, made};
    *made = (route){.kind = kind, .passes = 1};
    if (kind >= ROUTE_BLAS) {
        if (!plan_blas(&draft, kind == ROUTE_COPY_AND_BLAS))
            return false;
    } else if (kind == ROUTE_SKINNY) {
        plan_skinny(&draft);
    } else if (setting->is_gpu || kind == ROUTE_TALL_TILES) {
        plan_tiled(&draft, (tile_kind)(kind - ROUTE_TALL_TILES));
    } else {
        return false;
    }
    made->is_swapped = draft.problem.is_swapped;
    return kind >= ROUTE_BLAS || !setting->is_gpu || made->job.tasks <= INT32_MAX;
}
