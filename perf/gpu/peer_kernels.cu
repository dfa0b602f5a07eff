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

__device__ signed char requantized(int x, float scale, int zero_point) {
    return (signed char)max(-128, min(127, __float2int_rn((float)x * scale) + zero_point));
}

// A thread takes four columns of ROWS rows, which lie far apart.
template <int ROWS>
__global__ void requantize(const int4 *__restrict__ sums, const int4 *__restrict__ constants,
                           const float4 *__restrict__ scales, int zero_point, unsigned count,
                           unsigned row_length, char4 *__restrict__ c) {
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    const int4 constant = constants[i % row_length];
    const float4 scale = scales[i % row_length];
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
        const int4 sum = sums[i + row * count];
        c[i + row * count] = {requantized(sum.x + constant.x, scale.x, zero_point),
                              requantized(sum.y + constant.y, scale.y, zero_point),
                              requantized(sum.z + constant.z, scale.z, zero_point),
                              requantized(sum.w + constant.w, scale.w, zero_point)};
    }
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

void launch_requantize(cudaStream_t stream, const int32_t *sums, const int32_t *constants,
                       const float *scales, int zero_point, int m, int n, int8_t *c) {
    const bool is_large = m % 4 == 0 && m * n >= 1 << 20; // enough to fill the card either way
    const unsigned count = m / (is_large ? 4 : 1) * (n / 4);
    const auto kernel = is_large ? requantize<4> : requantize<1>;
    kernel<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream>>>(
        (const int4 *)sums, (const int4 *)constants, (const float4 *)scales, zero_point, count,
        n / 4, (char4 *)c);
}
