/* The table of what a GPU runs. */
#include "host/cuda/state.h"

EACH_OPERATION(DECLARE_LAUNCHER, NO_LAUNCHER)
DECLARE_LAUNCHER(level_pass, level_plan)

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define RUN_BY_LAUNCHING(name, type)                                         \
    static sinter_status run_##name(sinter_context *ctx, const type *plan) { \
        const cuda_state *gpu = ctx->state;                                  \
        return cuda_check(gpu_##name(&gpu->queue, plan), "launching");       \
    }
// NOLINTEND(bugprone-macro-parentheses)
EACH_OPERATION(RUN_BY_LAUNCHING, NO_LAUNCHER)
RUN_BY_LAUNCHING(level_pass, level_plan)

#define HOSTED_ENTRY(name, type) .name = cuda_##name,

static bool has_whole_gpu(const sinter_context *ctx) {
    const cuda_state *gpu = ctx->state;
    return ctx->processors == gpu->queue.processors;
}

const operation_table cuda_operations = {.load_blas = cuda_load_blas,
                                         .csr_scan = cuda_csr_scan,
                                         .call_out = cuda_call_out,
                                         .graph_run = cuda_graph_run,
                                         .graph_prepare = cuda_graph_prepare,
                                         .graph_splice = cuda_graph_splice,
                                         .graph_forget = cuda_graph_forget,
                                         .has_whole_gpu = has_whole_gpu,
                                         .prepare_functor = cuda_prepare_functor,
                                         .find_blas_kernel = cuda_find_blas_kernel,
                                         .can_keep_cg_resident = cuda_can_keep_cg_resident,
                                         .resident_cg = cuda_resident_cg,
                                         .level_pass = run_level_pass,
                                         EACH_OPERATION(OPERATION_ENTRY, HOSTED_ENTRY)};
