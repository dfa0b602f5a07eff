/* The executor of a context with ranks. It records nothing: the host takes each step. State lives
   in host memory, where the finish hooks run after each reduction, so all ranks make the same
   decisions.

   A step that fails on one rank alone returns SINTER_OK all the same. The rank goes on, so that it
   sends every message that the others wait for, and its next reduction ends the solve on all. */
#include "device/solvers/formulas/gmres.h"
#include "host/graph/graph.h"
#include "host/reduce/global.h"
#include "host/solvers/steps.h"
#include "host/sparse/part.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"
#include "reductions/threads/team.h"

#include <sinter/block.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether a callback has made collective calls in this solve. */
typedef enum callback_habit { NOT_CALLED_YET, KEEPS_TO_ITSELF, TALKS } callback_habit;

typedef struct steering {
    executor run;
    const sinter_csr *matrix; /* the solver's, or NULL */
    sinter_status failure;    /* the first of this rank's own in this solve */
    char message[CAUSE_BYTES];
    reduction room;   /* its own, because a callback may make collective calls meanwhile */
    global_sums sums; /* under way in that room, if they have a functor */
    callback_habit operator_habit, preconditioner_habit;
} steering;

static void close_executor(executor *run) {
    reduction_close(&((steering *)run)->room);
    free(run);
}

static void reset(executor *run) {
    steering *host = (steering *)run;
    run->skip = NULL;
    host->failure = SINTER_OK;
    host->sums.functor = NULL;
    host->operator_habit = host->preconditioner_habit = NOT_CALLED_YET;
}

static sinter_status defer(executor *run, sinter_status status) {
    steering *host = (steering *)run;
    if (host->failure == SINTER_OK && status != SINTER_OK) {
        host->failure = status;
        snprintf(host->message, sizeof host->message, "%s", sinter_last_error());
    }
    return SINTER_OK;
}

/* What was put off, with its message as the thread's latest again. */
static sinter_status failure_of(const executor *run) {
    const steering *host = (const steering *)run;
    return host->failure != SINTER_OK ? sinter_fail(host->failure, host->message) : SINTER_OK;
}

static sinter_status agree(executor *run, sinter_status status) {
    TRY(defer(run, status));
    return ranks_agree(run->ctx, failure_of(run));
}

static bool skips(const executor *run) {
    return run->skip && *run->skip;
}

/* A kernel cannot read the state. */
static sinter_scalar evaluated(sinter_scalar scalar) {
    const scalar_program program = scalar_open(scalar);
    sinter_c128 value;
    if (scalar_is_constant(&program))
        return scalar;
    IN_IEEE_MODE(value = scalar_evaluate(&program, true));
    return program.is_complex ? sinter_complex(value.re, value.im) : sinter_real(value.re);
}

/* `scalars` is room for the call's. */
static fused_call known_call(const fused_call *call, sinter_scalar *scalars) {
    fused_call known = *call;
    for (int s = 0; s < call->functor->signature.scalars; ++s)
        scalars[s] = evaluated(call->scalars[s]);
    known.scalars = scalars;
    known.skip = NULL;
    return known;
}

/* The ranks have agreed on the solve, so all take the same steps. */
static global_sums launch_sums(executor *run, const fused_call *call) {
    sinter_scalar scalars[SINTER_MAX_SCALARS];
    const fused_call known = known_call(call, scalars);
    global_sums sums = global_sums_launch(run->ctx, &known, failure_of(run));
    sums.is_expected = true;
    return sums;
}

static sinter_status update(executor *run, const fused_call *call) {
    sinter_scalar scalars[SINTER_MAX_SCALARS];
    const fused_call known = known_call(call, scalars);
    return defer(run, fused_run(run->ctx, &known));
}

static sinter_status fused(executor *run, const fused_call *call, bool overlaps) {
    steering *host = (steering *)run;
    if (skips(run))
        return SINTER_OK;
    if (call->functor->signature.accumulators == 0)
        return update(run, call);
    global_sums sums = launch_sums(run, call);
    global_sums_start(run->ctx, &sums, overlaps ? &host->room : &run->ctx->ranks->own, overlaps);
    if (overlaps)
        host->sums = sums;
    return overlaps ? SINTER_OK : global_sums_finish(run->ctx, &sums);
}

