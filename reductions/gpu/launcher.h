/* Runs a plan on the GPU, in one launch. */
#ifndef SINTER_REDUCTIONS_GPU_LAUNCHER_H
#define SINTER_REDUCTIONS_GPU_LAUNCHER_H

#include "device/common/launch.h"
#include "reductions/plan.h"

/* `io` stands in for the plan's, whose result may be out of the GPU's reach. */
cudaError_t gpu_reduce(const gpu_queue *queue, const reduce_plan *plan, const launch_io *io);

cudaError_t gpu_reduce_preload(const gpu_queue *queue);

#endif
