/* Launches in which the host has a part. A result bound for host memory takes the way through the
   mailbox. */
#include "device/reduce/fused.h"
#include "device/reduce/launchers.h"
#include "device/reduce/rows.h"
#include "device/reduce/share_order.h"
#include "device/sparse/launchers.h"
#include "device/transfer/launchers.h"
#include "host/core/events.h"
#include "host/cuda/state.h"

#include <inttypes.h>
#include <string.h>

/* The io to launch with. */
static launch_io open_mailbox(const cuda_state *gpu, launch_io io, int results) {
    if (io.to_host) {
        mailbox_clear(gpu, results);
        io.result = (double *)gpu->mailbox;
    }
    return io;
}

/* The mailbox holds the rows back to back. */
static sinter_status deliver_rows(const sinter_context *ctx, cudaError_t launched,
                                  const launch_io *io, int rows, int width, int pitch) {
    const cuda_state *gpu = ctx->state;
    TRY(cuda_check(launched, "launching"));
    if (!io->to_host)
        return SINTER_OK;
    TRY(mailbox_await(ctx, rows * width));
    if (!mailbox_is_full(gpu, rows * width)) /* the launch was skipped */
        return SINTER_OK;
    for (int row = 0; row < rows; ++row)
        memcpy(io->result + row * pitch, (const void *)(gpu->mailbox + row * width),
               (size_t)width * sizeof(double));
    return SINTER_OK;
}

static sinter_status deliver(const sinter_context *ctx, cudaError_t launched, const launch_io *io,
                             int results) {
    return deliver_rows(ctx, launched, io, 1, results, 0);
}

static sinter_status find_kernel(cuda_state *gpu, const sinter_functor *functor, int type,
                                 reduce_kernel kind, CUfunction *function) {
    if (!functor->kernels)
        return cuda_functor_kernel(gpu, functor, type, kind, function);
    return cuda_check(gpu_find_function(&gpu->queue, builtin_kernel(functor, type, kind), function),
                      "launching");
}

static sinter_status check_share_length(const launch_io *io, const reduce_order *order) {
    if (io->is_share && order->sites > share_most_sites(order))
        return REFUSE("this rank has %" PRId64 " terms, but a GPU adds at most %" PRId64
                      " in a reduction over ranks",
                      order->sites, share_most_sites(order));
    return SINTER_OK;
}

sinter_status cuda_rows(sinter_context *ctx, const row_plan *plan) {
    cuda_state *gpu = ctx->state;
    CUfunction function;
    TRY(find_kernel(gpu, plan->functor, plan->type,
                    plan->aligned ? KERNEL_ALIGNED_ROWS : KERNEL_ANY_ROWS, &function));
    return cuda_check(gpu_rows(&gpu->queue, plan, function), "launching");
}

sinter_status cuda_reduce(sinter_context *ctx, const reduce_plan *plan) {
    cuda_state *gpu = ctx->state;
    const sinter_functor *functor = plan->functor;
    TRY(check_share_length(&plan->args.io, &plan->args.order));
    reduce_launch launch = gpu_reduce_choose(&gpu->queue, plan);
    TRY(find_kernel(gpu, functor, plan->type, launch.kind, &launch.function));
    const int results = functor->signature.results;
    const launch_io io = open_mailbox(gpu, plan->args.io, results);
    return deliver(ctx, gpu_reduce(&gpu->queue, plan, &launch, &io), &plan->args.io, results);
}

sinter_status cuda_block_dot(sinter_context *ctx, const block_plan *plan) {
    const cuda_state *gpu = ctx->state;
    TRY(check_share_length(&plan->io, &plan->order));
    if (plan->io.is_share)
        return cuda_check(gpu_block_share(&gpu->queue, plan), "launching");
    const int width = plan->ny * plan->parts;
    block_plan redirected = *plan;
    redirected.io = open_mailbox(gpu, plan->io, plan->nx * width);
    redirected.pitch = plan->io.to_host ? width : plan->pitch;
    return deliver_rows(ctx, gpu_block_dot(&gpu->queue, &redirected), &plan->io, plan->nx, width,
                        plan->pitch);
}

sinter_status cuda_store_scalar(sinter_context *ctx, const scalar_store_plan *plan) {
    const cuda_state *gpu = ctx->state;
    const int results = plan->scalar.is_complex ? 2 : 1;
    const scalar_store_plan redirected = {open_mailbox(gpu, plan->io, results), plan->scalar};
    return deliver(ctx, gpu_store_scalar(&gpu->queue, &redirected), &plan->io, results);
}

sinter_status cuda_csr_multiply(sinter_context *ctx, const csr_multiply_plan *plan) {
    const cuda_state *gpu = ctx->state;
    if (!plan->with_dot)
        return cuda_check(gpu_csr_multiply(&gpu->queue, plan), "launching");
    csr_multiply_plan redirected = *plan;
    redirected.io = open_mailbox(gpu, plan->io, 2);
    return deliver(ctx, gpu_csr_multiply_dot(&gpu->queue, &redirected), &plan->io, 2);
}

static resident_limits limits_on_the_stream(const sinter_context *ctx) {
    resident_limits limits = ((const cuda_state *)ctx->state)->resident;
    if (ctx->processors < limits.processors)
        limits.processors = ctx->processors;
    return limits;
}

bool cuda_can_keep_cg_resident(const sinter_context *ctx, const resident_cg_plan *plan) {
    const resident_limits limits = limits_on_the_stream(ctx);
    return gpu_resident_cg_fits(&limits, plan);
}

sinter_status cuda_resident_cg(sinter_context *ctx, const resident_cg_plan *plan) {
    const cuda_state *gpu = ctx->state;
    const resident_limits limits = limits_on_the_stream(ctx);
    return cuda_check(gpu_resident_cg(&gpu->queue, &limits, plan), "launching");
}

sinter_status cuda_csr_scan(sinter_context *ctx, const csr_scan_plan *plan, int64_t *first_fault) {
    const cuda_state *gpu = ctx->state;
    cudaStream_t stream = gpu->queue.stream;
    /* All ones is the largest unsigned number, and -1 when read as signed. */
    TRY(cuda_check(cudaMemsetAsync(gpu->first_fault, 0xff, sizeof *first_fault, stream),
                   "launching"));
    TRY(cuda_check(gpu_csr_scan(&gpu->queue, plan, gpu->first_fault), "launching"));
    announce(ctx, SINTER_EVENT_WAIT_BEGUN);
    TRY(cuda_check(cudaMemcpyAsync(first_fault, gpu->first_fault, sizeof *first_fault,
                                   cudaMemcpyDeviceToHost, stream),
                   "copying from the GPU"));
    return cuda_synchronize(ctx);
}
