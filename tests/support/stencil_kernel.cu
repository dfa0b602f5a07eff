// A thread takes one real part.
#include "tests/support/stencil.h"

namespace {

constexpr int THREADS = 128;

template <class Real>
__global__ void apply(stencil weights, const void *x, void *y, int64_t count, int step) {
    const int64_t i = (int64_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        static_cast<Real *>(y)[i] =
            STENCIL_AT(Real, weights, static_cast<const Real *>(x), i, count, step);
}

} // namespace

int stencil_launch(const stencil *weights, bool is_double, const void *x, void *y, int64_t count,
                   int step, void *stream) {
    const auto kernel = is_double ? apply<double> : apply<float>;
    kernel<<<count / THREADS + 1, THREADS, 0, (cudaStream_t)stream>>>(*weights, x, y, count, step);
    return cudaGetLastError();
}
