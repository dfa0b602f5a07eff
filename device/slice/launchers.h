/* The copy kernels' launchers, among which choice.c picks. */
#ifndef SINTER_DEVICE_SLICE_LAUNCHERS_H
#define SINTER_DEVICE_SLICE_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/slice/formulas/plan.h"

SLICE_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

/* The first is for COPY_DIRECT and COPY_CONVERTING. */
LAUNCHER cudaError_t gpu_copy_direct(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_promoting(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_rows(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_staged(const gpu_queue *queue, const copy_plan *plan);
LAUNCHER cudaError_t gpu_copy_transposing(const gpu_queue *queue, const copy_plan *plan);

#endif
