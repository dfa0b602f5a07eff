/* Launches the quantized operations, and picks a product's kernel. */
#include "device/qgemm/launchers.h"
#include "host/cuda/state.h"

sinter_status cuda_qgemm(sinter_context *ctx, const qgemm_job *plan) {
    const cuda_state *gpu = ctx->state;
    return cuda_check(plan->stage.rows <= SKINNY_MOST_ROWS ? gpu_qgemm_skinny(&gpu->queue, plan)
                      : gpu->has_wgmma ? gpu_qgemm_hopper(&gpu->queue, plan, gpu->driver.encode_map)
                                       : gpu_qgemm_portable(&gpu->queue, plan),
                      "launching");
}

sinter_status cuda_run_stage(sinter_context *ctx, const stage_job *plan) {
    const cuda_state *gpu = ctx->state;
    return cuda_check((plan->wide ? gpu_wide_stage : gpu_stage)(&gpu->queue, plan), "launching");
}

sinter_status cuda_sum_rows(sinter_context *ctx, const sums_job *plan) {
    const cuda_state *gpu = ctx->state;
    return cuda_check(gpu_sum_rows(&gpu->queue, plan), "launching");
}

sinter_status cuda_quantize(sinter_context *ctx, const quantize_job *plan) {
    const cuda_state *gpu = ctx->state;
    return cuda_check(gpu_quantize(&gpu->queue, plan), "launching");
}
