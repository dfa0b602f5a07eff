#include "device/reducers/kernel.cuh"

extern "C" const reducer_kernels reducer_locating_kernels[] = {
    REDUCER_LOCATING_VARIANTS(REDUCER_KERNELS){}};
