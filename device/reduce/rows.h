/* Runs a row functor on the GPU: in one launch, or in a few if its rows are long. */
#ifndef SINTER_DEVICE_REDUCE_ROWS_H
#define SINTER_DEVICE_REDUCE_ROWS_H

#include "device/common/launch.h"
#include "reductions/row_plan.h"

/* `function` is the kernel for the plan's alignment: the caller finds it, or has it compiled. */
LAUNCHER cudaError_t gpu_rows(const gpu_queue *queue, const row_plan *plan, CUfunction function);

/* Merges the segments' totals that a sweep left, which begin at number `first`. */
LAUNCHER cudaError_t gpu_merge_segments(const gpu_queue *queue, const row_plan *plan, int first);

#endif
