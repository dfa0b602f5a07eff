#include "perf/sundials/gpu.h"

namespace {

__global__ void rates_kernel(brusselator grid, const sunrealtype *__restrict__ state,
                             sunrealtype *__restrict__ rates) {
    const int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell < brusselator_cells(grid))
        brusselator_rates(grid, cell, state, rates + 2 * cell);
}

} // namespace

bool enqueue_rates(brusselator grid, const sunrealtype *state, sunrealtype *rates, void *stream) {
    constexpr int threads = 256;
    const int blocks = (brusselator_cells(grid) + threads - 1) / threads;
    rates_kernel<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(grid, state, rates);
    return cudaPeekAtLastError() == cudaSuccess;
}

bool wait_for_gpu(void) {
    return cudaDeviceSynchronize() == cudaSuccess;
}

bool copy_between_sides(void *to, const void *from, size_t bytes) {
    return wait_for_gpu() && cudaMemcpy(to, from, bytes, cudaMemcpyDefault) == cudaSuccess &&
           wait_for_gpu();
}