static sinter_status fused_and_share(executor *run, const fused_call *call,
                                     const sinter_tensor *shared) {
    const sinter_csr *a = ((steering *)run)->matrix;
    if (skips(run) || !a || !a->part)
        return call ? fused(run, call, false) : SINTER_OK;
    const halo *columns = &a->part->columns;
    const size_t bytes = sinter_dtype_size(a->dtype);
    void *vector = part_margin(a, shared->data);
    if (!call)
        return defer(run, halo_fill(columns, vector, bytes));
    global_sums sums = launch_sums(run, call);
    bool is_under_way;
    GO_ON(sums.status, halo_start(columns, vector, bytes, &is_under_way));
    sums.have_arrived = is_under_way;
    global_sums_start(run->ctx, &sums, &run->ctx->ranks->own, false);
    if (is_under_way)
        TRY(defer(run, halo_finish(columns, vector, bytes)));
    return global_sums_finish(run->ctx, &sums);
}

static sinter_status await_sums(executor *run) {
    steering *host = (steering *)run;
    const global_sums sums = host->sums;
    host->sums.functor = NULL;
    return sums.functor ? global_sums_finish(run->ctx, &sums) : SINTER_OK;
}

/* Only the very longest basis needs a second block. */
static sinter_status project(executor *run, const arnoldi_call *call) {
    gmres_state *state = call->plan.state;
    if (skips(run))
        return SINTER_OK;
    const int count = ARNOLDI_BASIS + state->live;
    for (int first = 0; first < count; first += SINTER_MAX_BLOCK) {
        const block_call dots = {(int)least_of(count - first, SINTER_MAX_BLOCK), 2,
                                 call->vectors + first, call->vectors, .parts = state->parts};
        TRY(global_block_dot(run->ctx, &dots,
                             (double *)(state->numbers + 1) + first * 2 * state->parts,
                             failure_of(run)));
    }
    IN_IEEE_MODE(gmres_advance(state));
    return SINTER_OK;
}

static sinter_status extend(executor *run, const arnoldi_call *call) {
    arnoldi_plan plan = call->plan;
    if (skips(run))
        return SINTER_OK;
    if (call->spare_numbers) {
        const size_t dots =
            (size_t)(ARNOLDI_BASIS + plan.numbers->basis_count) * 2 * (size_t)plan.state->parts;
        const sinter_status status = upload_bytes(run->ctx, plan.numbers, call->spare_numbers,
                                                  sizeof *plan.numbers + dots * sizeof(double));
        if (status != SINTER_OK)
            return defer(run, status);
        plan.numbers = call->spare_numbers;
    }
    return defer(run, submit_arnoldi_extend(run->ctx, &plan));
}

static sinter_status add_block(executor *run, const block_call *call, sinter_scalar alpha,
                               const double *a) {
    const block_call live = {*call->live, call->ny, call->x, call->y, .parts = call->parts};
    return skips(run) ? SINTER_OK : defer(run, block_axpy(run->ctx, &live, alpha, a));
}

static sinter_tensor vector_at(const sinter_tensor *like, const vector_address *address) {
    sinter_tensor vector = sinter_vector(address->data, like->dtype, like->shape[0]);
    vector.strides[0] = address->stride;
    return vector;
}

static sinter_status copy(executor *run, const sinter_tensor *like, const vector_address *from,
                          const vector_address *to) {
    const sinter_tensor source = vector_at(like, from), target = vector_at(like, to);
    return step(run, &functor_assign, NULL, VECTORS(&source, &target));
}

static sinter_status multiply(executor *run, const csr_call *call) {
    if (skips(run))
        return SINTER_OK;
    TRY(defer(run,
              call->a->part
                  ? part_multiply(call)
                  : csr_multiply(run->ctx, &(csr_call){.a = call->a, .x = call->x, .y = call->y})));
    return call->with_dot ? step_reduce(run, &functor_dot, VECTORS(call->x, call->y), call->result)
                          : SINTER_OK;
}

