#include "perf/sundials/gpu.h"

#include <memory>
#include <nvector/nvector_cuda.h>

namespace {

using policy = std::unique_ptr<SUNCudaExecPolicy>;

size_t blocks_of(launch_shape shape) {
    int processors = 0;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    return static_cast<size_t>(shape.blocks_per_processor) * processors;
}

policy for_updates(launch_shape shape, cudaStream_t stream) {
    if (shape.blocks_per_processor == 0)
        return std::make_unique<SUNCudaThreadDirectExecPolicy>(shape.threads, stream);
    return std::make_unique<SUNCudaGridStrideExecPolicy>(shape.threads, blocks_of(shape), stream);
}

policy for_reductions(launch_shape shape, cudaStream_t stream) {
    if (shape.avoids_atomics)
        return std::make_unique<SUNCudaBlockReduceExecPolicy>(shape.threads, blocks_of(shape),
                                                              stream);
    return std::make_unique<SUNCudaBlockReduceAtomicExecPolicy>(shape.threads, blocks_of(shape),
                                                                stream);
}

} // namespace

void *peer_stream(void) {
    static cudaStream_t stream;
    if (!stream)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

N_Vector peer_vector(sunindextype length, launch_shape updates, launch_shape reductions,
                     void *stream, SUNContext sunctx) {
    N_Vector v = N_VNew_Cuda(length, sunctx);
    const auto own_stream = static_cast<cudaStream_t>(stream);
    /* The vector copies both policies. */
    if (v && N_VSetKernelExecPolicy_Cuda(v, for_updates(updates, own_stream).get(),
                                         for_reductions(reductions, own_stream).get()) == 0)
        return v;
    N_VDestroy(v);
    return nullptr;
}

void peer_fuse(N_Vector v, int operation) {
    SUNErrCode (*const switches[PEER_FUSED_OPERATIONS])(N_Vector, sunbooleantype) = {
        N_VEnableLinearCombination_Cuda, N_VEnableScaleAddMulti_Cuda, N_VEnableDotProdMulti_Cuda,
        N_VEnableScaleVectorArray_Cuda};
    switches[operation](v, SUNTRUE);
}
