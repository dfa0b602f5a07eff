#include "perf/gpu/cub_peer.h"

#include <cub/device/device_reduce.cuh>

cudaError_t cub_sum(void *workspace, size_t *bytes, const double *x, int length, double *sum,
                    cudaStream_t stream) {
    return cub::DeviceReduce::Sum(workspace, *bytes, x, sum, length, stream);
}

cudaError_t cub_arg_max(void *workspace, size_t *bytes, const double *x, int length, double *value,
                        int64_t *index, cudaStream_t stream) {
    return cub::DeviceReduce::ArgMax(workspace, *bytes, x, value, index, length, stream);
}
