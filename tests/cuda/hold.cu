// Kernels of one thread.
#include "tests/cuda/hold.h"

namespace {

constexpr long long PATIENCE_CYCLES = 20'000'000'000, TRAP_DELAY_CYCLES = 40'000'000;

__global__ void hold(const volatile int *released) {
    const long long start = clock64();
    while (!*released && clock64() - start < PATIENCE_CYCLES)
        __nanosleep(1000);
}

__global__ void trap() {
    for (const long long start = clock64(); clock64() - start < TRAP_DELAY_CYCLES;)
        __nanosleep(1000);
    __trap();
}

} // namespace

cudaError_t launch_hold(cudaStream_t stream, const volatile int *released) {
    hold<<<1, 1, 0, stream>>>(released);
    return cudaGetLastError();
}

cudaError_t launch_late_trap(cudaStream_t stream) {
    trap<<<1, 1, 0, stream>>>();
    return cudaGetLastError();
}