static sinter_status subtract(executor *run, sinter_csr *a, csr_subtract_plan residual) {
    if (skips(run))
        return SINTER_OK;
    residual.exponent = *residual.exponent_at;
    residual.skip = residual.exponent_at = NULL;
    return defer(run, a->part ? part_subtract(a, residual) : csr_subtract(a, residual));
}

/* A callback that fails may leave out its collective calls, and then the others cannot go on. So
   the ranks agree after each call of one that makes any, and after a first call, to find out. */
static sinter_status call_back(executor *run, const callback_plan *plan, bool is_operator) {
    steering *host = (steering *)run;
    const rank_group *ranks = run->ctx->ranks;
    callback_habit *habit = is_operator ? &host->operator_habit : &host->preconditioner_habit;
    const int64_t reductions_before = ranks->reductions;
    if (skips(run))
        return SINTER_OK;
    TRY(defer(run, submit_callback(run->ctx, plan)));
    if (ranks->reductions > reductions_before)
        *habit = TALKS;
    if (*habit == KEEPS_TO_ITSELF)
        return SINTER_OK;
    if (*habit == NOT_CALLED_YET)
        *habit = KEEPS_TO_ITSELF;
    return ranks_agree_after_callback(run->ctx, failure_of(run));
}

static sinter_status loop(executor *run, const int *stop, int copies, step_list body) {
    (void)copies;
    while (!*stop) {
        run->skip = stop;
        TRY(body.submit(body.argument));
    }
    return SINTER_OK;
}

static sinter_status prepare(executor *run, program *work) {
    (void)run, (void)work;
    return SINTER_OK;
}

static sinter_status launch(executor *run, program *work) {
    (void)run;
    return work->steps.submit(work->steps.argument);
}

static sinter_status take_state(executor *run, int64_t count, size_t bytes, void **state) {
    (void)run;
    *state = calloc((size_t)count, bytes);
    return *state ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

static void free_state(executor *run, void *state) {
    (void)run;
    free(state);
}

static sinter_status store(executor *run, const void *host, void *state, size_t bytes) {
    (void)run;
    memcpy(state, host, bytes);
    return SINTER_OK;
}

static sinter_status load(executor *run, const void *state, void *host, size_t bytes) {
    memcpy(host, state, bytes);
    return context_is_gpu(run->ctx) ? defer(run, context_wait(run->ctx)) : SINTER_OK;
}

sinter_status steered_executor_open(sinter_context *ctx, const sinter_csr *matrix, executor **run) {
    static const executor_table table = {.is_steered = true,
                                         .close = close_executor,
                                         .fused = fused,
                                         .await_sums = await_sums,
                                         .fused_and_share = fused_and_share,
                                         .project = project,
                                         .extend = extend,
                                         .block_axpy = add_block,
                                         .copy = copy,
                                         .multiply = multiply,
                                         .subtract = subtract,
                                         .call_back = call_back,
                                         .loop = loop,
                                         .prepare = prepare,
                                         .launch = launch,
                                         .take_state = take_state,
                                         .free_state = free_state,
                                         .store = store,
                                         .load = load,
                                         .reset = reset,
                                         .defer = defer,
                                         .agree = agree};
    steering *host = calloc(1, sizeof *host);
    if (!host)
        return OUT_OF_HOST_MEMORY();
    host->run = (executor){.table = &table, .ctx = ctx};
    host->matrix = matrix;
    if (matrix && matrix->part) {
        enum { ALIGNED_ELEMENTS = 64 }; /* so that a GPU's widest loads still serve */
        const numbering *columns = &matrix->part->columns.items;
        host->run.margins[0] = divide_up(columns->below, ALIGNED_ELEMENTS) * ALIGNED_ELEMENTS;
        host->run.margins[1] = columns->above;
    }
    *run = &host->run;
    return reduction_reserve(ctx->ranks, &host->room, 0);
}
