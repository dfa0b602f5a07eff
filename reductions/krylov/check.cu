// The kernels of check.def and scaling.def.
#include "reductions/gpu/instantiate.cuh"
#include "reductions/krylov/check.h"

#include "reductions/krylov/check.def"
#include "reductions/krylov/scaling.def"
