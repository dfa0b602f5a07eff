/* From CUDA's codes to a status and a message. */
#include "host/cuda/state.h"

/* Those after which, as driver_types.h says, the process must be started again. */
static bool loses_the_device(cudaError_t error) {
    static const cudaError_t fatal[] = {cudaErrorContained,          cudaErrorIllegalAddress,
                                        cudaErrorLaunchTimeout,      cudaErrorAssert,
                                        cudaErrorHardwareStackError, cudaErrorIllegalInstruction,
                                        cudaErrorMisalignedAddress,  cudaErrorInvalidAddressSpace,
                                        cudaErrorInvalidPc,          cudaErrorLaunchFailure,
                                        cudaErrorTensorMemoryLeak,   cudaErrorMpsClientTerminated,
                                        cudaErrorExternalDevice};
    for (size_t e = 0; e < sizeof fatal / sizeof *fatal; ++e)
        if (error == fatal[e])
            return true;
    return false;
}

sinter_status cuda_check(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return SINTER_OK;
    (void)cudaGetLastError();
    return FAIL(error == cudaErrorMemoryAllocation ? SINTER_OUT_OF_MEMORY : SINTER_DEVICE_ERROR,
                "%s failed: %s (%s)%s", doing, cudaGetErrorString(error), cudaGetErrorName(error),
                loses_the_device(error) ? "; the device is lost until the process ends" : "");
}

/* The driver's and the runtime's codes have the same numbers. */
sinter_status driver_check(CUresult result, const char *doing) {
    return cuda_check((cudaError_t)result, doing);
}
