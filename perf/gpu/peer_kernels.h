/* The few kernels that the baselines need. Byte counts are multiples of 16 KiB. */
#ifndef PERF_GPU_PEER_KERNELS_H
#define PERF_GPU_PEER_KERNELS_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void launch_scramble(cudaStream_t stream, void *data, int64_t bytes);

/* With `blocks` = 0, each thread takes just one step. */
void launch_read(cudaStream_t stream, const void *data, int64_t bytes, int blocks);
void launch_copy(cudaStream_t stream, const void *from, void *to, int64_t bytes, int blocks);

/* quotient[0] = *top / *bottom, and quotient[1] is its negative. */
void launch_quotient(cudaStream_t stream, const double *top, const double *bottom,
                     double *quotient);

/* c = (sums + constants[j]) scales[j], rounded and saturated after zero_point is added. n is a
   multiple of 4. */
void launch_requantize(cudaStream_t stream, const int32_t *sums, const int32_t *constants,
                       const float *scales, int zero_point, int m, int n, int8_t *c);

#ifdef __cplusplus
}
#endif

#endif
