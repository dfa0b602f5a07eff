/* Runs a reducer's plan on the GPU, in one launch. */
#ifndef SINTER_DEVICE_REDUCERS_LAUNCHERS_H
#define SINTER_DEVICE_REDUCERS_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/reducers/formulas/plan.h"

/* `args` stands in for the plan's, whose targets may be out of the GPU's reach. */
cudaError_t gpu_reducer(const gpu_queue *queue, const reducer_plan *plan, const reducer_args *args);

#endif
