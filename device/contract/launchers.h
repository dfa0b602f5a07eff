/* The contraction kernels' launchers. */
#ifndef SINTER_DEVICE_CONTRACT_LAUNCHERS_H
#define SINTER_DEVICE_CONTRACT_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/contract/job.h"

LAUNCHER cudaError_t gpu_contract_skinny(const gpu_queue *queue, const contract_job *job);
LAUNCHER cudaError_t gpu_contract_skinny_preload(void);

LAUNCHER cudaError_t gpu_contract_outer(const gpu_queue *queue, const contract_job *job);
LAUNCHER cudaError_t gpu_contract_outer_preload(void);

LAUNCHER cudaError_t gpu_contract_tiled(const gpu_queue *queue, const contract_job *job);
LAUNCHER cudaError_t gpu_contract_tiled_preload(void);

/* Either step of overflow.h. */
LAUNCHER cudaError_t gpu_contract_overflow(const gpu_queue *queue, const contract_job *job);
LAUNCHER cudaError_t gpu_contract_overflow_preload(void);

/* Adds up the parts of a split sum. */
LAUNCHER cudaError_t gpu_contract_join(const gpu_queue *queue, const contract_job *job);
/* Puts alpha and beta at the start of the workspace. */
LAUNCHER cudaError_t gpu_store_blas_scalars(const gpu_queue *queue, const blas_product *product);
LAUNCHER cudaError_t gpu_contract_join_preload(void);

#endif
