/* cub::DeviceReduce on doubles, with results in device memory. */
#ifndef PERF_GPU_CUB_PEER_H
#define PERF_GPU_CUB_PEER_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As in CUB, a NULL workspace asks for its size. An int length gets CUB's 32-bit offsets. */
cudaError_t cub_sum(void *workspace, size_t *bytes, const double *x, int length, double *sum,
                    cudaStream_t stream);
cudaError_t cub_arg_max(void *workspace, size_t *bytes, const double *x, int length, double *value,
                        int64_t *index, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
