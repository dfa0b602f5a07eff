/* The quantized kernels' launchers. */
#ifndef SINTER_DEVICE_QGEMM_LAUNCHERS_H
#define SINTER_DEVICE_QGEMM_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/qgemm/job.h"

enum { SKINNY_MOST_ROWS = 16 };

LAUNCHER cudaError_t gpu_qgemm_skinny(const gpu_queue *queue, const qgemm_job *job);
LAUNCHER cudaError_t gpu_qgemm_skinny_preload(void);

LAUNCHER cudaError_t gpu_qgemm_portable(const gpu_queue *queue, const qgemm_job *job);
LAUNCHER cudaError_t gpu_qgemm_portable_preload(const gpu_queue *queue);

/* Only if the preload found Hopper's own code. */
LAUNCHER cudaError_t gpu_qgemm_hopper(const gpu_queue *queue, const qgemm_job *job,
                                      PFN_cuTensorMapEncodeTiled_v12000 encode_map);
LAUNCHER cudaError_t gpu_qgemm_hopper_preload(const gpu_queue *queue, bool *is_usable);

LAUNCHER cudaError_t gpu_stage(const gpu_queue *queue, const stage_job *job);
LAUNCHER cudaError_t gpu_stage_preload(void);

LAUNCHER cudaError_t gpu_wide_stage(const gpu_queue *queue, const stage_job *job);
LAUNCHER cudaError_t gpu_wide_stage_preload(void);

LAUNCHER cudaError_t gpu_sum_rows(const gpu_queue *queue, const sums_job *job);
LAUNCHER cudaError_t gpu_sum_rows_preload(void);

LAUNCHER cudaError_t gpu_quantize(const gpu_queue *queue, const quantize_job *job);
LAUNCHER cudaError_t gpu_quantize_preload(void);

#endif
