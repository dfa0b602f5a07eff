/* The quantized kernels' launchers, among which choice.c picks. */
#ifndef SINTER_DEVICE_QUANTIZED_LAUNCHERS_H
#define SINTER_DEVICE_QUANTIZED_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/quantized/formulas/plan.h"

QUANTIZED_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

enum { SKINNY_MOST_ROWS = 16 };
LAUNCHER cudaError_t gpu_qgemm_skinny(const gpu_queue *queue, const qgemm_plan *plan);
LAUNCHER cudaError_t gpu_qgemm_portable(const gpu_queue *queue, const qgemm_plan *plan);
/* Only if the queue `has_wgmma`, which gpu_ask_for_wgmma finds out. */
LAUNCHER cudaError_t gpu_qgemm_hopper(const gpu_queue *queue, const qgemm_plan *plan);
LAUNCHER cudaError_t gpu_ask_for_wgmma(bool *is_usable);

LAUNCHER cudaError_t gpu_narrow_stage(const gpu_queue *queue, const stage_plan *plan);
LAUNCHER cudaError_t gpu_wide_stage(const gpu_queue *queue, const stage_plan *plan);

#endif
