/* The sparse kernels' launchers. */
#ifndef SINTER_DEVICE_SPARSE_LAUNCHERS_H
#define SINTER_DEVICE_SPARSE_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/sparse/indexed.h"
#include "device/sparse/residual.h"
#include "device/sparse/survey.h"

LAUNCHER cudaError_t gpu_csr_multiply(const gpu_queue *queue, const csr_product *product);
LAUNCHER cudaError_t gpu_csr_preload(void);

/* Only for a matrix whose schedule says `is_even`. */
LAUNCHER cudaError_t gpu_csr_multiply_dot(const gpu_queue *queue, const csr_product *product);
LAUNCHER cudaError_t gpu_csr_dot_preload(void);

LAUNCHER cudaError_t gpu_csr_subtract(const gpu_queue *queue, const csr_residual *residual);
LAUNCHER cudaError_t gpu_csr_survey(const gpu_queue *queue, const csr_survey *survey);

LAUNCHER cudaError_t gpu_copy_indexed(const gpu_queue *queue, const indexed_copy *copy);

/* Lowers *first_fault, in device memory, to the first item with a fault. */
LAUNCHER cudaError_t gpu_csr_scan(const gpu_queue *queue, const csr_scan *scan,
                                  unsigned long long *first_fault);

#endif
