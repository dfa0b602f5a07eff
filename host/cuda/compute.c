/* Launches, and the way back for results in host memory: the kernel writes them to a mailbox in
   mapped memory, which the host polls. That saves the copy and most of a stream wait. */
#include "device/common/launchers.h"
#include "device/sparse/launchers.h"
#include "host/cuda/state.h"
#include "reductions/gpu/launcher.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

/* After this long, a stream wait adds under 1%, and unlike polling it notices a fault. */
enum { POLL_NANOSECONDS = 500000 };

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The io to launch with. */
static launch_io open_mailbox(const cuda_state *gpu, launch_io io, int results) {
    if (io.to_host) {
        for (int r = 0; r < results; ++r)
            gpu->mailbox[r] = REDUCE_EMPTY_SLOT;
        io.result = (double *)gpu->mailbox;
    }
    return io;
}

static bool mail_has_arrived(const cuda_state *gpu, int results) {
    for (int r = 0; r < results; ++r)
        if (gpu->mailbox[r] == REDUCE_EMPTY_SLOT)
            return false;
    return true;
}

static sinter_status deliver(sinter_context *ctx, cudaError_t launched, const launch_io *io,
                             int results) {
    const cuda_state *gpu = ctx->state;
    TRY(cuda_check(launched, "launching"));
    if (!io->to_host)
        return SINTER_OK;
    const int64_t deadline = nanoseconds() + POLL_NANOSECONDS;
    for (unsigned spins = 1; !mail_has_arrived(gpu, results); ++spins) {
        if (spins % 1024 == 0 && nanoseconds() > deadline) {
            TRY(cuda_synchronize(ctx));
            if (!mail_has_arrived(gpu, results))
                return SINTER_OK; /* the launch was skipped */
        }
    }
    atomic_thread_fence(memory_order_acquire);
    memcpy(io->result, (const void *)gpu->mailbox, (size_t)results * sizeof(double));
    return SINTER_OK;
}

sinter_status cuda_reduce(sinter_context *ctx, const reduce_plan *plan) {
    const cuda_state *gpu = ctx->state;
    const int results = plan->functor->signature.results;
    const launch_io io = open_mailbox(gpu, plan->job.io, results);
    return deliver(ctx, gpu_reduce(&gpu->queue, plan, &io), &plan->job.io, results);
}

sinter_status cuda_store_scalar(sinter_context *ctx, const scalar_program *scalar,
                                const launch_io *io) {
    const cuda_state *gpu = ctx->state;
    const int results = scalar->is_complex ? 2 : 1;
    const launch_io redirected = open_mailbox(gpu, *io, results);
    return deliver(ctx, gpu_store_scalar(&gpu->queue, scalar, &redirected), io, results);
}

sinter_status cuda_csr_multiply(sinter_context *ctx, const csr_product *product) {
    const cuda_state *gpu = ctx->state;
    csr_product redirected = *product;
    redirected.io = open_mailbox(gpu, product->io, 2);
    return deliver(ctx, gpu_csr_multiply(&gpu->queue, &redirected), &product->io, 2);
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
