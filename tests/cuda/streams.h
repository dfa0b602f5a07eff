/* What the tests of streams share. They have their own CUDA runtime, as users do. */
#ifndef TESTS_CUDA_STREAMS_H
#define TESTS_CUDA_STREAMS_H

#include "tests/cuda/hold.h"
#include "tests/support/backends.h"

#define CUDA_OK(call) cr_assert_eq((call), cudaSuccess)

/* The stream stands still until the flag is set. */
static inline volatile int *hold_stream(cudaStream_t stream) {
    void *released;
    CUDA_OK(cudaMallocHost(&released, sizeof(int)));
    *(int *)released = 0;
    CUDA_OK(launch_hold(stream, released));
    return released;
}

#endif
