/* Runs a reducer's plan on the GPU, in one launch. */
#ifndef SINTER_REDUCTIONS_REDUCERS_GPU_LAUNCHER_H
#define SINTER_REDUCTIONS_REDUCERS_GPU_LAUNCHER_H

#include "device/common/launch.h"
#include "reductions/reducers/plan.h"

/* `job` stands in for the plan's, whose targets may be out of the GPU's reach. */
cudaError_t gpu_reducer(const gpu_queue *queue, const reducer_plan *plan, const reducer_job *job);

cudaError_t gpu_reducer_preload(void);

#endif
