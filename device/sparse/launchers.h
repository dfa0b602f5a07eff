/* The sparse kernels' launchers. */
#ifndef SINTER_DEVICE_SPARSE_LAUNCHERS_H
#define SINTER_DEVICE_SPARSE_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/sparse/formulas/plan.h"

SPARSE_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

LAUNCHER cudaError_t gpu_csr_multiply(const gpu_queue *queue, const csr_multiply_plan *plan);
/* Only for a matrix whose schedule says `is_even`. */
LAUNCHER cudaError_t gpu_csr_multiply_dot(const gpu_queue *queue, const csr_multiply_plan *plan);

/* Lowers *first_fault, in device memory, to the first item with a fault. */
LAUNCHER cudaError_t gpu_csr_scan(const gpu_queue *queue, const csr_scan_plan *plan,
                                  unsigned long long *first_fault);

#endif
