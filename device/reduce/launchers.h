/* The block kernels' launchers. Functors are launched by fused.h. */
#ifndef SINTER_DEVICE_REDUCE_LAUNCHERS_H
#define SINTER_DEVICE_REDUCE_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/reduce/formulas/plan.h"

REDUCE_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

LAUNCHER cudaError_t gpu_block_dot(const gpu_queue *queue, const block_plan *plan);

/* The same for a plan whose io.is_share. */
LAUNCHER cudaError_t gpu_block_share(const gpu_queue *queue, const block_plan *plan);

#endif
