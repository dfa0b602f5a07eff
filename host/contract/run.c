/* Submits a strategy's steps. */
#include "host/contract/contraction.h"
#include "host/core/scalar.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"
#include "host/slice/copy.h"
#include "host/transfer/transfer.h"

/* What a strategy's steps work on. */
typedef struct operands {
    char *data[TENSORS], *workspace;
    scalar_program alpha, beta;
} operands;

static sinter_status submit_own_kernel(sinter_context *ctx, const strategy *taken,
                                       const operands *on) {
    contract_plan plan = taken->plan;
    for (int t = 0; t < TENSORS; ++t) {
        const int vector_bytes = plan.kernel == KERNEL_SKINNY
                                     ? skinny_width(plan.type, plan.skinny.vectors) *
                                           element_bytes_of(plan.stored_types[t])
                                     : 16;
        plan.data[t] = on->data[t];
        plan.is_vector[t] =
            plan.is_vector[t] && (uintptr_t)plan.data[t] % (unsigned)vector_bytes == 0;
    }
    plan.partials = plan.splits > 1 ? on->workspace + taken->own_offset : NULL;
    plan.alpha = on->alpha;
    plan.beta = on->beta;
    if (plan.groups[GROUP_K].count == 0 || scalar_is_host_zero(&on->alpha)) {
        plan.groups[GROUP_K].count = plan.split_length = 0;
        plan.alpha = scalar_open(sinter_real(0));
    }
    return submit_contract(ctx, &plan);
}

static sinter_status submit_blas(sinter_context *ctx, const strategy *taken, const operands *on) {
    blas_plan plan = taken->blas;
    memcpy(plan.data, on->data, sizeof plan.data);
    plan.workspace = plan.workspace_bytes > 0 ? on->workspace + taken->own_offset : NULL;
    plan.alpha = on->alpha;
    plan.beta = on->beta;
    plan.kernel = blas_kernel_for(taken, &plan);
    return submit_multiply_matrices(ctx, &plan);
}

sinter_status submit_stand_in(sinter_context *ctx, const stand_in *copy, void *data,
                              char *workspace, bool goes_in) {
    sinter_tensor given = copy->given, packed = copy->packed;
    given.data = data;
    packed.data = workspace + copy->offset;
    return goes_in ? copy_apart(ctx, &given, &packed) : copy_apart(ctx, &packed, &given);
}

/* An input that the passes share is copied only in the first. */
static sinter_status submit_pass(sinter_context *ctx, const strategy *taken, const operands *part,
                                 bool is_first) {
    operands on = *part;
    for (int t = 0; t < TENSORS; ++t) {
        const stand_in *copy = &taken->copies[t];
        if (copy->is_used && !scalar_is_host_zero(t == TENSOR_C ? &on.beta : &on.alpha) &&
            (is_first || taken->pass_strides[t] != 0))
            TRY(submit_stand_in(ctx, copy, part->data[t], part->workspace, true));
        on.data[callers_tensor(taken->is_swapped, t)] =
            copy->is_used ? on.workspace + copy->offset : part->data[t];
    }
    TRY((taken->kind >= STRATEGY_BLAS ? submit_blas : submit_own_kernel)(ctx, taken, &on));
    const stand_in *result = &taken->copies[TENSOR_C];
    return result->is_used
               ? submit_stand_in(ctx, result, part->data[TENSOR_C], part->workspace, false)
               : SINTER_OK;
}

static sinter_status submit_strategy(sinter_context *ctx, const strategy *taken,
                                     const operands *whole) {
    operands part = *whole;
    for (int64_t pass = 0; pass < taken->passes; ++pass) {
        for (int t = 0; t < TENSORS; ++t)
            part.data[t] = whole->data[t] + pass * taken->pass_strides[t];
        TRY(submit_pass(ctx, taken, &part, pass == 0));
    }
    return SINTER_OK;
}

/* By its bits, as scalar_is_host_zero goes. */
static bool is_real(const scalar_program *scalar) {
    uint64_t imaginary;
    memcpy(&imaginary, &scalar->operands[0].value.im, sizeof imaginary);
    return !scalar->is_complex || (scalar_is_constant(scalar) && imaginary << 1 == 0);
}

/* cuBLAS wants a complex number aligned as a whole, where Sinter asks only for its parts. Whatever
   it finds in the workspace is aligned. */
static bool is_aligned_for_cublas(const sinter_contraction *contraction, const strategy *made,
                                  const contract_call *call) {
    uintptr_t addresses = 0;
    for (int t = 0; t < TENSORS; ++t)
        if (!made->copies[t].is_used && (t == TENSOR_C || !contraction->early[t].is_used))
            addresses |= (uintptr_t)call->views[t].tensor->data;
    return addresses % (unsigned)element_bytes_of(made->blas.type) == 0;
}

/* With a host alpha of 0 there is only c to scale, which needs no BLAS. */
static bool suits(const sinter_contraction *contraction, const strategy *made,
                  const contract_call *call) {
    if (made->is_by_parts && !(is_real(&call->alpha) && is_real(&call->beta)))
        return false;
    return made->kind < STRATEGY_BLAS ||
           (!scalar_is_host_zero(&call->alpha) &&
            (!contraction->setting.is_gpu || is_aligned_for_cublas(contraction, made, call)));
}

