/* Launchers of the runtime's own small kernels. */
#ifndef SINTER_DEVICE_COMMON_LAUNCHERS_H
#define SINTER_DEVICE_COMMON_LAUNCHERS_H

#include "device/common/launch.h"
#include "reductions/plan.h"

LAUNCHER cudaError_t gpu_store_scalar(const gpu_queue *queue, const scalar_program *scalar,
                                      const launch_io *io);

/* Copies a loop's flag to where the host can see it. */
LAUNCHER cudaError_t gpu_report_flag(const gpu_queue *queue, const int *flag,
                                     volatile int64_t *report);

/* Loads the scalar kernel, and says whether this build's kernels for the current GPU can overlap.
 */
LAUNCHER cudaError_t gpu_control_preload(bool *can_overlap);

/* As cpu_copy_view, on a layout's first view. */
LAUNCHER cudaError_t gpu_copy_view(const gpu_queue *queue, copy_direction direction,
                                   const joint_layout *layout, void *data, int element_bytes,
                                   int64_t first, int64_t count, void *dense);

#endif
