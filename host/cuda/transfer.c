/* Uploads and downloads. A strided view passes through a dense staging buffer. */
#include "device/transfer/launchers.h"
#include "host/core/events.h"
#include "host/cuda/state.h"
#include "reductions/counts.h"

/* Enough for a copy to reach the bus's speed. */
enum { STAGING_BYTES = 4 << 20 };

static cudaError_t add_copy(graph_chain *chain, void *to, void *from, size_t bytes) {
    cudaGraphNode_t before = chain->last;
    chain->last_is_kernel = false;
    return cudaGraphAddMemcpyNode1D(&chain->last, chain->graph, &before, before != NULL, to, from,
                                    bytes, cudaMemcpyDefault);
}

static sinter_status copy_bytes(const cuda_state *gpu, copy_direction direction, void *device,
                                void *host, int64_t bytes) {
    const bool up = direction == DENSE_TO_VIEW;
    void *to = up ? device : host, *from = up ? host : device;
    return cuda_check(gpu->queue.chain ? add_copy(gpu->queue.chain, to, from, (size_t)bytes)
                                       : cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault,
                                                         gpu->queue.stream),
                      up ? "copying to the GPU" : "copying from the GPU");
}

static sinter_status transfer_strided(sinter_context *ctx, const transfer_plan *plan) {
    cuda_state *gpu = ctx->state;
    if (!gpu->staging) {
        TRY(cuda_check(cudaMalloc(&gpu->staging, STAGING_BYTES), "allocating a staging buffer"));
        context_count_scratch(ctx, STAGING_BYTES);
    }
    const int64_t capacity = STAGING_BYTES / plan->element_bytes;
    for (int64_t first = 0; first < plan->count; first += capacity) {
        const int64_t count = least_of(plan->count - first, capacity);
        void *host = (char *)plan->host + first * plan->element_bytes;
        if (plan->direction == DENSE_TO_VIEW)
            TRY(copy_bytes(gpu, plan->direction, gpu->staging, host, count * plan->element_bytes));
        TRY(cuda_check(gpu_copy_view(&gpu->queue, plan->direction, &plan->layout, plan->data,
                                     plan->element_bytes, first, count, gpu->staging),
                       "launching"));
        if (plan->direction == VIEW_TO_DENSE)
            TRY(copy_bytes(gpu, plan->direction, gpu->staging, host, count * plan->element_bytes));
    }
    return SINTER_OK;
}

static sinter_status enqueue_transfer(sinter_context *ctx, const transfer_plan *plan) {
    const cuda_state *gpu = ctx->state;
    if (plan->contiguous)
        return copy_bytes(gpu, plan->direction, plan->data, plan->host,
                          plan->count * plan->element_bytes);
    if (!plan->is_recorded)
        return transfer_strided(ctx, plan);
    return cuda_check(gpu_copy_view(&gpu->queue, plan->direction, &plan->layout, plan->data,
                                    plan->element_bytes, 0, plan->count, plan->host),
                      "launching");
}

sinter_status cuda_transfer(sinter_context *ctx, const transfer_plan *plan) {
    if (plan->is_recorded)
        return enqueue_transfer(ctx, plan);
    announce(ctx, SINTER_EVENT_WAIT_BEGUN);
    const sinter_status status = enqueue_transfer(ctx, plan);
    TRY(cuda_synchronize(ctx)); /* after a failure too: a part may be under way */
    return status;
}
