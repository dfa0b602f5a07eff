/* Submits a route's steps. */
#include "host/contract/plan.h"
#include "host/core/scalar.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"
#include "host/slice/copy.h"
#include "host/transfer/transfer.h"

/* What a route's steps work on. */
typedef struct operands {
    char *data[TENSORS], *workspace;
    scalar_program alpha, beta;
} operands;

static sinter_status submit_job(sinter_context *ctx, const route *taken, const operands *on) {
    contract_job job = taken->job;
    const int vector_bytes =
        job.is_skinny ? skinny_width(job.type, job.skinny.vectors) * element_bytes_of(job.type)
                      : 16;
    for (int t = 0; t < TENSORS; ++t) {
        job.data[t] = on->data[t];
        job.is_vector[t] = job.is_vector[t] && (uintptr_t)job.data[t] % (unsigned)vector_bytes == 0;
    }
    job.partials = job.splits > 1 ? on->workspace + taken->own_offset : NULL;
    job.alpha = on->alpha;
    job.beta = on->beta;
    if (job.groups[GROUP_K].count == 0 || scalar_is_host_zero(&on->alpha)) {
        job.groups[GROUP_K].count = job.split_length = 0;
        job.alpha = scalar_open(sinter_real(0));
    }
    return submit_contract(ctx, &job);
}

static sinter_status submit_product(sinter_context *ctx, const route *taken, const operands *on) {
    blas_product product = taken->product;
    memcpy(product.data, on->data, sizeof product.data);
    product.workspace = product.workspace_bytes > 0 ? on->workspace + taken->own_offset : NULL;
    product.alpha = on->alpha;
    product.beta = on->beta;
    if (scalar_is_host_zero(&on->alpha))
        product.k = 0;
    return submit_multiply_matrices(ctx, &product);
}

static sinter_status submit_stand_in(sinter_context *ctx, const stand_in *copy, const operands *on,
                                     int tensor, bool goes_in) {
    sinter_tensor given = copy->given, packed = copy->packed;
    given.data = on->data[tensor];
    packed.data = on->workspace + copy->offset;
    return goes_in ? copy_apart(ctx, &given, &packed) : copy_apart(ctx, &packed, &given);
}

/* An input that the passes share is copied only in the first. */
static sinter_status submit_pass(sinter_context *ctx, const route *taken, const operands *part,
                                 bool is_first) {
    operands on = *part;
    for (int t = 0; t < TENSORS; ++t) {
        const stand_in *copy = &taken->copies[t];
        if (copy->is_used && !scalar_is_host_zero(t == TENSOR_C ? &on.beta : &on.alpha) &&
            (is_first || taken->pass_strides[t] != 0))
            TRY(submit_stand_in(ctx, copy, part, t, true));
        on.data[callers_tensor(taken->is_swapped, t)] =
            copy->is_used ? on.workspace + copy->offset : part->data[t];
    }
    TRY((taken->kind >= ROUTE_BLAS ? submit_product : submit_job)(ctx, taken, &on));
    const stand_in *result = &taken->copies[TENSOR_C];
    return result->is_used ? submit_stand_in(ctx, result, part, TENSOR_C, false) : SINTER_OK;
}

static sinter_status submit_route(sinter_context *ctx, const route *taken, const operands *whole) {
    operands part = *whole;
    for (int64_t pass = 0; pass < taken->passes; ++pass) {
        for (int t = 0; t < TENSORS; ++t)
            part.data[t] = whole->data[t] + pass * taken->pass_strides[t];
        TRY(submit_pass(ctx, taken, &part, pass == 0));
    }
    return SINTER_OK;
}

/* cuBLAS wants a complex number aligned as a whole, where Sinter asks only for its parts. */
static bool is_refused_by_cublas(const sinter_contraction *plan, const route *taken,
                                 const operands *on) {
    uintptr_t addresses = 0;
    for (int t = 0; t < TENSORS; ++t)
        addresses |= taken->copies[t].is_used ? 0 : (uintptr_t)on->data[t];
    return plan->setting.is_gpu && taken->kind >= ROUTE_BLAS &&
           addresses % (unsigned)element_bytes_of(plan->problem.type) != 0;
}

