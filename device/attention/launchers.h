/* The attention kernels' launchers, between which choice.c picks. */
#ifndef SINTER_DEVICE_ATTENTION_LAUNCHERS_H
#define SINTER_DEVICE_ATTENTION_LAUNCHERS_H

#include "device/attention/formulas/plan.h"
#include "device/common/launch.h"

ATTENTION_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

/* The tensor cores take half types, in rows of whole, aligned chunks. */
enum { ATTENTION_CHUNK_BYTES = 16, TENSOR_CORES_MOST_DEPTH = 128 };

LAUNCHER cudaError_t gpu_attention_on_tensor_cores(const gpu_queue *queue,
                                                   const attention_plan *plan);
LAUNCHER cudaError_t gpu_attention_general(const gpu_queue *queue, const attention_plan *plan);

#endif
