#include "device/reducers/kernel.cuh"

extern "C" const reducer_kernels reducer_arithmetic_kernels[] = {
    REDUCER_ARITHMETIC_VARIANTS(REDUCER_KERNELS){}};