static sinter_status submit_tiles_instead(sinter_context *ctx, const sinter_contraction *plan,
                                          const route *taken, const operands *on) {
    route tiles;
    route_setting setting = plan->setting;
    setting.workspace_limit = taken->workspace_bytes;
    if (!route_make(&plan->problem, &setting, ROUTE_SQUARE_TILES, &tiles))
        return REFUSE("a contraction of this size needs its elements aligned as wholes");
    return submit_route(ctx, &tiles, on);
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
static void overflow_job_begin(job_role role, const contract_problem *problem, char *start,
                               const operands *on, contract_job *job) {
    job_begin(problem, job);
    job->role = role;
    job->alpha = on->alpha;
    memcpy(job->data, on->data, sizeof job->data);
    memset(&job->overflow, 0, sizeof job->overflow);
    job->overflow.any_marked = (int *)(start + offsetof(early_header, any_marked));
}

static void take_marks(const early_sum *early, char *start, int input, contract_job *job) {
    job->overflow.marks[input] = early->is_used ? (uint8_t *)start + early->marks_offset : NULL;
    job->overflow.weights[input] = early->weight;
}

/* Leaves the inputs of *on at the sums. */
static sinter_status submit_early_sums(sinter_context *ctx, const sinter_contraction *plan,
                                       char *start, operands *on) {
    static const early_header in_single = {.one.in_single = {1, 0}},
                              in_double = {.one.in_double = {1, 0}};
    const bool is_single = plan->problem.type == JOB_F32 || plan->problem.type == JOB_C64;
    TRY(store_words(ctx, is_single ? &in_single : &in_double, start, sizeof(early_header)));
    for (int t = TENSOR_A; t <= TENSOR_B; ++t) {
        const early_sum *early = &plan->early[t];
        if (!early->is_used)
            continue;
        const operands sum = {{on->data[t], start, start + early->offset},
                              on->workspace,
                              scalar_open(sinter_real(1)),
                              scalar_open(sinter_real(0))};
        TRY(submit_route(ctx, &early->sum, &sum));
        contract_job job;
        overflow_job_begin(ROLE_SHRINK_SUMS, &early->problem, start, &sum, &job);
        take_marks(early, start, TENSOR_A, &job);
        TRY(submit_contract(ctx, &job));
        on->data[t] = sum.data[TENSOR_C];
    }
    return SINTER_OK;
}

static sinter_status submit_excess(sinter_context *ctx, const sinter_contraction *plan, char *start,
                                   const operands *on) {
    contract_job job;
    overflow_job_begin(ROLE_ADD_EXCESS, &plan->problem, start, on, &job);
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        take_marks(&plan->early[t], start, t, &job);
    return submit_contract(ctx, &job);
}

sinter_status plan_run(sinter_context *ctx, const sinter_contraction *plan, const route *taken,
                       const contract_call *call) {
    if (call->views[TENSOR_C].count == 0)
        return SINTER_OK;
    if (!ctx->backend->runs) /* the data may be NULL */
        return submit_contract(ctx, &(contract_job){0});
    operands on = {.alpha = call->alpha, .beta = call->beta};
    for (int t = 0; t < TENSORS; ++t) /* an empty input's data may be NULL, and is never read */
        on.data[t] = call->views[call->views[t].count > 0 ? t : TENSOR_C].tensor->data;
    const int64_t bytes = plan_workspace_bytes(plan, taken);
    if (bytes > 0)
        TRY(workspace_take(ctx, bytes, (void **)&on.workspace));
    char *start = on.workspace;
    const bool sums_early = plan->early_bytes > 0 && !scalar_is_host_zero(&on.alpha);
    if (plan->early_bytes > 0)
        on.workspace += plan->early_bytes;
    if (sums_early)
        TRY(submit_early_sums(ctx, plan, start, &on));
    TRY(is_refused_by_cublas(plan, taken, &on) ? submit_tiles_instead(ctx, plan, taken, &on)
                                               : submit_route(ctx, taken, &on));
    return sums_early ? submit_excess(ctx, plan, start, &on) : SINTER_OK;
}

static sinter_status run(sinter_context *ctx, const sinter_contraction *plan, sinter_scalar alpha,
                         const sinter_tensor *a, const sinter_tensor *b, sinter_scalar beta,
                         const sinter_tensor *c) {
    contract_call call;
    TRY(call_check(ctx, alpha, a, b, beta, c, &call));
    TRY(call_check_plan(ctx, plan, &call));
    return plan_run(ctx, plan, &plan->chosen, &call);
}

sinter_status sinter_contraction_run(sinter_context *ctx, const sinter_contraction *plan,
                                     sinter_scalar alpha, const sinter_tensor *a,
                                     const sinter_tensor *b, sinter_scalar beta, sinter_tensor *c) {
    RETURN_CALL(ctx, run(ctx, plan, alpha, a, b, beta, c));
}
