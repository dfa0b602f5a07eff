/* Submits the steps of a plan. */
#include "host/core/scalar.h"
#include "host/einsum/plan.h"
#include "host/transfer/transfer.h"

/* A real 1 is the first part of a complex one, so this serves inputs of both kinds. */
static sinter_status store_one(sinter_context *ctx, sinter_dtype dtype, void *place) {
    union {
        double in_double[2];
        float in_single[2];
        uint16_t bits;
    } one = {{0, 0}};
    if (dtype < SINTER_F32)
        one.bits = dtype == SINTER_F16 ? 0x3c00 : 0x3f80;
    else if (part_dtype_of(dtype) == SINTER_F32)
        one.in_single[0] = 1;
    else
        one.in_double[0] = 1;
    return store_words(ctx, &one, place, sizeof one);
}

/* Without a workspace every intermediate is empty, so the output's address stands in. */
static void *data_at(tensor_place place, const sinter_einsum_plan *plan, const einsum_call *call,
                     char *workspace) {
    if (place.kind == AMONG_ARGUMENTS || !workspace)
        return call->views[place.kind == AMONG_ARGUMENTS ? place.at : call->count].tensor->data;
    return workspace + (place.kind == FROM_START ? place.at : plan->workspace_bytes - place.at);
}

static sinter_status submit_step(sinter_context *ctx, const sinter_einsum_plan *plan, int at,
                                 const einsum_call *call, char *workspace) {
    const einsum_step *step = &plan->steps[at];
    const bool is_last = at == plan->step_count - 1;
    const scalar_program zero = scalar_open(sinter_real(0)), one = scalar_open(sinter_real(1));
    contract_call pair = {.alpha = plan->has_no_terms ? zero
                                   : is_last          ? call->alpha
                                                      : one,
                          .beta = is_last ? call->beta : zero,
                          .workspace = workspace ? workspace + step->own_offset : NULL};
    sinter_tensor tensors[TENSORS];
    void *places[TENSORS];
    for (int t = 0; t < TENSORS; ++t) {
        const stand_in *copy = &step->widened[t];
        places[t] = data_at(step->places[t], plan, call, workspace);
        tensors[t] = step->contraction.layouts[t];
        tensors[t].data = copy->is_used && workspace ? workspace + copy->offset : places[t];
        TRY(view_measure("an intermediate", &tensors[t], &pair.views[t]));
        if (copy->is_used && !scalar_is_host_zero(t == TENSOR_C ? &pair.beta : &pair.alpha))
            TRY(submit_stand_in(ctx, copy, places[t], workspace, true));
    }
    TRY(contraction_run(ctx, &step->contraction, &pair));
    const stand_in *result = &step->widened[TENSOR_C];
    return result->is_used ? submit_stand_in(ctx, result, places[TENSOR_C], workspace, false)
                           : SINTER_OK;
}

sinter_status einsum_submit(sinter_context *ctx, const sinter_einsum_plan *plan,
                            const einsum_call *call, char *workspace) {
    /* Then the last step alone scales the output by beta, and reads neither factor. */
    if (plan->has_no_terms || scalar_is_host_zero(&call->alpha))
        return submit_step(ctx, plan, plan->step_count - 1, call, workspace);
    if (plan->uses_number_one)
        TRY(store_one(ctx, plan->layouts->dtype, workspace));
    for (int at = 0; at < plan->step_count; ++at)
        TRY(submit_step(ctx, plan, at, call, workspace));
    return SINTER_OK;
}
