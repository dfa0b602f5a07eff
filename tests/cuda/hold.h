/* A kernel that holds a stream until the host lets go, so that a call that waits shows. */
#ifndef TESTS_CUDA_HOLD_H
#define TESTS_CUDA_HOLD_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `released` is mapped host memory. The kernel gives up after some seconds, so nothing hangs. */
cudaError_t launch_hold(cudaStream_t stream, const volatile int *released);

/* A kernel that faults, once the host has had time to begin a wait. */
cudaError_t launch_late_trap(cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
