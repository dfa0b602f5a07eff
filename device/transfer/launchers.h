/* The transfer kernels' launchers. */
#ifndef SINTER_DEVICE_TRANSFER_LAUNCHERS_H
#define SINTER_DEVICE_TRANSFER_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/transfer/formulas/plan.h"

TRANSFER_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

LAUNCHER cudaError_t gpu_store_scalar(const gpu_queue *queue, const scalar_store_plan *plan);

/* As cpu_copy_view, on a layout's first view. */
LAUNCHER cudaError_t gpu_copy_view(const gpu_queue *queue, copy_direction direction,
                                   const joint_layout *layout, void *data, int element_bytes,
                                   int64_t first, int64_t count, void *dense);

#endif
