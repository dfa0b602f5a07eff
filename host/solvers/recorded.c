/* The executor of a single device. It records a program once, loops included, so that the host
   comes back only at its end. */
#include "host/core/buffers.h"
#include "host/graph/graph.h"
#include "host/solvers/executor.h"
#include "host/transfer/transfer.h"

#include <stdlib.h>

static void close_executor(executor *run) {
    free(run);
}

static sinter_status fused(executor *run, const fused_call *call, bool overlaps) {
    (void)overlaps;
    return fused_run(run->ctx, call);
}

static sinter_status await_sums(executor *run) {
    (void)run;
    return SINTER_OK;
}

static sinter_status fused_and_share(executor *run, const fused_call *call,
                                     const sinter_tensor *shared) {
    (void)shared;
    return call ? fused_run(run->ctx, call) : SINTER_OK;
}

static sinter_status project(executor *run, const arnoldi_call *call) {
    arnoldi_plan plan = call->plan;
    plan.skip = run->skip;
    return submit_arnoldi_project(run->ctx, &plan);
}

static sinter_status extend(executor *run, const arnoldi_call *call) {
    arnoldi_plan plan = call->plan;
    plan.skip = run->skip;
    return submit_arnoldi_extend(run->ctx, &plan);
}

static sinter_status add_block(executor *run, const block_call *call, sinter_scalar alpha,
                               const double *a) {
    return block_axpy(run->ctx, call, alpha, a);
}

static sinter_status copy(executor *run, const sinter_tensor *like, const vector_address *from,
                          const vector_address *to) {
    return submit_copy_indirect(run->ctx,
                                &(indirect_copy_plan){run->skip, from, to, like->shape[0],
                                                      (int)sinter_dtype_size(like->dtype)});
}

static sinter_status multiply(executor *run, const csr_call *call) {
    return csr_multiply(run->ctx, call);
}

static sinter_status subtract(executor *run, sinter_csr *a, csr_subtract_plan residual) {
    (void)run;
    return csr_subtract(a, residual);
}

static sinter_status call_back(executor *run, const callback_plan *plan, bool is_operator) {
    (void)is_operator;
    return submit_callback(run->ctx, plan);
}

static sinter_status loop(executor *run, const int *stop, int copies, step_list body) {
    sinter_graph *graph = run->ctx->recording;
    const bool has_trips = context_is_gpu(run->ctx) && !graph->nodes.is_paced;
    TRY(graph_open_loop(graph, &(loop_test){.stop = stop}));
    for (int i = 0; i < (has_trips ? copies : 1); ++i) {
        run->skip = stop;
        TRY(body.submit(body.argument));
    }
    graph_close_loop(graph);
    return SINTER_OK;
}

static sinter_status prepare(executor *run, program *work) {
    TRY(graph_begin(run->ctx, "solve", true));
    work->graph = run->ctx->recording;
    work->graph->nodes.is_paced |= work->calls_back_each_time;
    TRY(work->steps.submit(work->steps.argument));
    return graph_end(run->ctx);
}

static sinter_status launch(executor *run, program *work) {
    (void)run;
    return graph_launch(work->graph);
}

static sinter_status take_state(executor *run, int64_t count, size_t bytes, void **state) {
    return buffer_allocate(run->ctx, count, bytes, state);
}

static void free_state(executor *run, void *state) {
    (void)buffer_free(run->ctx, state);
}

static sinter_status store(executor *run, const void *host, void *state, size_t bytes) {
    return store_words(run->ctx, host, state, bytes);
}

static sinter_status load(executor *run, const void *state, void *host, size_t bytes) {
    return download_bytes(run->ctx, state, host, bytes);
}

static void reset(executor *run) {
    run->skip = NULL;
}

static sinter_status pass_on(executor *run, sinter_status status) {
    (void)run;
    return status;
}

sinter_status recorded_executor_open(sinter_context *ctx, executor **run) {
    static const executor_table table = {.close = close_executor,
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
                                         .defer = pass_on,
                                         .agree = pass_on};
    *run = malloc(sizeof **run);
    if (!*run)
        return OUT_OF_HOST_MEMORY();
    **run = (executor){.table = &table, .ctx = ctx};
    return SINTER_OK;
}
