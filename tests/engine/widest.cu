// The kernels of widest.def.
#include "reductions/gpu/instantiate.cuh"

#include "tests/engine/widest.def"
