/* Runs a plan on the GPU, in one launch. */
#ifndef SINTER_DEVICE_REDUCE_FUSED_H
#define SINTER_DEVICE_REDUCE_FUSED_H

#include "device/common/launch.h"
#include "reductions/gpu/staging.h"
#include "reductions/plan.h"

typedef struct reduce_launch {
    reduce_kernel kind;
    CUfunction function; /* of that kind: the caller finds it, or has it compiled */
    size_t shared_bytes;
    site_staging staging;
} reduce_launch;

reduce_launch gpu_reduce_choose(const gpu_queue *queue, const reduce_plan *plan);

const gpu_kernel *builtin_kernel(const sinter_functor *functor, int type, reduce_kernel kind);

/* `io` stands in for the plan's, whose result may be out of the GPU's reach. */
cudaError_t gpu_reduce(const gpu_queue *queue, const reduce_plan *plan, const reduce_launch *launch,
                       const launch_io *io);

#endif