const strategy *strategy_for(const sinter_contraction *contraction, const contract_call *call) {
    for (int s = 0; s < contraction->strategy_count; ++s)
        if (suits(contraction, &contraction->strategies[s], call))
            return &contraction->strategies[s];
    return NULL;
}

/* What the workspace begins with, if there are early sums. */
typedef struct early_header {
    union {
        sinter_c64 in_single;
        sinter_c128 in_double;
    } one;
    int any_marked;
} early_header;

/* A step of device/contract/formulas/overflow.h. `start` is the workspace's. */
static void overflow_plan_begin(contract_role role, const contract_problem *problem, char *start,
                                const operands *on, contract_plan *plan) {
    plan_begin(problem, plan);
    plan->role = role;
    plan->alpha = on->alpha;
    memcpy(plan->data, on->data, sizeof plan->data);
    memset(&plan->overflow, 0, sizeof plan->overflow);
    plan->overflow.any_marked = (int *)(start + offsetof(early_header, any_marked));
}

static void take_marks(const early_sum *early, char *start, int input, contract_plan *plan) {
    plan->overflow.marks[input] = early->is_used ? (uint8_t *)start + early->marks_offset : NULL;
    plan->overflow.weights[input] = early->weight;
}

/* Leaves the inputs of *on at the sums. */
static sinter_status submit_early_sums(sinter_context *ctx, const sinter_contraction *contraction,
                                       char *start, operands *on) {
    static const early_header in_single = {.one.in_single = {1, 0}},
                              in_double = {.one.in_double = {1, 0}};
    const bool is_single =
        contraction->problem.type == CONTRACT_F32 || contraction->problem.type == CONTRACT_C64;
    TRY(store_words(ctx, is_single ? &in_single : &in_double, start, sizeof(early_header)));
    for (int t = TENSOR_A; t <= TENSOR_B; ++t) {
        const early_sum *early = &contraction->early[t];
        if (!early->is_used)
            continue;
        const operands sum = {{on->data[t], start, start + early->offset},
                              on->workspace,
                              scalar_open(sinter_real(1)),
                              scalar_open(sinter_real(0))};
        TRY(submit_strategy(ctx, &early->sum, &sum));
        contract_plan plan;
        overflow_plan_begin(ROLE_SHRINK_SUMS, &early->problem, start, &sum, &plan);
        take_marks(early, start, TENSOR_A, &plan);
        TRY(submit_contract(ctx, &plan));
        on->data[t] = sum.data[TENSOR_C];
    }
    return SINTER_OK;
}

static sinter_status submit_excess(sinter_context *ctx, const sinter_contraction *contraction,
                                   char *start, const operands *on) {
    contract_plan plan;
    overflow_plan_begin(ROLE_ADD_EXCESS, &contraction->problem, start, on, &plan);
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        take_marks(&contraction->early[t], start, t, &plan);
    return submit_contract(ctx, &plan);
}

sinter_status contraction_run(sinter_context *ctx, const sinter_contraction *contraction,
                              const contract_call *call) {
    if (call->views[TENSOR_C].count == 0)
        return SINTER_OK;
    if (!ctx->backend->runs) /* the data may be NULL */
        return submit_contract(ctx, &(contract_plan){0});
    const strategy *taken = strategy_for(contraction, call);
    if (!taken)
        return REFUSE("only BLAS can run a contraction of this size, and it cannot take these "
                      "scalars or this alignment");
    operands on = {.workspace = call->workspace, .alpha = call->alpha, .beta = call->beta};
    for (int t = 0; t < TENSORS; ++t) /* an empty input's data may be NULL, and is never read */
        on.data[t] = call->views[call->views[t].count > 0 ? t : TENSOR_C].tensor->data;
    const int64_t bytes = contraction_workspace_bytes(contraction);
    if (bytes > 0 && !on.workspace)
        TRY(workspace_take(ctx, bytes, (void **)&on.workspace));
    char *start = on.workspace;
    const bool sums_early = contraction->early_bytes > 0 && !scalar_is_host_zero(&on.alpha);
    if (contraction->early_bytes > 0)
        on.workspace += contraction->early_bytes;
    if (sums_early)
        TRY(submit_early_sums(ctx, contraction, start, &on));
    TRY(submit_strategy(ctx, taken, &on));
    return sums_early ? submit_excess(ctx, contraction, start, &on) : SINTER_OK;
}

static sinter_status run(sinter_context *ctx, const sinter_contraction *contraction,
                         sinter_scalar alpha, const sinter_tensor *a, const sinter_tensor *b,
                         sinter_scalar beta, const sinter_tensor *c) {
    contract_call call;
    TRY(call_check(ctx, alpha, a, b, beta, c, &call));
    TRY(call_check_contraction(ctx, contraction, &call));
    return contraction_run(ctx, contraction, &call);
}

sinter_status sinter_contraction_run(sinter_context *ctx, const sinter_contraction *plan,
                                     sinter_scalar alpha, const sinter_tensor *a,
                                     const sinter_tensor *b, sinter_scalar beta, sinter_tensor *c) {
    RETURN_CALL(ctx, run(ctx, plan, alpha, a, b, beta, c));
}
