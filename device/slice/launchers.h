/* The copy kernels' launchers. */
#ifndef SINTER_DEVICE_SLICE_LAUNCHERS_H
#define SINTER_DEVICE_SLICE_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/slice/plan.h"

/* For COPY_DIRECT and COPY_CONVERTING. */
LAUNCHER cudaError_t gpu_copy_direct(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_direct_preload(void);

LAUNCHER cudaError_t gpu_copy_rows(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_rows_preload(void);

LAUNCHER cudaError_t gpu_copy_staged(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_staged_preload(void);

#endif
