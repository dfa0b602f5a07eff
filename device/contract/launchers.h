/* The contraction kernels' launchers, among which choice.c picks. */
#ifndef SINTER_DEVICE_CONTRACT_LAUNCHERS_H
#define SINTER_DEVICE_CONTRACT_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/contract/formulas/plan.h"

CONTRACT_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

LAUNCHER cudaError_t gpu_contract_skinny(const gpu_queue *queue, const contract_plan *plan);
LAUNCHER cudaError_t gpu_contract_outer(const gpu_queue *queue, const contract_plan *plan);
LAUNCHER cudaError_t gpu_contract_tiled(const gpu_queue *queue, const contract_plan *plan);
/* These two only if the queue `has_wgmma`. */
LAUNCHER cudaError_t gpu_contract_streamed(const gpu_queue *queue, const contract_plan *plan);
LAUNCHER cudaError_t gpu_contract_direct(const gpu_queue *queue, const contract_plan *plan);
/* Either step of formulas/overflow.h. */
LAUNCHER cudaError_t gpu_contract_overflow(const gpu_queue *queue, const contract_plan *plan);
/* Adds up the parts of a split sum. */
LAUNCHER cudaError_t gpu_contract_join(const gpu_queue *queue, const contract_plan *plan);

/* Puts alpha and beta at the start of the workspace. */
LAUNCHER cudaError_t gpu_store_blas_scalars(const gpu_queue *queue, const blas_plan *plan);

#endif
