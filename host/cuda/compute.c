/* Launches. A result bound for host memory takes the way through the mailbox. */
#include "device/common/launchers.h"
#include "device/sparse/launchers.h"
#include "host/cuda/state.h"
#include "reductions/gpu/launcher.h"

#include <string.h>

/* The io to launch with. */
static launch_io open_mailbox(const cuda_state *gpu, launch_io io, int results) {
    if (io.to_host) {
        mailbox_clear(gpu, results);
        io.result = (double *)gpu->mailbox;
    }
    return io;
}

static sinter_status deliver(const cuda_state *gpu, cudaError_t launched, const launch_io *io,
                             int results) {
    TRY(cuda_check(launched, "launching"));
    if (!io->to_host)
        return SINTER_OK;
    TRY(mailbox_await(gpu, results));
    if (mailbox_is_full(gpu, results)) /* else the launch was skipped */
        memcpy(io->result, (const void *)gpu->mailbox, (size_t)results * sizeof(double));
    return SINTER_OK;
}

sinter_status cuda_reduce(sinter_context *ctx, const reduce_plan *plan) {
    const cuda_state *gpu = ctx->state;
    const int results = plan->functor->signature.results;
    const launch_io io = open_mailbox(gpu, plan->job.io, results);
    return deliver(gpu, gpu_reduce(&gpu->queue, plan, &io), &plan->job.io, results);
}

sinter_status cuda_store_scalar(sinter_context *ctx, const scalar_program *scalar,
                                const launch_io *io) {
    const cuda_state *gpu = ctx->state;
    const int results = scalar->is_complex ? 2 : 1;
    const launch_io redirected = open_mailbox(gpu, *io, results);
    return deliver(gpu, gpu_store_scalar(&gpu->queue, scalar, &redirected), io, results);
}

sinter_status cuda_csr_multiply(sinter_context *ctx, const csr_product *product) {
    const cuda_state *gpu = ctx->state;
    csr_product redirected = *product;
    redirected.io = open_mailbox(gpu, product->io, 2);
    return deliver(gpu, gpu_csr_multiply(&gpu->queue, &redirected), &product->io, 2);
}

sinter_status cuda_csr_scan(sinter_context *ctx, const csr_scan *scan, int64_t *first_fault) {
    const cuda_state *gpu = ctx->state;
    cudaStream_t stream = gpu->queue.stream;
    /* All ones is the largest unsigned number, and -1 when read as signed. */
    TRY(cuda_check(cudaMemsetAsync(gpu->first_fault, 0xff, sizeof *first_fault, stream),
                   "launching"));
    TRY(cuda_check(gpu_csr_scan(&gpu->queue, scan, gpu->first_fault), "launching"));
    TRY(cuda_check(cudaMemcpyAsync(first_fault, gpu->first_fault, sizeof *first_fault,
                                   cudaMemcpyDeviceToHost, stream),
                   "copying from the GPU"));
    return cuda_synchronize(ctx);
}
