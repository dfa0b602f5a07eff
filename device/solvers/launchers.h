/* The launchers of the kernels that serve one method alone. */
#ifndef SINTER_DEVICE_SOLVERS_LAUNCHERS_H
#define SINTER_DEVICE_SOLVERS_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/solvers/formulas/plan.h"

SOLVERS_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

/* What the current GPU can hold at once. No processors means that it cannot run the kernel. */
typedef struct resident_limits {
    int processors, shared_bytes;
} resident_limits;

LAUNCHER cudaError_t gpu_resident_cg_limits(const gpu_queue *queue, int device,
                                            resident_limits *limits);
LAUNCHER bool gpu_resident_cg_fits(const resident_limits *limits, const resident_cg_plan *plan);
LAUNCHER cudaError_t gpu_resident_cg(const gpu_queue *queue, const resident_limits *limits,
                                     const resident_cg_plan *plan);

#endif
