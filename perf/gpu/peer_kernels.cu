// Plain kernels with 16-byte accesses, in which neighbouring threads take neighbouring addresses.
#include "perf/gpu/peer_kernels.h"

namespace {

constexpr int THREADS = 256;
constexpr int READS_IN_FLIGHT = 4;

__device__ unsigned sink;

__global__ void scramble(uint64_t *data) {
    const uint64_t i = (uint64_t)blockIdx.x * THREADS + threadIdx.x;
    const uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15ULL;
    data[i] = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9ULL;
}

__global__ void read_all(const uint4 *__restrict__ data, int64_t count) {
    constexpr int64_t STEP = THREADS * READS_IN_FLIGHT;
    unsigned seen = 0;
    for (int64_t i = blockIdx.x * STEP + threadIdx.x; i < count; i += gridDim.x * STEP)
#pragma unroll
        for (int k = 0; k < READS_IN_FLIGHT; ++k) {
            const uint4 value = data[i + k * THREADS];
            seen ^= value.x ^ value.y ^ value.z ^ value.w;
        }
    if (seen == 0x5eed5eedU) // keeps the loads alive
        sink = seen;
}

__global__ void copy(const uint4 *__restrict__ from, uint4 *__restrict__ to, int64_t count) {
    for (int64_t i = (int64_t)blockIdx.x * THREADS + threadIdx.x; i < count;
         i += (int64_t)gridDim.x * THREADS)
        to[i] = from[i];
}

__global__ void quotient_and_negative(const double *top, const double *bottom, double *quotient) {
    const double value = *top / *bottom;
    quotient[0] = value;
    quotient[1] = -value;
}

} // namespace

void launch_scramble(cudaStream_t stream, void *data, int64_t bytes) {
    scramble<<<bytes / sizeof(uint64_t) / THREADS, THREADS, 0, stream>>>((uint64_t *)data);
}

void launch_read(cudaStream_t stream, const void *data, int64_t bytes, int blocks) {
    const int64_t count = bytes / sizeof(uint4);
    read_all<<<blocks ? blocks : count / THREADS / READS_IN_FLIGHT, THREADS, 0, stream>>>(
        (const uint4 *)data, count);
}

void launch_copy(cudaStream_t stream, const void *from, void *to, int64_t bytes, int blocks) {
    const int64_t count = bytes / sizeof(uint4);
    copy<<<blocks ? blocks : count / THREADS, THREADS, 0, stream>>>((const uint4 *)from,
                                                                    (uint4 *)to, count);
}

void launch_quotient(cudaStream_t stream, const double *top, const double *bottom,
                     double *quotient) {
    quotient_and_negative<<<1, 1, 0, stream>>>(top, bottom, quotient);
}
