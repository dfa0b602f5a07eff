#include "reductions/gpu/launcher.h"

#include "reductions/builtin/builtin.h"
#include "reductions/gpu/staging.h"

/* The stages' bytes, or 0 if they do not fit beside the block's tree. */
static size_t plan_staging(const gpu_queue *queue, const reduce_plan *plan, site_staging *staging) {
    const reduce_order *order = &plan->job.order;
    const sinter_signature *signature = &plan->functor->signature;
    if (order->site_length > queue->shared_bytes_limit)
        return 0;
    const int64_t lane_bytes = order->site_length * order->sites_per_lane * plan->element_bytes;
    const int64_t padding = lane_bytes % (2 * ORDER_PACK_BYTES) == 0 ? ORDER_PACK_BYTES : 0;
    const int64_t bytes = (lane_bytes + padding) * order->lanes * signature->vectors;
    const int64_t tree_bytes =
        signature->accumulators * (order->lanes + 1) * (int64_t)sizeof(sinter_pair);
    *staging = (site_staging){(unsigned)lane_bytes, (unsigned)padding,
                              (unsigned)(UINT32_MAX / lane_bytes + 1)};
    return bytes + tree_bytes <= queue->shared_bytes_limit ? (size_t)bytes : 0;
}

cudaError_t gpu_reduce(const gpu_queue *queue, const reduce_plan *plan, const launch_io *io) {
    const reduce_kernels *kernels = &plan->functor->kernels[plan->type];
    reduce_job job = plan->job;
    job.io = *io;
    void *arguments[] = {&job, (void *)plan->scalars, (void *)&plan->layout};
    const void *kernel = kernels->strided;
    size_t shared_bytes = 0;
    site_staging staging;
    if (plan->contiguous && job.order.site_length == 1) {
        kernel = kernels->packed;
    } else if (plan->contiguous) {
        shared_bytes = plan_staging(queue, plan, &staging);
        if (shared_bytes > 0) {
            kernel = kernels->staged;
            arguments[2] = &staging;
        }
    }
    return gpu_launch(queue, kernel,
                      grid_blocks(&job.order, plan->functor->signature.accumulators > 0),
                      (unsigned)job.order.lanes, shared_bytes, arguments);
}

cudaError_t gpu_reduce_preload(const gpu_queue *queue) {
    cudaError_t error = cudaSuccess;
    for (const sinter_functor *const *functor = builtin_functors; *functor; ++functor) {
        for (int type = 0; type < SINTER_ELEMENT_TYPES && !error; ++type) {
            const reduce_kernels *kernels = &(*functor)->kernels[type];
            error = gpu_preload(kernels->packed, 0);
            if (!error)
                error = gpu_preload(kernels->strided, 0);
            if (!error && kernels->staged)
                error = gpu_preload(kernels->staged, queue->shared_bytes_limit);
        }
    }
    return error;
}
