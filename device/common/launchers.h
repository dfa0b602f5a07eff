/* Launchers of the runtime's own small kernels. */
#ifndef SINTER_DEVICE_COMMON_LAUNCHERS_H
#define SINTER_DEVICE_COMMON_LAUNCHERS_H

#include "device/common/control.h"
#include "device/common/launch.h"

LAUNCHER cudaError_t gpu_store_scalar(const gpu_queue *queue, const scalar_store_plan *plan);
LAUNCHER cudaError_t gpu_store_short(const gpu_queue *queue, const short_store *store);
LAUNCHER cudaError_t gpu_copy_indirect(const gpu_queue *queue, const indirect_copy *copy);

/* A loop's test, for a WHILE node, or for the host, which gets 2 serial + whether it goes on. */
LAUNCHER cudaError_t gpu_steer_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                                    cudaGraphConditionalHandle loop);
LAUNCHER cudaError_t gpu_report_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                                     volatile int64_t *report, int64_t serial);

/* Loads the scalar kernel, and says whether this build's kernels for the current GPU
   can overlap. */
LAUNCHER cudaError_t gpu_control_preload(bool *can_overlap);

/* As cpu_copy_view, on a layout's first view. */
LAUNCHER cudaError_t gpu_copy_view(const gpu_queue *queue, copy_direction direction,
                                   const joint_layout *layout, void *data, int element_bytes,
                                   int64_t first, int64_t count, void *dense);

#endif
