#include "device/reduce/fused.h"

#include "device/reduce/share_order.h"
#include "reductions/builtin/list.h"
#include "reductions/gpu/share_limits.h"

/* The stages' bytes, or 0 if they do not fit beside the block's tree. */
static size_t plan_staging(const gpu_queue *queue, const reduce_plan *plan, site_staging *staging) {
    const reduce_order *order = &plan->args.order;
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

static reduce_kernel kind_for_share(reduce_kernel kind) {
    return kind == KERNEL_PACKED   ? KERNEL_PACKED_SHARE
           : kind == KERNEL_STAGED ? KERNEL_STAGED_SHARE
                                   : KERNEL_STRIDED_SHARE;
}

reduce_launch gpu_reduce_choose(const gpu_queue *queue, const reduce_plan *plan) {
    const sinter_signature *signature = &plan->functor->signature;
    reduce_launch launch = {.kind = signature->has_sites ? KERNEL_STRIDED : KERNEL_PITCHED};
    if (plan->contiguous && plan->args.order.site_length == 1) {
        launch.kind = KERNEL_PACKED;
    } else if (plan->contiguous && formats_are_plain(signature, plan->type)) {
        launch.shared_bytes = plan_staging(queue, plan, &launch.staging);
        launch.kind = launch.shared_bytes > 0 ? KERNEL_STAGED : KERNEL_STRIDED;
    }
    if (plan->args.io.is_share)
        launch.kind = kind_for_share(launch.kind);
    return launch;
}

const gpu_kernel *builtin_kernel(const sinter_functor *functor, int type, reduce_kernel kind) {
    return ((const builtin_traits *)functor->kernels)->kernels[type].of[kind];
}

/* A second wave that is far from full would leave most of the GPU idle. */
static int blocks_for_share(const gpu_queue *queue, const reduce_plan *plan, reduce_kernel kind) {
    const int blocks = plan->args.order.blocks;
    const int wave = share_blocks_per_sm(plan->functor->signature) * queue->processors;
    return kind == KERNEL_PACKED_SHARE && blocks > wave && blocks < 2 * wave ? wave : blocks;
}

cudaError_t gpu_reduce(const gpu_queue *queue, const reduce_plan *plan, const reduce_launch *launch,
                       const launch_io *io) {
    reduce_args args = plan->args;
    args.io = *io;
    if (io->is_share)
        args.order = share_order(args.order, blocks_for_share(queue, plan, launch->kind));
    void *arguments[] = {&args, (void *)plan->scalars,
                         kernel_is_staged(launch->kind) ? (void *)&launch->staging
                                                        : (void *)&plan->layout};
    return gpu_launch_function(queue, launch->function,
                               grid_blocks(&args.order, plan->functor->signature.accumulators > 0),
                               (unsigned)args.order.lanes, launch->shared_bytes, arguments);
}
